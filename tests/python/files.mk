if BUILD_SHARED
TESTS += tests/python/module.sh tests/python/simulators.sh
endif
EXTRA_DIST += tests/python/common.sh tests/python/module.sh tests/python/simulators.sh \
	tests/python/cases.py tests/python/every_call.py tests/python/every_call.log tests/python/misuse.py \
	tests/python/endings.py tests/python/processes.py tests/python/tasks.py tests/python/times.py \
	examples/python/fifo.sv examples/python/fifo_bench.py examples/python/memory.py
