libmotley_la_SOURCES += \
	core/estimate/campaign.c \
	core/estimate/campaign.h \
	core/estimate/cell.c \
	core/estimate/cell.h \
	core/estimate/estimate.c \
	core/estimate/estimate.h \
	core/estimate/estimator.c \
	core/estimate/estimator.h \
	core/estimate/forecast.c \
	core/estimate/forecast.h \
	core/estimate/group.c \
	core/estimate/group.h \
	core/estimate/job_class.c \
	core/estimate/job_class.h \
	core/estimate/key.h \
	core/estimate/learn.c \
	core/estimate/program_name.c \
	core/estimate/program_name.h \
	core/estimate/run.h \
	core/estimate/speeds.c \
	core/estimate/speeds.h \
	core/estimate/trend.c \
	core/estimate/trend.h

if HAVE_CHECK
check_PROGRAMS += tests/unit/estimator tests/unit/job_class
tests_unit_estimator_LDADD = $(UNIT_LIBS)
tests_unit_job_class_LDADD = $(UNIT_LIBS)
endif
libmotley_la_SOURCES += core/estimate/response.c core/estimate/response.h
