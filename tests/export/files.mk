check_PROGRAMS += tests/export/flush
TESTS += tests/export/flush tests/export/formats.sh
EXTRA_DIST += tests/export/command.sh tests/export/formats.sh

if HAVE_SQLITE
EXPORT_TESTS = tests/export/agreement tests/export/rows
check_PROGRAMS += $(EXPORT_TESTS)
TESTS += $(EXPORT_TESTS) tests/export/command.sh
endif

EXPORT_TEST_FILES = tests/export/database.c tests/export/database.h
tests_export_agreement_SOURCES = tests/export/agreement.c $(EXPORT_TEST_FILES)
tests_export_agreement_LDADD = $(TEXT_TEST_LIBS) $(SQLITE_LIBS)
tests_export_rows_SOURCES = tests/export/rows.c $(EXPORT_TEST_FILES)
tests_export_rows_LDADD = $(TEXT_TEST_LIBS) $(SQLITE_LIBS)
tests_export_flush_SOURCES = tests/export/flush.c
tests_export_flush_LDADD = $(TEXT_TEST_LIBS)
