libinternal_la_SOURCES += \
	plugins/text/read/activities.c plugins/text/read/activities.h plugins/text/read/dialect.h \
	plugins/text/read/gwr.c plugins/text/read/gwr_model.c plugins/text/read/gwr_model.h \
	plugins/text/read/input.c plugins/text/read/input.h plugins/text/read/native.c \
	plugins/text/read/scan.c plugins/text/read/scan.h plugins/text/read/source.c \
	plugins/text/read/verbs.c plugins/text/read/verbs.h
