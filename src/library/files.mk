libinternal_la_SOURCES += src/library/built_in.c src/library/library.h src/library/listener.c \
	src/library/listener.h src/library/open.c src/library/requests.c src/library/requests.h \
	src/library/reader.c src/library/rtl_calls.c src/library/stats_calls.c src/library/testing.c
