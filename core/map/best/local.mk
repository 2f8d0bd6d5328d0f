libmotley_la_SOURCES += \
	core/map/best/anneal.c \
	core/map/best/beam.c \
	core/map/best/best.c \
	core/map/best/best.h \
	core/map/best/exhaust.c \
	core/map/best/kernel.c \
	core/map/best/kernel.h \
	core/map/best/prices.c \
	core/map/best/problem.c \
	core/map/best/problem.h \
	core/map/best/stages.h \
	core/map/best/weigh.c

if HAVE_CHECK
check_PROGRAMS += tests/unit/best
tests_unit_best_LDADD = $(UNIT_LIBS)
endif
