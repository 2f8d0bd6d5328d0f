motley-probe(1)

# NAME

motley-probe - print one node's hardware as JSON

# SYNOPSIS

*motley-probe* [*--input* _FILE_]

# DESCRIPTION

Prints one JSON object on one line. It describes the whole node, even when the
caller is confined to part of it.

*sockets*, *cores*, *threads*, *numa_nodes*
	Totals for the node. Where hwloc sees no sockets there is one, and where
	it sees no cores each thread is one.

*memory_bytes*
	The memory of all NUMA nodes.

*cpu_model*
	The model of the first processor, or null.

# OPTIONS

*--input* _FILE_
	Describe a topology saved by *lstopo --of xml*; - is standard input.
	The limit is 64 MiB.

*--help*, *--version*
	Print the options, or the version.

# EXIT STATUS

0 for success, 1 for an unreadable topology, 2 for bad usage.

# SEE ALSO

*lstopo*(1)
