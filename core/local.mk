libmotley_la_SOURCES += core/compare.h core/error.c core/error.h
EXTRA_DIST += tests/unit/unit.h
