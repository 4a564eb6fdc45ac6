# The adapters are sources that a user's own tools compile, so nothing here needs those tools.
systemcincludedir = $(simtrackincludedir)/systemc
systemverilogdir = $(pkgdatadir)

include_HEADERS += src/adapters/cpp/simtrack.hpp
simtrackinclude_HEADERS += src/adapters/systemc/simtrack/systemc.hpp \
	src/adapters/systemverilog/simtrack/verilator.h
systemcinclude_HEADERS = src/adapters/systemc/simtrack/systemc/fifo.hpp \
	src/adapters/systemc/simtrack/systemc/journeys.hpp src/adapters/systemc/simtrack/systemc/kernel.hpp \
	src/adapters/systemc/simtrack/systemc/probe.hpp src/adapters/systemc/simtrack/systemc/reports.hpp \
	src/adapters/systemc/simtrack/systemc/signals.hpp src/adapters/systemc/simtrack/systemc/tracker.hpp
dist_systemverilog_DATA = src/adapters/systemverilog/simtrack_pkg.sv \
	src/adapters/systemverilog/simtrack_channel.sv src/adapters/systemverilog/simtrack_fifo.sv \
	src/adapters/systemverilog/simtrack_dpi.cpp src/adapters/systemverilog/simtrack_watchers.hpp
EXTRA_DIST += src/adapters/systemverilog/simtrack.f.in

# It names the folders, so it follows the Makefile.
nodist_systemverilog_DATA = src/adapters/systemverilog/simtrack.f
CLEANFILES += src/adapters/systemverilog/simtrack.f
src/adapters/systemverilog/simtrack.f: src/adapters/systemverilog/simtrack.f.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]pkgdatadir@|$(pkgdatadir)|' -e 's|[@]libdir@|$(libdir)|' \
		-e 's|[@]includedir@|$(includedir)|' $(srcdir)/src/adapters/systemverilog/simtrack.f.in >$@
