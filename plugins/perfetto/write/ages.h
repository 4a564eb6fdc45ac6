/* The live objects of a run, oldest first. Each partition's lie on a shelf of their own, which another
 * partition locks only for an object that has gone there. */
#ifndef PERFETTO_WRITE_AGES_H
#define PERFETTO_WRITE_AGES_H

#include <simtrack/backend.h>

struct ages;

/* What is known of one as it is taken out. */
struct aged {
    uint64_t id, created;
    char *description; /* the caller frees it */
};

struct ages *ages_new(void);
void ages_free(struct ages *ages);
/* `object` must last until it is taken out. Returns a bit for its shelf. */
uint64_t ages_add(struct ages *ages, const simtrack_object_info *object);
void ages_note_place(struct ages *ages, const simtrack_object_info *object, const simtrack_node *place);
/* Takes it out, if it is there. Returns whether it was, and was made before `tick`: only then is *aged set.
 */
bool ages_remove(struct ages *ages, const simtrack_object_info *object, uint64_t tick, struct aged *aged);
/* Takes out the oldest on any of `shelves`, if it was made before `tick`. If not, aged->created is when it
 * was made, or UINT64_MAX if there is none. */
bool ages_take_oldest(struct ages *ages, uint64_t shelves, uint64_t tick, struct aged *aged);

#endif
