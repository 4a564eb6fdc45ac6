systemcincludedir = $(simtrackincludedir)/systemc

simtrackinclude_HEADERS += src/adapters/systemc/simtrack/systemc.hpp
systemcinclude_HEADERS = src/adapters/systemc/simtrack/systemc/fifo.hpp \
	src/adapters/systemc/simtrack/systemc/journeys.hpp src/adapters/systemc/simtrack/systemc/kernel.hpp \
	src/adapters/systemc/simtrack/systemc/probe.hpp src/adapters/systemc/simtrack/systemc/reports.hpp \
	src/adapters/systemc/simtrack/systemc/signals.hpp src/adapters/systemc/simtrack/systemc/tracker.hpp
