motley-sandbox(1)

# NAME

motley-sandbox - run a private Slurm cluster on this machine

# SYNOPSIS

*motley sandbox up* [_OPTION_...]++
*motley sandbox shell* [-- _COMMAND_...]++
*motley sandbox env*++
*motley sandbox restart* [*--stock*|*--motley*]++
*motley sandbox down*

# DESCRIPTION

*up* starts munged, slurmctld and one slurmd for each node, on loopback and as
the calling user, and returns when every node is idle. An installed Slurm is
left alone.

*shell* runs a shell or a command whose Slurm commands reach the sandbox. *env*
prints the same environment, for *eval*.

*restart* restarts slurmctld, or starts it after a crash, on its saved state.

*down* ends the daemons and every job, and removes the sandbox's files.

# OPTIONS

*--dir* _DIR_
	The sandbox's folder. The default is *$MOTLEY_SANDBOX*, or else
	motley-sandbox-_UID_ in the temporary folder.

*--stock*, *--motley*
	Run Slurm without or with motley. *up* defaults to *--motley*.

*--nodes* _FILE_
	Take nodes and partitions from a slurm.conf; - is standard input.
	Its addresses and other settings are ignored.

*--set* _KEY_=_VALUE_
	Add or replace a line of slurm.conf. May be repeated.

*--motley-conf* _FILE_, *--topology-conf* _FILE_
	Copy the file beside slurm.conf.

# EXIT STATUS

0 for success, 1 for a failure, 2 for bad usage. *shell* exits as its command
does.

# SEE ALSO

*slurm.conf*(5)
