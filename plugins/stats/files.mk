libinternal_la_SOURCES += plugins/stats/backend.c plugins/stats/blame.c plugins/stats/blame.h \
	plugins/stats/branches.c plugins/stats/branches.h plugins/stats/breakdown.c plugins/stats/breakdown.h \
	plugins/stats/calls.c plugins/stats/calls.h plugins/stats/cells.c plugins/stats/cells.h \
	plugins/stats/collect.h plugins/stats/copier.c plugins/stats/copier.h plugins/stats/deadlocks.c \
	plugins/stats/deadlocks.h plugins/stats/debts.c plugins/stats/debts.h plugins/stats/entities.c \
	plugins/stats/entities.h plugins/stats/following.c plugins/stats/forest.c plugins/stats/forest.h \
	plugins/stats/histogram.c plugins/stats/histogram.h plugins/stats/hops.c plugins/stats/hops.h \
	plugins/stats/intervals.c plugins/stats/intervals.h plugins/stats/journey.h plugins/stats/journey_rows.c \
	plugins/stats/journey_rows.h plugins/stats/journeys.c plugins/stats/journeys.h plugins/stats/junctions.c \
	plugins/stats/junctions.h plugins/stats/kinds.c plugins/stats/kinds.h plugins/stats/lanes.c \
	plugins/stats/lanes.h plugins/stats/messages.c plugins/stats/messages.h plugins/stats/monitors.c \
	plugins/stats/monitors.h plugins/stats/registry.c plugins/stats/registry.h plugins/stats/relay.c \
	plugins/stats/relay.h plugins/stats/samples.c plugins/stats/samples.h plugins/stats/settling.c \
	plugins/stats/settling.h plugins/stats/spans.c plugins/stats/spans.h plugins/stats/stats.h \
	plugins/stats/stays.c plugins/stats/stays.h plugins/stats/streams.c plugins/stats/streams.h \
	plugins/stats/summarize.c plugins/stats/summarize.h plugins/stats/tally.c plugins/stats/tally.h \
	plugins/stats/traffic.c plugins/stats/traffic.h plugins/stats/wait_graph.h plugins/stats/wait_rows.c \
	plugins/stats/wait_rows.h plugins/stats/waits.c plugins/stats/waits.h
