check_PROGRAMS += tests/compare/intervals tests/compare/trials

tests_compare_intervals_SOURCES = tests/compare/intervals.c src/command/shared/student.c
tests_compare_intervals_LDADD = $(TEST_LIBS)

tests_compare_trials_SOURCES = tests/compare/trials.c $(DIFF_FIGURES) $(JSON_READER) src/command/diff/explain.c \
	src/command/diff/gate.c src/command/diff/replicates.c src/command/shared/flaws.c src/command/shared/run_keys.c
tests_compare_trials_LDADD = $(TEST_LIBS) libinternal.la $(COMMAND_LIBS)

COMPARE_TESTS = tests/compare/page.sh tests/compare/replicates.sh tests/compare/sweeps.sh
TESTS += tests/compare/intervals tests/compare/trials $(COMPARE_TESTS)
EXTRA_DIST += $(COMPARE_TESTS) tests/compare/common.sh tests/compare/page_driver.js
