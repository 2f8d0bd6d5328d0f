libmotley_la_SOURCES += \
	core/map/best/anneal.c \
	core/map/best/best.c \
	core/map/best/best.h \
	core/map/best/exhaust.c \
	core/map/best/prices.c \
	core/map/best/problem.c \
	core/map/best/problem.h \
	core/map/best/stages.h
