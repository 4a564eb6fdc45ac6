libinternal_la_SOURCES += src/replay/clock_end.c src/replay/clock_end.h src/replay/cuts.c src/replay/cuts.h \
	src/replay/events.c src/replay/events.h src/replay/objects.c src/replay/objects.h src/replay/plans.c \
	src/replay/plans.h src/replay/player.c src/replay/player.h src/replay/replay.c src/replay/replay.h \
	src/replay/schedule.c src/replay/schedule.h src/replay/waits.c src/replay/waits.h
