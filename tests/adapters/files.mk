# Each script compiles its programs as a user would, against a staged installation.
TESTS += tests/adapters/cpp.sh
EXTRA_DIST += tests/adapters/cpp.sh tests/adapters/staging.sh tests/adapters/cost.cpp tests/adapters/handles.cpp \
	examples/cpp/cache.cpp
LINT_FLAGS += -I$(srcdir)/src/adapters/cpp

include tests/adapters/systemc.mk
include tests/adapters/verilog.mk
