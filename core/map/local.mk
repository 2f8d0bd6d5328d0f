libmotley_la_SOURCES += core/map/map.c core/map/map.h \
	core/map/batch.c core/map/batch.h \
	core/map/kinds.c core/map/kinds.h \
	core/map/round.c core/map/round.h \
	core/map/tiles.c core/map/tiles.h \
	core/map/heuristics.h core/map/genitor.c core/map/immediate.c \
	core/map/max_min.c core/map/min_min.c core/map/sufferage.c

TEXTBOOK = tests/unit/textbook.c tests/unit/textbook.h

EXTRA_DIST += tests/bench/map-speed.sh
noinst_PROGRAMS += tests/bench/map-speed
tests_bench_map_speed_SOURCES = tests/bench/map-speed.c $(TEXTBOOK)
tests_bench_map_speed_LDADD = libmotley.la

if HAVE_CHECK
check_PROGRAMS += tests/unit/map
tests_unit_map_SOURCES = tests/unit/map.c $(TEXTBOOK)
tests_unit_map_LDADD = $(UNIT_LIBS)
endif
