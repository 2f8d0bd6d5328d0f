libmotley_la_SOURCES += core/network/network.h
