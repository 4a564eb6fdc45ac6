libinternal_la_SOURCES += src/rtl/axi.c src/rtl/channel.c src/rtl/design.c src/rtl/design.h src/rtl/fifo.c \
	src/rtl/handshake.c src/rtl/handshake.h src/rtl/items.c src/rtl/items.h src/rtl/output.c src/rtl/output.h \
	src/rtl/signal.c src/rtl/signal.h src/rtl/spec.c src/rtl/spec.h src/rtl/transactions.c \
	src/rtl/transactions.h src/rtl/waits.c src/rtl/waits.h src/rtl/watcher.h
