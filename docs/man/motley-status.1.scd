motley-status(1)

# NAME

motley-status - show each program's learned time on each node type

# SYNOPSIS

*motley status* [*--history* _FILE_] [*--user* _NAME_] [*--format* table|csv|json]

# DESCRIPTION

Reads the history under the running cluster's StateSaveLocation, or _FILE_. Run
it on the controller, as SlurmUser or root.

For each user, program and request size it shows the time expected of a job like
the latest one, its spread, and the number of runs behind it. A time on a type
where the program has not run is borrowed from other records, and is never
marked as the fastest.

CSV and JSON have one row per type: *user*, *program*, *nodes*, *cpus*, *gpus*,
*type*, *seconds* (the median), *spread* (the standard deviation of the
logarithm), *runs*, and *remark* (*fastest*, *borrowed*, *crashes* or empty).

# SEE ALSO

*motley*(1), *motley-explain*(1)
