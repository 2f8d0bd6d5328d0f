libmotley_la_SOURCES += core/dag/dag.h
