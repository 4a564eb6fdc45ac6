#include "rtl/waits.h"

static void free_party(gpointer party)
{
    g_slist_free(((struct rtl_party *)party)->expectations);
    g_free(party);
}

void rtl_waits_init(struct rtl_waits *waits)
{
    *waits = (struct rtl_waits){.parties = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_party),
                                .expectations = g_ptr_array_new()};
}

void rtl_waits_clear(struct rtl_waits *waits)
{
    g_hash_table_unref(waits->parties);
    g_ptr_array_unref(waits->expectations);
}

static struct rtl_party *party_of(struct rtl_waits *waits, struct recorded_node *node)
{
    struct rtl_party *party = g_hash_table_lookup(waits->parties, node->path);
    if (party)
        return party;
    party = g_new0(struct rtl_party, 1);
    party->node = node;
    party->roles[RTL_ITSELF] = party;
    g_hash_table_insert(waits->parties, (char *)node->path, party);
    return party;
}

struct rtl_party *rtl_party_at(struct rtl_waits *waits, const char *path)
{
    return party_of(waits, rtl_entity(waits->output, path));
}

struct rtl_party *rtl_role(struct rtl_waits *waits, struct rtl_party *party, enum rtl_role role)
{
    static const char *const names[] = {[RTL_RESPONSES] = "responses", [RTL_WRITE_DATA] = "write_data"};
    if (!party->roles[role])
        party->roles[role] =
            party_of(waits, rtl_child(waits->output, party->node, names[role], SIMTRACK_NODE_ENTITY, NULL));
    return party->roles[role];
}

static uint64_t begin(struct rtl_waits *waits, simtrack_wait_kind kind, const struct rtl_party *waiter,
                      const struct rtl_party *target, const char *reason)
{
    struct recorded_node *on = target ? target->node : NULL;
    return RTL_PLAY(waits->output, WAIT, waiter->node, .wait = {0, kind, reason, &on, 1});
}

static void end(struct rtl_waits *waits, const struct rtl_party *waiter, uint64_t key)
{
    RTL_PLAY(waits->output, WAIT_END, waiter->node, .wait.key = key);
}

void rtl_stall_set(struct rtl_waits *waits, struct rtl_stall *stall, struct rtl_party *waiter,
                   struct rtl_party *target, const char *reason)
{
    if (stall->waiter == waiter && (!waiter || stall->target == target))
        return;
    if (stall->waiter)
        end(waits, stall->waiter, stall->key);
    if (stall->waiter && stall->target)
        waits->has_changed |= !--stall->target->stalls_on_it && stall->target->expectations;
    *stall = (struct rtl_stall){waiter, target, 0};
    if (waiter)
        stall->key = begin(waits, SIMTRACK_WAIT_STALLED, waiter, target, reason);
    if (waiter && target)
        waits->has_changed |= !target->stalls_on_it++ && target->expectations;
}

void rtl_expect(struct rtl_waits *waits, struct rtl_expectation *expectation, struct rtl_party *waiter,
                struct rtl_party *target)
{
    if (expectation->is_open)
        return;
    if (!expectation->waiter) {
        waiter->expectations = g_slist_prepend(waiter->expectations, expectation);
        g_ptr_array_add(waits->expectations, expectation);
    }
    expectation->waiter = waiter;
    expectation->target = target;
    expectation->starved_key = begin(waits, SIMTRACK_WAIT_STARVED, waiter, target, expectation->reason);
    expectation->is_open = waits->has_changed = true;
}

void rtl_expect_no_more(struct rtl_waits *waits, struct rtl_expectation *expectation)
{
    if (!expectation->is_open)
        return;
    end(waits, expectation->waiter, expectation->starved_key);
    expectation->is_open = false;
    waits->has_changed = true;
}

static void press(struct rtl_party *party, uint64_t review)
{
    if (party->pressed_in == review)
        return;
    party->pressed_in = review;
    for (const GSList *link = party->expectations; link; link = link->next) {
        const struct rtl_expectation *expectation = link->data;
        if (expectation->is_open)
            press(expectation->target, review);
    }
}

void rtl_waits_review(struct rtl_waits *waits)
{
    if (!waits->has_changed)
        return;
    waits->has_changed = false;
    uint64_t review = ++waits->reviews;
    for (guint i = 0; i < waits->expectations->len; i++) {
        const struct rtl_expectation *expectation = waits->expectations->pdata[i];
        if (expectation->waiter->stalls_on_it)
            press(expectation->waiter, review);
    }
    for (guint i = 0; i < waits->expectations->len; i++) {
        struct rtl_expectation *each = waits->expectations->pdata[i];
        bool is_stalled = each->is_open && each->waiter->pressed_in == review;
        if (is_stalled && !each->is_stalled)
            each->stalled_key = begin(waits, SIMTRACK_WAIT_STALLED, each->waiter, each->target, each->reason);
        else if (each->is_stalled && !is_stalled)
            end(waits, each->waiter, each->stalled_key);
        each->is_stalled = is_stalled;
    }
}
