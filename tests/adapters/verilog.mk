TESTS += tests/adapters/verilog.sh
EXTRA_DIST += tests/adapters/verilog.sh tests/adapters/cases.sv tests/adapters/harness.cpp \
	examples/verilog/bench.sv examples/verilog/pipeline.sv

VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
LINT_FLAGS += -I$(srcdir)/src/adapters/systemverilog -isystem $(VERILATOR_INCLUDE) \
	-isystem $(VERILATOR_INCLUDE)/vltstd
