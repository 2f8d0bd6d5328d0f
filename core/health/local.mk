libmotley_la_SOURCES += \
	core/health/evidence.c \
	core/health/evidence.h \
	core/health/health.c \
	core/health/health.h \
	core/health/outages.c \
	core/health/outages.h \
	core/health/rates.c \
	core/health/rates.h \
	core/health/record.c \
	core/health/record.h

if HAVE_CHECK
check_PROGRAMS += tests/unit/health
tests_unit_health_LDADD = $(UNIT_LIBS)
endif
