libmotley_la_SOURCES += \
	core/energy/offline/bottoms_up.c \
	core/energy/offline/energy.c \
	core/energy/offline/energy.h \
	core/energy/offline/evaluate.c \
	core/energy/offline/evaluate.h \
	core/energy/offline/improve.c \
	core/energy/offline/lab.c \
	core/energy/offline/lab.h \
	core/energy/offline/model.c \
	core/energy/offline/model.h \
	core/energy/offline/samples.c \
	core/energy/offline/samples.h \
	core/energy/offline/search.h

ENERGY_SETTING_FILES = tests/unit/energy_setting.c tests/unit/energy_setting.h
ENERGY_PLAIN_FILES = tests/unit/energy_plain.c tests/unit/energy_plain.h
ENERGY_BENCH_FILES = $(ENERGY_SETTING_FILES) driver/decimal.c driver/input.c \
	driver/dag/cycle.c driver/dag/draft.c driver/dag/graph_file.c \
	driver/dag/read_dax.c driver/dag/read_dot.c driver/dag/read_stg.c \
	driver/dag/read_wfformat.c driver/dag/transfers.c

EXTRA_DIST += tests/bench/energy-paper.sh tests/bench/energy-speed.sh
noinst_PROGRAMS += tests/bench/energy-paper tests/bench/energy-speed
tests_bench_energy_paper_SOURCES = tests/bench/energy-paper.c \
	$(ENERGY_BENCH_FILES)
tests_bench_energy_paper_LDADD = $(motley_LDADD)
tests_bench_energy_speed_SOURCES = tests/bench/energy-speed.c \
	$(ENERGY_BENCH_FILES) $(ENERGY_PLAIN_FILES)
tests_bench_energy_speed_LDADD = $(motley_LDADD)

if HAVE_CHECK
check_PROGRAMS += tests/unit/energy_offline
tests_unit_energy_offline_SOURCES = tests/unit/energy_offline.c \
	$(ENERGY_SETTING_FILES) $(ENERGY_PLAIN_FILES)
tests_unit_energy_offline_LDADD = $(UNIT_LIBS)
endif
