libmotley_la_SOURCES += core/network/components.c \
	core/network/failure.c core/network/failure.h core/network/layout.h \
	core/network/network.c core/network/network.h
