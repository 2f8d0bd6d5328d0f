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
	For energy: best, bu-ct, bu-en, bu-rb or all.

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

# ENERGY

With either limit or a bu- algorithm, each task gets a core and a P-state, and times
vary. The result gives the robustness: the probability of meeting both limits.
*--weight*, *--sweep* and *--source* do not apply. A _SHARE_ is typed as 0.25 or 25%.

*--deadline* _SECONDS_
	Also with the unit s, min, h or d, or as MM:SS, HH:MM:SS or D-HH[:MM[:SS]].

*--energy-budget* _JOULES_
	Also with the unit J, kJ, MJ, GJ, Wh, kWh or MWh. It covers every machine,
	used or not, until the last task ends.

*--samples* _N_
	How many runs are simulated; default 1000, at most 100000.

*--variation* _SHARE_
	The standard deviation of a run or transfer time over its mean; default 0.25.

*--c1* _SHARE_
	What a processor draws when all its cores idle, as a share of its slowest
	P-state; default 0.25. *IdleWatts* in motley.conf takes its place.

*--interference* _SHARE_
	How much each busy core slows the others of its processor; default 0.05.

# SEE ALSO

*motley*(1), *motley-generate*(1), *motley.conf*(5)
