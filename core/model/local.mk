libmotley_la_SOURCES += core/model/node_type.c core/model/node_type.h
