motley-dag(1)

# NAME

motley-dag - schedule a workflow on machines that may fail

# SYNOPSIS

*motley dag* _FILE_ *--cluster* _slurm.conf_ [_OPTION_...]

*motley dag* _FILE_ *--speeds* _S1_,_S2_,... [_OPTION_...]

# DESCRIPTION

Reads a task graph in WfFormat, DAX, STG or DOT and prints a schedule. _FILE_
may be gzipped; *-* is standard input. DOT needs *gvpr*(1), from Graphviz.

# OPTIONS

*--cluster* _slurm.conf_
	Use the nodes and switches of a site, with the speeds, bandwidths and
	failure rates of the motley.conf beside it.

*--speeds* _S1_,_S2_,...
	Use machines m1, m2... that never fail. A task takes its time divided by
	the speed.

*--bandwidth* _BYTES_PER_SECOND_
	Between those machines. Without it, transfers take no time.

*--algorithm* _NAME_
	best (default), heft, dls, rdls1, rdls2, rdls3, or all for a comparison.

*--weight* _W_
	How much failures count against length; default 1.

*--sweep*
	Print length and failure probability at eleven weights, scaled to how
	likely the workflow is to fail.

*--source* _MACHINE_
	The machine to which results return; default the first.

*--time-limit* _SECONDS_
	Let best search this long. Without it the effort is fixed and the result
	repeats.

*--seed* _N_
	For random choices; default 1.

*--format* table|csv|json
	A schedule in CSV has the columns *task*, *machine*, *start* and *finish*.

*--report* _FILE.html_
	Also draw a Gantt chart, and a sweep's curves, in a page that needs no
	network.

# SEE ALSO

*motley*(1), *motley-generate*(1), *motley.conf*(5)
