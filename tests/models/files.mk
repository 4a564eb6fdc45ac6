check_PROGRAMS += tests/models/kernel tests/models/components

tests_models_kernel_SOURCES = tests/models/kernel.c
tests_models_kernel_CPPFLAGS = $(AM_CPPFLAGS) $(MODEL_CPPFLAGS)
tests_models_kernel_LDADD = $(TEST_LIBS) $(MODEL_LIBS)

tests_models_components_SOURCES = tests/models/components.c
tests_models_components_CPPFLAGS = $(AM_CPPFLAGS) $(MODEL_CPPFLAGS)
tests_models_components_LDADD = $(TEST_LIBS) $(MODEL_LIBS)

MODEL_TESTS = tests/models/programs.sh tests/models/traces.sh tests/models/reports.sh tests/models/mpi.sh
TESTS += tests/models/kernel tests/models/components $(MODEL_TESTS)
EXTRA_DIST += $(MODEL_TESTS) tests/models/common.sh
