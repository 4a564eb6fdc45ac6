check_LTLIBRARIES += tests/text/libcommon.la
tests_text_libcommon_la_SOURCES = tests/text/common.c tests/text/common.h tests/text/gwr_encoder.c \
	tests/text/gwr_encoder.h tests/text/random_run.c
TEXT_TEST_LIBS = tests/text/libcommon.la $(TEST_LIBS) libsimtrack.la

TEXT_TESTS = tests/text/digits tests/text/endings tests/text/gwr tests/text/gwr_binary tests/text/gwr_models \
	tests/text/reading tests/text/round_trip tests/text/testing tests/text/writing
check_PROGRAMS += $(TEXT_TESTS)
TESTS += $(TEXT_TESTS)
EXTRA_DIST += tests/data/gwr-switch.log tests/data/text-version-1.log

tests_text_digits_SOURCES = tests/text/digits.c
tests_text_digits_LDADD = $(TEST_LIBS) libinternal.la
tests_text_endings_SOURCES = tests/text/endings.c
tests_text_endings_LDADD = $(TEXT_TEST_LIBS)
tests_text_gwr_SOURCES = tests/text/gwr.c
tests_text_gwr_LDADD = $(TEXT_TEST_LIBS)
tests_text_gwr_binary_SOURCES = tests/text/gwr_binary.c
tests_text_gwr_binary_LDADD = $(TEXT_TEST_LIBS)
tests_text_gwr_models_SOURCES = tests/text/gwr_models.c
tests_text_gwr_models_LDADD = $(TEXT_TEST_LIBS)
tests_text_reading_SOURCES = tests/text/reading.c
tests_text_reading_LDADD = $(TEXT_TEST_LIBS)
tests_text_round_trip_SOURCES = tests/text/round_trip.c
tests_text_round_trip_LDADD = $(TEXT_TEST_LIBS)
tests_text_testing_SOURCES = tests/text/testing.c
tests_text_testing_LDADD = $(TEXT_TEST_LIBS)
tests_text_writing_SOURCES = tests/text/writing.c
tests_text_writing_LDADD = $(TEXT_TEST_LIBS)
