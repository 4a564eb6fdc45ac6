VERILOG_TESTS = tests/adapters/verilog.sh tests/adapters/verilog-newest.sh
TESTS += $(VERILOG_TESTS)
EXTRA_DIST += $(VERILOG_TESTS) tests/adapters/verilating.sh tests/adapters/cases.sv tests/adapters/harness.cpp \
	tests/adapters/bare.sv tests/adapters/bare_harness.cpp tests/adapters/row.sv tools/newest-verilator \
	examples/axi/bench.sv examples/axi/binds.sv examples/axi/system.sv \
	examples/verilog/bench.sv examples/verilog/pipeline.sv

VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
LINT_FLAGS += -I$(srcdir)/src/adapters/systemverilog -isystem $(VERILATOR_INCLUDE) \
	-isystem $(VERILATOR_INCLUDE)/vltstd
