if HAVE_SLURM
spankdir = $(libdir)/motley
spank_LTLIBRARIES = spank_motley.la

spank_motley_la_CPPFLAGS = $(PLUGIN_INCLUDES)
spank_motley_la_LDFLAGS = $(PLUGIN_LINKING)
spank_motley_la_SOURCES = plugin/compat/batch_step.h plugin/hints.c \
	plugin/hints.h plugin/spank/spank.c
endif
