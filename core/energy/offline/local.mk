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
