libmotley_la_SOURCES += core/energy/power.c core/energy/power.h
