motley-explain(1)

# NAME

motley-explain - show why a job runs where it does, or why it waits

# SYNOPSIS

*motley explain* [*--format* table|csv|json] _JOB_

# DESCRIPTION

Prints motley's decision for a job, an array task such as 1234_5, or every task
of an array, followed by up to six node types that were open to it:

*expected*
	The job's median run time on that type.

*runs*
	How often this program has run there. With none, the time is borrowed
	from other records.

*wait*, *done_in*
	Time until it could start and end there: from now for a waiting job, and
	from the decision for one that has started.

Where power is known, it also prints the expected energy, and the frequency if
motley lowers it. In JSON these are *joules* and *mhz*, or null.

In CSV and JSON, times are seconds, and *why* is one of *best*, *trial*,
*faster* (it waits although a node is free), *busy*, *blocked* (by a hold, a
dependency or a limit) and *slurm* (motley did not place it).

With *Mode=shadow* in *motley.conf*(5), it prints what motley would have done
and where Slurm put the job. In JSON, *shadow* is then true, *type* is motley's
choice and *slurm_type* is Slurm's. For a job that Slurm started before motley
had planned it, motley's choice is the fastest type that had room. Each choice
is made on the cluster as Slurm had filled it.

The decision travels in the job's SystemComment and is read with *squeue*(1).
It is therefore visible to exactly those who may see the job, for as long as
Slurm remembers it. A SystemComment that something else wrote is kept.

# SEE ALSO

*motley*(1), *motley-status*(1)
