check_PROGRAMS += tests/vcd/random_axi
TESTS += tests/vcd/finding.sh tests/vcd/random_axi tests/vcd/values.sh
EXTRA_DIST += tests/vcd/dumping.sh tests/vcd/finding.sh tests/vcd/seed.vcd tests/vcd/values.sh

tests_vcd_random_axi_SOURCES = tests/vcd/random_axi.c
tests_vcd_random_axi_LDADD = $(TEST_LIBS)
