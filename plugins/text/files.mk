libinternal_la_SOURCES += \
	plugins/text/backend.c \
	plugins/text/digits.c \
	plugins/text/gwr.c \
	plugins/text/line.c plugins/text/line.h \
	plugins/text/native.c \
	plugins/text/output.c plugins/text/output.h \
	plugins/text/spell.c plugins/text/spell.h \
	plugins/text/stderr.c
