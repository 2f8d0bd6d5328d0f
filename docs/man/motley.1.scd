motley(1)

# NAME

motley - scheduling for Slurm clusters with mixed hardware

# SYNOPSIS

*motley* _COMMAND_ [_OPTION_...]

# DESCRIPTION

motley is a pair of Slurm plugins that learn how long each program takes on
each kind of node and place jobs accordingly. This command shows what they have
learned and decided, and runs the same code offline.

*motley --help* lists the commands. Each has a page of its own, such as
*motley-status*(1).

Commands print a table, or CSV or JSON with *--format*.

# EXIT STATUS

0 for success, 1 for bad input, 2 for bad usage.

# SEE ALSO

*motley.conf*(5), *motley-probe*(1), *slurm.conf*(5)
