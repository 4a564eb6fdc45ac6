/* Who waits for whom, across all the ports of a design. */
#ifndef RTL_WAITS_H
#define RTL_WAITS_H

#include "rtl/output.h"

/* An AXI component issues requests, takes responses and supplies write data independently. As one entity, a
 * master and its slave would wait for each other, and neither could be blamed. */
enum rtl_role { RTL_ITSELF, RTL_RESPONSES, RTL_WRITE_DATA, RTL_ROLE_COUNT };

/* An entity at the end of a channel, or one of its roles. */
struct rtl_party {
    struct recorded_node *node;
    struct rtl_party *roles[RTL_ROLE_COUNT]; /* made when they first wait */
    uint32_t stalls_on_it;
    GSList *expectations; /* its own */
    uint64_t pressed_in;  /* the last review in which someone was stalled behind it */
};

struct rtl_stall {
    struct rtl_party *waiter, *target; /* the first is NULL while there is none */
    uint64_t key;
};

/* A wait for something that is owed, such as a response. It is starvation. While it keeps others stalled it
 * is a stall too, so that their blame passes on to the party that owes. */
struct rtl_expectation {
    struct rtl_party *waiter, *target;
    char *reason;
    uint64_t starved_key, stalled_key;
    bool is_open, is_stalled;
};

struct rtl_waits {
    struct rtl_output *output;
    GHashTable *parties;     /* by path */
    GPtrArray *expectations; /* all that have ever been open */
    uint64_t reviews;
    bool has_changed;
};

void rtl_waits_init(struct rtl_waits *waits);
void rtl_waits_clear(struct rtl_waits *waits);
struct rtl_party *rtl_party_at(struct rtl_waits *waits, const char *path);
struct rtl_party *rtl_role(struct rtl_waits *waits, struct rtl_party *party, enum rtl_role role);

/* A NULL waiter ends it. A NULL target is no entity. A repeat changes nothing. */
void rtl_stall_set(struct rtl_waits *waits, struct rtl_stall *stall, struct rtl_party *waiter,
                   struct rtl_party *target, const char *reason);
/* An expectation always has the same two parties. */
void rtl_expect(struct rtl_waits *waits, struct rtl_expectation *expectation, struct rtl_party *waiter,
                struct rtl_party *target);
void rtl_expect_no_more(struct rtl_waits *waits, struct rtl_expectation *expectation);
/* Once every port has had its edge: finds the expectations that keep others stalled. */
void rtl_waits_review(struct rtl_waits *waits);

#endif
