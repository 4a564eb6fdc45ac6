# Each script compiles its programs as a user would, against a staged installation.
ADAPTER_TESTS = tests/adapters/cpp.sh tests/adapters/systemc.sh tests/adapters/accellera.sh \
	tests/adapters/verilog.sh
TESTS += $(ADAPTER_TESTS)
EXTRA_DIST += $(ADAPTER_TESTS) tests/adapters/staging.sh tests/adapters/cost.cpp tests/adapters/handles.cpp \
	tests/adapters/systemc.cpp tests/adapters/kernel_cases.hpp tests/adapters/fifo_cases.hpp \
	tests/adapters/tlm_cases.hpp tests/adapters/probed.hpp tests/adapters/cases.sv tests/adapters/harness.cpp \
	examples/cpp/cache.cpp examples/systemc/dma.cpp examples/verilog/bench.sv examples/verilog/pipeline.sv

VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
LINT_FLAGS += -I$(srcdir)/src/adapters/cpp -I$(srcdir)/src/adapters/systemc \
	-I$(srcdir)/src/adapters/systemverilog -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd
