STATS_TEST_FILES = tests/stats/common.c tests/stats/common.h $(JSON_READER)
TRAVELLERS = tests/stats/travellers.c tests/stats/travellers.h $(STATS_TEST_FILES)
STATS_TEST_LIBS = $(TEST_LIBS) libinternal.la $(COMMAND_LIBS)

check_PROGRAMS += tests/stats/answers tests/stats/crossings tests/stats/figures tests/stats/later_keys tests/stats/random_runs tests/stats/sample
tests_stats_answers_SOURCES = tests/stats/answers.c $(STATS_TEST_FILES)
tests_stats_answers_LDADD = $(STATS_TEST_LIBS)
tests_stats_crossings_SOURCES = tests/stats/crossings.c $(STATS_TEST_FILES)
tests_stats_crossings_LDADD = $(STATS_TEST_LIBS)
tests_stats_figures_SOURCES = tests/stats/figures.c $(STATS_TEST_FILES)
tests_stats_figures_LDADD = $(STATS_TEST_LIBS)
tests_stats_later_keys_SOURCES = tests/stats/later_keys.c $(DIFF_FIGURES) $(JSON_READER)
tests_stats_later_keys_LDADD = $(STATS_TEST_LIBS)
tests_stats_random_runs_SOURCES = tests/stats/random_runs.c tests/stats/reference.c tests/stats/world.c tests/stats/world.h \
	$(STATS_TEST_FILES)
tests_stats_random_runs_LDADD = $(STATS_TEST_LIBS)
tests_stats_sample_SOURCES = tests/stats/sample.c
tests_stats_sample_LDADD = libsimtrack.la

TESTS += tests/stats/answers tests/stats/crossings tests/stats/figures tests/stats/later_keys tests/stats/random_runs tests/stats/commands.sh \
	tests/stats/page.sh
EXTRA_DIST += tests/stats/commands.sh tests/stats/page.sh tests/data/summary-v1.json \
	tests/stats/page/browser.js tests/stats/page/charts.js tests/stats/page/controls.js tests/stats/page/layout.js \
	tests/stats/page/pages.js tests/stats/page/statements.js tests/stats/page/topology.js

STATS_INNER_TESTS = tests/stats/bad_moments tests/stats/forest tests/stats/long_lists tests/stats/quick_paths \
	tests/stats/relay
check_PROGRAMS += $(STATS_INNER_TESTS)
TESTS += $(STATS_INNER_TESTS)
tests_stats_bad_moments_SOURCES = tests/stats/bad_moments.c $(STATS_TEST_FILES)
tests_stats_bad_moments_LDADD = $(STATS_TEST_LIBS)
tests_stats_forest_SOURCES = tests/stats/forest.c
tests_stats_forest_LDADD = $(STATS_TEST_LIBS)
tests_stats_long_lists_SOURCES = tests/stats/long_lists.c $(STATS_TEST_FILES)
tests_stats_long_lists_LDADD = $(STATS_TEST_LIBS)
tests_stats_quick_paths_SOURCES = tests/stats/quick_paths.c $(TRAVELLERS)
tests_stats_quick_paths_LDADD = $(STATS_TEST_LIBS)
tests_stats_relay_SOURCES = tests/stats/relay.c $(TRAVELLERS)
tests_stats_relay_LDADD = $(STATS_TEST_LIBS)

STATS_VERDICT_TESTS = tests/stats/planted tests/stats/blame tests/stats/hangs tests/stats/own_time tests/stats/everyday
check_PROGRAMS += $(STATS_VERDICT_TESTS)
TESTS += $(STATS_VERDICT_TESTS)
tests_stats_planted_SOURCES = tests/stats/planted.c $(STATS_TEST_FILES)
tests_stats_planted_LDADD = $(STATS_TEST_LIBS)
tests_stats_blame_SOURCES = tests/stats/blame.c $(STATS_TEST_FILES)
tests_stats_blame_LDADD = $(STATS_TEST_LIBS)
tests_stats_hangs_SOURCES = tests/stats/hangs.c $(STATS_TEST_FILES)
tests_stats_hangs_LDADD = $(STATS_TEST_LIBS)
tests_stats_own_time_SOURCES = tests/stats/own_time.c $(STATS_TEST_FILES)
tests_stats_own_time_LDADD = $(STATS_TEST_LIBS)
tests_stats_everyday_SOURCES = tests/stats/everyday.c $(STATS_TEST_FILES)
tests_stats_everyday_LDADD = $(STATS_TEST_LIBS)
