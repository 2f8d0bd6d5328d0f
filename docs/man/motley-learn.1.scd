motley-learn(1)

# NAME

motley-learn - seed the history from Slurm's accounting

# SYNOPSIS

*motley learn* _FILE_ [*--columns* _A,B,..._] [*--cluster* _slurm.conf_]
\[*--history* _FILE_] [*--format* table|csv|json]

# DESCRIPTION

Adds the finished jobs in _FILE_ to the history. _FILE_ is the output of
*sacct --parsable2* or *sacct --json*, or a jobcomp/filetxt log, plain or gzipped; *-*
is standard input. Run it on the controller, as SlurmUser or root. A running
slurmctld takes up the jobs within seconds.

It prints the jobs added, already known and skipped, in the columns *result*,
*jobs*, *cause* and *first_line*. It exits with 1 if no job could be learned.

# OPTIONS

*--columns* _A,B,..._
	The fields of sacct output that has no header, in order.

*--cluster* _slurm.conf_
	Gives the node types and StateSaveLocation; motley.conf beside it gives
	HistoryRuns. The default is $SLURM_CONF, or else the running cluster's.

*--history* _FILE_
	Add to this file. Root acts as the owner of its folder.

# EXAMPLE

```
sacct -a -S now-90days --json | motley learn -
```

# SEE ALSO

*motley*(1), *motley-status*(1), *motley.conf*(5), *sacct*(1)
