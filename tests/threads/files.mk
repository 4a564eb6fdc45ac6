# Partitions on threads. `make check-threads` builds the same tests, and the library, with ThreadSanitizer.

check_PROGRAMS += tests/threads/partitions
TESTS += tests/threads/partitions
tests_threads_partitions_SOURCES = tests/threads/partitions.c
tests_threads_partitions_LDADD = $(LONG_RUN_LIBS)

EXTRA_PROGRAMS += tests/threads/tsan
CLEANFILES += tests/threads/tsan
tests_threads_tsan_SOURCES = tests/threads/partitions.c $(LONG_RUN_SOURCES) $(libinternal_la_SOURCES)
nodist_tests_threads_tsan_SOURCES = $(nodist_libinternal_la_SOURCES)
tests_threads_tsan_CFLAGS = $(AM_CFLAGS) -fsanitize=thread
tests_threads_tsan_LDADD = $(TEST_LIBS)

.PHONY: check-threads
check-threads: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) tests/threads/tsan$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) TSAN_OPTIONS='halt_on_error=1' tests/threads/tsan$(EXEEXT)
