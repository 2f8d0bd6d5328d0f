libmotley_la_SOURCES += core/map/map.h
