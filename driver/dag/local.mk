motley_SOURCES += driver/dag/command.c \
	driver/dag/cycle.c driver/dag/cycle.h \
	driver/dag/draft.c driver/dag/draft.h driver/dag/formats.h \
	driver/dag/energy_nodes.c driver/dag/energy_nodes.h \
	driver/dag/energy_options.c driver/dag/energy_options.h \
	driver/dag/energy_report.c \
	driver/dag/energy_runs.c driver/dag/energy_runs.h \
	driver/dag/graph_file.c driver/dag/graph_file.h \
	driver/dag/problem.c driver/dag/problem.h \
	driver/dag/read_dax.c driver/dag/read_dot.c driver/dag/read_stg.c \
	driver/dag/read_wfformat.c driver/dag/report.c \
	driver/dag/results.c driver/dag/results.h \
	driver/dag/transfers.c driver/dag/transfers.h

if HAVE_SCDOC
man_MANS += docs/man/motley-dag.1
endif
