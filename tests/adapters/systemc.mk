SYSTEMC_TESTS = tests/adapters/systemc.sh tests/adapters/accellera.sh
TESTS += $(SYSTEMC_TESTS)
EXTRA_DIST += $(SYSTEMC_TESTS) tests/adapters/systemc.cpp tests/adapters/kernel_cases.hpp \
	tests/adapters/fifo_cases.hpp tests/adapters/tlm_cases.hpp tests/adapters/item_cases.hpp \
	tests/adapters/wait_cases.hpp tests/adapters/watch_cases.hpp tests/adapters/probed.hpp \
	examples/systemc/dma.cpp examples/systemc/plain.cpp
LINT_FLAGS += -I$(srcdir)/src/adapters/systemc
