systemcincludedir = $(simtrackincludedir)/systemc

simtrackinclude_HEADERS += src/adapters/systemc/simtrack/systemc.hpp
systemcinclude_HEADERS = \
	src/adapters/systemc/simtrack/systemc/actors.hpp \
	src/adapters/systemc/simtrack/systemc/fifo.hpp \
	src/adapters/systemc/simtrack/systemc/internals.hpp \
	src/adapters/systemc/simtrack/systemc/items.hpp \
	src/adapters/systemc/simtrack/systemc/journeys.hpp \
	src/adapters/systemc/simtrack/systemc/kernel.hpp \
	src/adapters/systemc/simtrack/systemc/locks.hpp \
	src/adapters/systemc/simtrack/systemc/plain.hpp \
	src/adapters/systemc/simtrack/systemc/probe.hpp \
	src/adapters/systemc/simtrack/systemc/processes.hpp \
	src/adapters/systemc/simtrack/systemc/queues.hpp \
	src/adapters/systemc/simtrack/systemc/reports.hpp \
	src/adapters/systemc/simtrack/systemc/signals.hpp \
	src/adapters/systemc/simtrack/systemc/survey.hpp \
	src/adapters/systemc/simtrack/systemc/tracker.hpp \
	src/adapters/systemc/simtrack/systemc/values.hpp \
	src/adapters/systemc/simtrack/systemc/waits.hpp
