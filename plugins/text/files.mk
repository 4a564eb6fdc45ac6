libinternal_la_SOURCES += \
	plugins/text/digits.c plugins/text/format.c plugins/text/format.h plugins/text/spell.c \
	plugins/text/spell.h plugins/text/write/backend.c plugins/text/write/gwr.c \
	plugins/text/write/line.c plugins/text/write/line.h plugins/text/write/native.c \
	plugins/text/write/output.c plugins/text/write/output.h plugins/text/write/stderr.c
