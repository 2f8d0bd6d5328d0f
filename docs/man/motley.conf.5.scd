motley.conf(5)

# NAME

motley.conf - optional settings for motley

# DESCRIPTION

The file sits beside slurm.conf on the controller and has the same style:
_Key=Value_ pairs with keys in any letter case, and *#* for comments. It is read
at start and on *scontrol reconfigure*, and may hold up to 1 MiB.

If it has a mistake, the controller logs the line and the cause, and Slurm
schedules alone until the file is mended and read again.

# KEYS

*Algorithm*=_NAME_
	*motley* (the default), or any algorithm of *motley-map*(1), such as
	*min-min* or *qos-sufferage*. Those aim to finish the whole queue early,
	not each job.

*HistoryRuns*=_COUNT_
	How many finished jobs the history keeps, from 100 to 2000000; default
	200000. A change needs a restart of slurmctld.

*Mode*=*on*|*shadow*
	With *on*, the default, motley places jobs. With *shadow* it learns and
	plans, but Slurm alone starts and places jobs; *motley-explain*(1) shows
	what motley would have done. The controller logs the mode when it starts
	and when the mode changes.

*NodeType*=_NAME_ *Nodes*=_HOSTLIST_
	Treat these nodes as one type, whatever slurm.conf says of them. Repeat
	the line for each type; the last line that lists a node wins. Names use
	letters, digits and \_.+- and history is kept under them.

*OvertakeTime*=_TIME_
	How long a job may be overtaken by jobs of lower priority, in the formats
	of *sbatch --time*; default 3-00:00:00. 0 gives strict priority order.

# SEE ALSO

*motley*(1), *slurm.conf*(5)
