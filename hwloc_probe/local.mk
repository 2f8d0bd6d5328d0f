bin_PROGRAMS += motley-probe
motley_probe_SOURCES = hwloc_probe/main.c \
	hwloc_probe/record.c hwloc_probe/record.h
motley_probe_LDADD = $(GLIB_LIBS) $(HWLOC_LIBS) $(JSON_LIBS)

if HAVE_SCDOC
man_MANS += docs/man/motley-probe.1
endif
