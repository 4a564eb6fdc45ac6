/* Events that are only there to be seen. A replay passes over them. */
#ifndef PERFETTO_WRITE_NOTICES_H
#define PERFETTO_WRITE_NOTICES_H

#include "perfetto/write/draft.h"

/* An instant at any tick. Its annotations go between these two. */
struct draft notice_start(struct encoder *encoder, uint64_t track, uint64_t tick, const char *name);
void notice_commit(struct draft *draft);

/* Call it after each step of a cut has been written. */
void notice_cut(struct encoder *encoder, const simtrack_cut *cut);
void notice_close(struct encoder *encoder, uint64_t tick);

/* Packets that need nothing else in the file, and take at most MAX_NOTICE_SIZE bytes at time 0. */
uint8_t *put_unfinished_notice(uint8_t *at, uint64_t time);

#endif
