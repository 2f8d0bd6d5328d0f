libmotley_la_SOURCES += \
	core/dag/best.c \
	core/dag/best.h \
	core/dag/dag.c \
	core/dag/dag.h \
	core/dag/dls.c \
	core/dag/dls.h \
	core/dag/exposure.c \
	core/dag/exposure.h \
	core/dag/gaps.c \
	core/dag/gaps.h \
	core/dag/heap.h \
	core/dag/list.c \
	core/dag/list.h \
	core/dag/workflow.c \
	core/dag/workflow.h
