libmotley_la_SOURCES += core/map/map.c core/map/map.h \
	core/map/batch.c core/map/batch.h \
	core/map/round.c core/map/round.h \
	core/map/heuristics.h core/map/genitor.c core/map/immediate.c \
	core/map/max_min.c core/map/min_min.c core/map/sufferage.c
