motley_SOURCES += driver/sandbox/command.c \
	driver/sandbox/config.c driver/sandbox/config.h \
	driver/sandbox/daemons.c driver/sandbox/daemons.h \
	driver/sandbox/folder.c driver/sandbox/folder.h \
	driver/sandbox/host.c driver/sandbox/host.h \
	driver/sandbox/nodes.c driver/sandbox/nodes.h \
	driver/sandbox/processes.c driver/sandbox/processes.h

sandboxlibdir = $(libdir)/motley
sandboxlib_LTLIBRARIES = driver/sandbox/localhost.la
driver_sandbox_localhost_la_LDFLAGS = -module -avoid-version

if HAVE_SCDOC
man_MANS += docs/man/motley-sandbox.1
endif
