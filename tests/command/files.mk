# The trace reader, and verify, convert and merge. The random runs and helpers are those of tests/text.
COMMAND_TESTS = tests/command/damage tests/command/forged tests/command/merge tests/command/replay
COMMAND_SHELL_TESTS = tests/command/outputs.sh tests/command/usage.sh tests/command/verify.sh
check_PROGRAMS += $(COMMAND_TESTS)
TESTS += $(COMMAND_TESTS) $(COMMAND_SHELL_TESTS)
EXTRA_DIST += $(COMMAND_SHELL_TESTS) tests/data/trace-version-1.log tests/data/trace-version-1.pftrace \
	tests/data/trace-version-1-compressed.pftrace tests/data/trace-version-2.log \
	tests/data/trace-version-2.pftrace

tests_command_damage_SOURCES = tests/command/damage.c
tests_command_damage_LDADD = $(TEXT_TEST_LIBS)
tests_command_forged_SOURCES = tests/command/forge.c tests/command/forge.h tests/command/forged.c
tests_command_forged_LDADD = tests/text/libcommon.la $(TEST_LIBS) libinternal.la
tests_command_merge_SOURCES = tests/command/merge.c
tests_command_merge_LDADD = $(TEXT_TEST_LIBS)
tests_command_replay_SOURCES = tests/command/replay.c
tests_command_replay_LDADD = $(TEXT_TEST_LIBS)

check_PROGRAMS += tests/command/many_inputs
TESTS += tests/command/many_inputs
tests_command_many_inputs_SOURCES = tests/command/many_inputs.c
tests_command_many_inputs_LDADD = $(TEXT_TEST_LIBS)
