TESTS += tests/open/command.sh tests/open/views.sh
EXTRA_DIST += tests/open/command.sh tests/open/browser.js tests/open/views.sh

check_PROGRAMS += tests/open/any_run
TESTS += tests/open/any_run
tests_open_any_run_SOURCES = tests/open/any_run.c
tests_open_any_run_LDADD = tests/text/libcommon.la $(TEST_LIBS) libsimtrack.la
