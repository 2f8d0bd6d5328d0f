motley-generate(1)

# NAME

motley-generate - make up an input for motley

# SYNOPSIS

*motley generate* [matrix] [_OPTION_...]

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

# SEE ALSO

*motley*(1), *motley-map*(1)
