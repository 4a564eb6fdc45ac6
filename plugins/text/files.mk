libinternal_la_SOURCES += plugins/text/format.c plugins/text/format.h plugins/text/read/activities.c \
	plugins/text/read/activities.h plugins/text/read/capnp.c plugins/text/read/capnp.h \
	plugins/text/read/dialect.h plugins/text/read/gwr.c plugins/text/read/gwr_amounts.c \
	plugins/text/read/gwr_amounts.h plugins/text/read/gwr_binary.c plugins/text/read/gwr_binary.h \
	plugins/text/read/gwr_lines.c plugins/text/read/gwr_lines.h plugins/text/read/gwr_model.c \
	plugins/text/read/gwr_model.h plugins/text/read/gwr_nodes.c plugins/text/read/gwr_nodes.h \
	plugins/text/read/gwr_objects.c plugins/text/read/gwr_objects.h plugins/text/read/gwr_output.h \
	plugins/text/read/gwr_record.h plugins/text/read/gwr_survey.c plugins/text/read/gwr_survey.h \
	plugins/text/read/input.c plugins/text/read/input.h plugins/text/read/native.c plugins/text/read/scan.c \
	plugins/text/read/scan.h plugins/text/read/source.c plugins/text/read/verbs.c plugins/text/read/verbs.h \
	plugins/text/spell.c plugins/text/spell.h plugins/text/text.h plugins/text/write/backend.c \
	plugins/text/write/gwr.c plugins/text/write/line.c plugins/text/write/line.h plugins/text/write/native.c \
	plugins/text/write/output.c plugins/text/write/output.h plugins/text/write/stderr.c \
	plugins/text/write/transcript.c plugins/text/write/transcript.h plugins/text/write/waits.c \
	plugins/text/write/waits.h
