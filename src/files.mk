include_HEADERS = src/include/simtrack.h
simtrackinclude_HEADERS = src/include/simtrack/backend.h src/include/simtrack/reader.h
detailinclude_HEADERS = src/include/simtrack/detail/args.h src/include/simtrack/detail/disabled.h \
	src/include/simtrack/detail/gates.h

libinternal_la_SOURCES += src/core/aligned.h \
	src/core/args.c src/core/backends.c src/core/bandwidth.c src/core/blocks.c \
	src/core/clocks.c src/core/config.c src/core/config.h src/core/cuts.c src/core/endings.c \
	src/core/errors.c src/core/errors.h src/core/events.h src/core/fast.h src/core/filter.c src/core/filter.h \
	src/core/flags.c src/core/flags.h src/core/gates.c src/core/hints.h src/core/labels.c src/core/labels.h src/core/lanes.c \
	src/core/log.c src/core/mistakes.c src/core/monitors.c src/core/node.h src/core/object_table.c \
	src/core/objects.c src/core/objects.h src/core/occupancy.c src/core/options.c src/core/options.h \
	src/core/partitions.c src/core/paths.c src/core/paths.h src/core/plans.c src/core/registry.c src/core/registry.h \
	src/core/spans.c src/core/stays.c src/core/structure.c src/core/timers.c src/core/tracker.c src/core/tracker.h \
	src/core/tree.c src/core/units.c src/core/units.h src/core/words.c src/core/words.h
libinternal_la_SOURCES += src/output/console.c src/output/console.h src/output/digits.c src/output/digits.h \
	src/output/file.c src/output/file.h \
	src/output/writer.c src/output/writer.h
simtrack_SOURCES += src/command/command.h src/command/common.c src/command/main.c
libinternal_la_SOURCES += src/replay/player.c src/replay/player.h src/replay/player_cuts.c \
	src/replay/player_objects.c src/replay/player_plans.c src/replay/reader.c src/replay/recording.c \
	src/replay/replay.c src/replay/replay.h src/replay/schedule.c src/replay/schedule.h src/replay/source.h
simtrack_SOURCES += src/command/convert.c src/command/merge.c src/command/playback.c src/command/progress.c \
	src/command/staging.c src/command/staging.h src/command/verify.c
simtrack_SOURCES += src/command/diff.c src/command/diff.h src/command/diff_events.c src/command/diff_figures.c \
	src/command/report.c src/command/summaries.c src/command/summaries.h src/command/summary_json.c
dist_man_MANS = src/command/simtrack.1
