/* Says whom a wait is on. */
#ifndef PERFETTO_TARGET_TEXT_H
#define PERFETTO_TARGET_TEXT_H

#include <simtrack/backend.h>

/* The paths, with " or " between them. The caller frees it. */
char *target_text(const simtrack_wait_info *wait);

#endif
