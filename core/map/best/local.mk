libmotley_la_SOURCES += core/map/best/best.h
