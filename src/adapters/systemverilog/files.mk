systemverilogdir = $(pkgdatadir)

simtrackinclude_HEADERS += src/adapters/systemverilog/simtrack/verilator.h
dist_systemverilog_DATA = \
	src/adapters/systemverilog/simtrack.svh src/adapters/systemverilog/simtrack_async_fifo.sv \
	src/adapters/systemverilog/simtrack_axi.sv src/adapters/systemverilog/simtrack_axi_lite.sv \
	src/adapters/systemverilog/simtrack_axis.sv src/adapters/systemverilog/simtrack_channel.sv \
	src/adapters/systemverilog/simtrack_dpi.cpp src/adapters/systemverilog/simtrack_fifo.sv \
	src/adapters/systemverilog/simtrack_pkg.sv src/adapters/systemverilog/simtrack_probe.sv \
	src/adapters/systemverilog/simtrack_probes.hpp src/adapters/systemverilog/simtrack_run.hpp
EXTRA_DIST += src/adapters/systemverilog/simtrack.f.in

# It names the folders, so it follows the Makefile.
nodist_systemverilog_DATA = src/adapters/systemverilog/simtrack.f
CLEANFILES += src/adapters/systemverilog/simtrack.f
src/adapters/systemverilog/simtrack.f: src/adapters/systemverilog/simtrack.f.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|[@]pkgdatadir@|$(pkgdatadir)|' -e 's|[@]libdir@|$(libdir)|' \
		-e 's|[@]includedir@|$(includedir)|' $(srcdir)/src/adapters/systemverilog/simtrack.f.in >$@
