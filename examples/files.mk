# The examples see only the installed headers, as a user's program would.
noinst_PROGRAMS += examples/first examples/objects examples/lanes examples/argv examples/flight_recorder \
	examples/threads examples/reader examples/unit_test
EXTRA_DIST += examples/README.md examples/gwr/link.bin examples/gwr/link.log

examples_first_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_first_LDADD = libsimtrack.la
examples_objects_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_objects_LDADD = libsimtrack.la
examples_lanes_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_lanes_LDADD = libsimtrack.la
examples_argv_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_argv_LDADD = libsimtrack.la
examples_flight_recorder_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_flight_recorder_LDADD = libsimtrack.la
examples_threads_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_threads_LDADD = libsimtrack.la
examples_reader_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_reader_LDADD = libsimtrack.la
examples_unit_test_CPPFLAGS = $(PUBLIC_CPPFLAGS)
examples_unit_test_LDADD = libsimtrack.la

# Built here for the warnings. The test builds its own, as a user would.
noinst_LTLIBRARIES += examples/libplugin.la
examples_libplugin_la_SOURCES = examples/plugin.c
examples_libplugin_la_CPPFLAGS = $(PUBLIC_CPPFLAGS)
