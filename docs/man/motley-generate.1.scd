motley-generate(1)

# NAME

motley-generate - make up an input for motley

# SYNOPSIS

*motley generate* [matrix] [_OPTION_...]

*motley generate graph* [_OPTION_...]

*motley generate network* _FOLDER_ [_OPTION_...]

# MATRIX

Prints a random ETC matrix for *motley-map*(1). Each time is a factor drawn for
the task multiplied by one drawn for the cell.

*--tasks* _N_, *--machines* _N_
	Default 512 and 16.

*--method* range|cvb
	range (default) draws factors uniformly from 1 to the heterogeneity. cvb
	draws them from gamma distributions, with the heterogeneity as the
	coefficient of variation.

*--task-heterogeneity* high|low|_NUMBER_
	For range, high (default) is 3000 and low 100; for cvb, 0.6 and 0.1.

*--machine-heterogeneity* high|low|_NUMBER_
	For range, high (default) is 1000 and low 10; for cvb, 0.6 and 0.1.

*--mean* _TIME_
	The mean time, for cvb; default 1000.

*--consistency* inconsistent|semi-consistent|consistent
	Sort each task's times on no machines (default), on the first, third and
	so on, or on all.

*--infeasible* _SHARE_
	The expected share of cells that are X; default 0. Each task keeps a
	machine.

*--seed* _N_
	Default 1.

*--format* csv|braun
	Default csv.

# GRAPH

Prints a random task graph for *motley dag*, after Dogan and Özgüner. Tasks take
10 to 120 minutes at speed 1, and draw their parents from all earlier tasks.

*--tasks* _N_
	Default 30; up to a million.

*--parents* _N_
	Each task but the first has from 1 to this many; default 3. Tasks times
	parents may reach three million.

*--ccr* _RATIO_, *--bandwidth* _BYTES_PER_SECOND_
	At this bandwidth, an edge takes on average _RATIO_ times as long as its
	parent. Default 1 and 687500, the mean link of a generated network.

*--seed* _N_
	Default 1.

*--format* wfformat|dot
	WfFormat 1.5 (default), or DOT with sizes as daggen gives them.

# NETWORK

Writes slurm.conf, topology.conf and motley.conf into _FOLDER_, for the *--cluster*
of *motley dag*. If one of them exists, nothing is written.

The switches form a random tree with some extra links, and each machine is on a
random switch. Speeds are from 0.5 to 1.5, links carry 1 to 10 Mbit/s, and
everything fails 0.0001 to 0.001 times an hour.

*--machines* _N_, *--switches* _N_
	Default 10 and 20; up to 10000 and 1000.

*--extra-links* _N_
	Default 10, or as many as fit; up to 1000.

*--seed* _N_
	Default 1.

# SEE ALSO

*motley*(1), *motley-dag*(1), *motley-map*(1), *motley.conf*(5)
