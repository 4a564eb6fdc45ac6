libinternal_la_SOURCES += plugins/null/null.c
