# `simtrack attach`. `make check-threads` runs the same script on a model that has ThreadSanitizer.

check_PROGRAMS += tests/attach/model tests/attach/rude
tests_attach_model_SOURCES = tests/attach/model.c
tests_attach_model_LDADD = libsimtrack.la
tests_attach_rude_SOURCES = tests/attach/rude.c
TESTS += tests/attach/attach.sh
EXTRA_DIST += tests/attach/attach.sh
