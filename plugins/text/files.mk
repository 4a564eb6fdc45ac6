libinternal_la_SOURCES += \
	plugins/text/backend.c \
	plugins/text/digits.c \
	plugins/text/format.c plugins/text/format.h \
	plugins/text/line.c plugins/text/line.h \
	plugins/text/output.c plugins/text/output.h \
	plugins/text/spell.c plugins/text/spell.h \
	plugins/text/stderr.c \
	plugins/text/write_gwr.c \
	plugins/text/write_native.c
