# Windows, pauses, filters, parts, rings, sampling and bandwidth. SEED_FACTOR=N tries N times the seeds.

# The models and readers that these tests share with tests/endings and tests/threads.
LONG_RUN_SOURCES = tests/cuts/picture.c tests/cuts/picture.h tests/cuts/reading.c tests/cuts/runs.c \
	tests/cuts/runs.h tests/cuts/scene.c tests/cuts/scene.h tests/endings/ticker.c tests/endings/ticker.h
check_LTLIBRARIES += tests/cuts/liblongrun.la
tests_cuts_liblongrun_la_SOURCES = $(LONG_RUN_SOURCES)
LONG_RUN_LIBS = tests/cuts/liblongrun.la $(TEST_LIBS) libsimtrack.la

CUTS_TESTS = tests/cuts/any_cut tests/cuts/bandwidth tests/cuts/keeping tests/cuts/shrinking tests/cuts/triggers
check_PROGRAMS += $(CUTS_TESTS)
TESTS += $(CUTS_TESTS)
tests_cuts_any_cut_SOURCES = tests/cuts/any_cut.c
tests_cuts_any_cut_LDADD = $(LONG_RUN_LIBS)
tests_cuts_bandwidth_SOURCES = tests/cuts/bandwidth.c
tests_cuts_bandwidth_LDADD = $(LONG_RUN_LIBS)
tests_cuts_keeping_SOURCES = tests/cuts/keeping.c
tests_cuts_keeping_LDADD = $(LONG_RUN_LIBS)
tests_cuts_shrinking_SOURCES = tests/cuts/shrinking.c
tests_cuts_shrinking_LDADD = $(LONG_RUN_LIBS)
tests_cuts_triggers_SOURCES = tests/cuts/triggers.c
tests_cuts_triggers_LDADD = $(LONG_RUN_LIBS)

check_PROGRAMS += tests/cuts/seeking
TESTS += tests/cuts/seeking
tests_cuts_seeking_SOURCES = tests/cuts/seeking.c
tests_cuts_seeking_LDADD = tests/text/libcommon.la tests/cuts/liblongrun.la $(TEST_LIBS) libinternal.la
