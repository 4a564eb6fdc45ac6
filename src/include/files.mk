include_HEADERS = src/include/simtrack.h
simtrackinclude_HEADERS = src/include/simtrack/backend.h src/include/simtrack/reader.h src/include/simtrack/stats.h \
	src/include/simtrack/testing.h
detailinclude_HEADERS = src/include/simtrack/detail/args.h src/include/simtrack/detail/disabled.h \
	src/include/simtrack/detail/gates.h src/include/simtrack/detail/rtl.h
