# What every test shares. To add tests, write tests/NAME/files.mk and include it from Makefile.am:
#
#   check_PROGRAMS += tests/NAME/topic
#   tests_NAME_topic_SOURCES = tests/NAME/topic.c
#   tests_NAME_topic_LDADD = $(TEST_LIBS) libsimtrack.la
#   TESTS += tests/NAME/topic tests/NAME/script.sh
#   EXTRA_DIST += tests/NAME/script.sh

AM_CPPFLAGS += -I$(srcdir)/tests $(CMOCKA_CFLAGS)
TEST_LIBS = tests/support/libsupport.la $(CMOCKA_LIBS) $(LIBRARY_LIBS) -lm

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = \
	unset SIMTRACK NO_COLOR; \
	export TOP_BUILDDIR='$(abs_top_builddir)' TOP_SRCDIR='$(abs_top_srcdir)' G_DEBUG=fatal-criticals \
		G_SLICE=always-malloc CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' CXXFLAGS='$(CXXFLAGS)' \
		LDFLAGS='$(LDFLAGS)' MAKE='$(MAKE)';

check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = tests/support/support.h tests/support/fixture.c \
	tests/support/perfetto.c tests/support/process.c tests/support/random.c

if !HAVE_CMOCKA
$(tests_support_libsupport_la_OBJECTS): needs-cmocka
needs-cmocka:
	@echo 'make check needs cmocka: install libcmocka-dev and configure again, or run ./dev test' >&2; exit 1
endif

EXTRA_DIST += tests/support/support.sh tests/support/views.sql \
	tools/README.md tools/perfetto-dist tools/pfquery tools/pfshot
EXTRA_DIST += tools/check-layers tools/conda-env tools/count-tests tools/lint tools/old-toolchain dev \
	.clang-format .clang-tidy .shellcheckrc eslint.config.js package.json package-lock.json

# For ./dev: a named target does not wait for generated sources as `all` does.
.PHONY: built-sources lint-flags
built-sources: $(BUILT_SOURCES)

# One set of flags with which clang-tidy can read every source file. A fragment adds what its own need.
LINT_FLAGS = $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS)
lint-flags: built-sources
	@echo $(LINT_FLAGS)
