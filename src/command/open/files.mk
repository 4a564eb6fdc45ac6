simtrack_SOURCES += src/command/open/command.c src/command/open/server.c src/command/open/server.h
