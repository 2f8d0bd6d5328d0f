motley-map(1)

# NAME

motley-map - map independent tasks onto machines

# SYNOPSIS

*motley map* _FILE_ [_OPTION_...]

# DESCRIPTION

Reads each task's expected time on each machine and prints a schedule. _FILE_
has a row for each task, with X or nothing where it cannot run, or is in Braun's
format. It may be gzipped; *-* is standard input.

# OPTIONS

*--algorithm* _NAME_
	best (default), met, mct, olb, min-min, max-min, sufferage, swa, kpb,
	genitor, qos-min-min, qos-priority-grouping, qos-sufferage, or all for a
	comparison.

*--time-limit* _SECONDS_
	Search this long. Without it the effort is fixed and the result repeats.

*--iterations* _N_|all
	Freeze the machine that finishes last and map the rest again, _N_ times.

*--seeded*
	Keep an iteration only if it is no worse.

*--percent* _K_
	The share of machines that kpb considers; default 20.

*--low* _RATIO_, *--high* _RATIO_
	The thresholds of swa; default 0.6 and 0.9.

*--ties* lowest|highest|random, *--seed* _N_
	Which of equal choices wins; default lowest, and seed 1.

*--ready* _T1_,_T2_,...
	When each machine is first free. Replaces a row named *ready* in _FILE_.

*--machines* _N_
	The number of machines, for a file of one time a line with no header.

*--format* table|csv|json
	CSV has the columns *task*, *machine*, *start* and *finish*.

*--report* _FILE.html_
	Also draw a Gantt chart, in a page that needs no network.

# SEE ALSO

*motley*(1), *motley-generate*(1)
