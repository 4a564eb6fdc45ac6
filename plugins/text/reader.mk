libinternal_la_SOURCES += \
	plugins/text/dialect.h \
	plugins/text/gwr_model.c plugins/text/gwr_model.h \
	plugins/text/input.c plugins/text/input.h \
	plugins/text/read.c \
	plugins/text/read_gwr.c \
	plugins/text/read_native.c \
	plugins/text/scan.c plugins/text/scan.h \
	plugins/text/verbs.c plugins/text/verbs.h
