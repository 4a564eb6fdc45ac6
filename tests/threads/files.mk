# Partitions on threads. `make check-threads` builds the tests that have threads, and the library, with
# ThreadSanitizer.

check_PROGRAMS += tests/threads/partitions
TESTS += tests/threads/partitions
tests_threads_partitions_SOURCES = tests/threads/partitions.c
tests_threads_partitions_LDADD = $(LONG_RUN_LIBS)

TSAN_CFLAGS = $(AM_CFLAGS) -fsanitize=thread
EXTRA_LTLIBRARIES = tests/threads/libwatched.la
tests_threads_libwatched_la_SOURCES = $(libinternal_la_SOURCES)
nodist_tests_threads_libwatched_la_SOURCES = $(nodist_libinternal_la_SOURCES)
tests_threads_libwatched_la_CFLAGS = $(TSAN_CFLAGS)
tests_threads_libwatched_la_LIBADD = $(libinternal_la_LIBADD)

TSAN_TESTS = tests/threads/tsan tests/threads/tsan-triggers tests/threads/tsan-model tests/threads/tsan-relay
EXTRA_PROGRAMS += $(TSAN_TESTS)
CLEANFILES += $(TSAN_TESTS) $(EXTRA_LTLIBRARIES)
tests_threads_tsan_SOURCES = tests/threads/partitions.c $(LONG_RUN_SOURCES)
tests_threads_tsan_CFLAGS = $(TSAN_CFLAGS)
tests_threads_tsan_LDADD = tests/threads/libwatched.la $(TEST_LIBS)
tests_threads_tsan_triggers_SOURCES = tests/cuts/triggers.c $(LONG_RUN_SOURCES)
tests_threads_tsan_triggers_CFLAGS = $(TSAN_CFLAGS)
tests_threads_tsan_triggers_LDADD = $(tests_threads_tsan_LDADD)
tests_threads_tsan_model_SOURCES = tests/attach/model.c
tests_threads_tsan_model_CFLAGS = $(TSAN_CFLAGS)
tests_threads_tsan_model_LDADD = tests/threads/libwatched.la
tests_threads_tsan_relay_SOURCES = $(tests_stats_relay_SOURCES)
tests_threads_tsan_relay_CFLAGS = $(TSAN_CFLAGS)
tests_threads_tsan_relay_LDADD = $(tests_threads_tsan_LDADD) $(COMMAND_LIBS)

UNDER_TSAN = $(AM_TESTS_ENVIRONMENT) TSAN_OPTIONS='halt_on_error=1'

.PHONY: check-threads
check-threads: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(TSAN_TESTS) simtrack tests/attach/rude
	$(UNDER_TSAN) tests/threads/tsan
	$(UNDER_TSAN) ONLY='*threads*' tests/threads/tsan-triggers
	$(UNDER_TSAN) ONLY='*no_figure' tests/threads/tsan-relay
	$(UNDER_TSAN) MODEL=tests/threads/tsan-model $(srcdir)/tests/attach/attach.sh
