libinternal_la_SOURCES += plugins/vcd/amend.c plugins/vcd/amend.h \
	plugins/vcd/clocks.c plugins/vcd/clocks.h plugins/vcd/displays.c \
	plugins/vcd/displays.h plugins/vcd/ends.c plugins/vcd/ends.h plugins/vcd/header.c plugins/vcd/header.h \
	plugins/vcd/lookup.c plugins/vcd/lookup.h plugins/vcd/map.c plugins/vcd/map.h plugins/vcd/port.c \
	plugins/vcd/port.h plugins/vcd/queue.c plugins/vcd/queue.h plugins/vcd/sampler.c plugins/vcd/sampler.h \
	plugins/vcd/sightings.c plugins/vcd/sightings.h plugins/vcd/source.c plugins/vcd/survey.c \
	plugins/vcd/survey.h plugins/vcd/vcd.h plugins/vcd/wires.c plugins/vcd/wires.h plugins/vcd/words.c \
	plugins/vcd/words.h
