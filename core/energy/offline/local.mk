libmotley_la_SOURCES += core/energy/offline/energy.h
