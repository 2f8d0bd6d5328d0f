motley_SOURCES += driver/replay/command.c \
	driver/replay/constraint.c driver/replay/constraint.h \
	driver/replay/draw.c driver/replay/draw.h \
	driver/replay/failures.c driver/replay/failures.h \
	driver/replay/guess.c driver/replay/guess.h \
	driver/replay/plain.c driver/replay/plain.h \
	driver/replay/play.c driver/replay/play.h \
	driver/replay/print.c driver/replay/print.h \
	driver/replay/score.c driver/replay/score.h \
	driver/replay/stage.c driver/replay/stage.h \
	driver/replay/supply.c driver/replay/supply.h

if HAVE_SCDOC
man_MANS += docs/man/motley-replay.1
endif
