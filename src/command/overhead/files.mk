simtrack_SOURCES += src/command/overhead/command.c src/command/overhead/experiment.c \
	src/command/overhead/findings.c src/command/overhead/json.c src/command/overhead/overhead.h \
	src/command/overhead/text.c

# The benchmark measures with these too.
simtrack_SOURCES += src/command/counters.c src/command/counters.h src/command/folder.c src/command/folder.h \
	src/command/measure.c src/command/measure.h src/command/median.c src/command/median.h
