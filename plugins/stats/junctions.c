#include "stats/junctions.h"

#include "stats/blame.h"

/* Work is counted in edges that are followed. */
enum { FREE_WORK = 1 << 22, WORK_PER_CHANGE = 128, MOST_SWEEPS = 64 };
#define NEGLIGIBLE 1e-9

struct edge {
    struct role *root; /* of the target's tree; NULL for the junction's own share */
    double share;
};

struct junction {
    struct role *role;
    double ticks; /* that it has yet to pass on */
    guint first_edge;
    guint inputs; /* edges from junctions that have not had their turn */
};

struct spread {
    struct wait_graph *graph;
    uint64_t clock;
    struct junction *junctions;
    struct edge *edges;
    double placed; /* ticks that have come to an end of a chain */
};

static struct junction *junction_at(const struct spread *spread, const struct edge *edge)
{
    return edge->root && edge->root->edges > 1 ? &spread->junctions[edge->root->junction] : NULL;
}

/* The root's own tree draws on its debt when it is charged, in the same ticks as these do. */
static void place(struct spread *spread, struct role *root, double ticks)
{
    spread->placed += ticks;
    if (!root->edges && root->debt.ticks) {
        blame_charge(root, spread->graph->unchanged_from);
        double drawn = MIN(1, (double)root->debt.ticks / (double)MAX(spread->clock - root->charged_until, 1));
        blame_causes(root, ticks * drawn);
        ticks -= ticks * drawn;
    }
    (role_closes_cycle(root) ? &spread->graph->cycle : root)->partial_blame += ticks;
}

static void pass_on(struct spread *spread, struct junction *junction)
{
    double ticks = junction->ticks;
    junction->ticks = 0;
    const struct edge *first = spread->edges + junction->first_edge;
    for (const struct edge *edge = first; edge < first + junction->role->edges; edge++) {
        struct junction *next = junction_at(spread, edge);
        if (next)
            next->ticks += ticks * edge->share;
        else
            place(spread, edge->root ? edge->root : junction->role, ticks * edge->share);
    }
    spread->graph->work_done += junction->role->edges;
}

static void list_edges(struct spread *spread, const struct junction *junction)
{
    unsigned kind = spread->graph->kind;
    struct edge *edge = spread->edges + junction->first_edge;
    FOR_EACH_WAIT(wait, junction->role->waiter)
    {
        for (uint32_t i = 0; !wait->is_new && wait->kind == kind && i < wait->count; i++, edge++) {
            *edge = (struct edge){wait->on[i] ? role_root(wait->on[i]->roles[kind]) : NULL,
                                  1.0 / junction->role->waits / wait->count};
            struct junction *next = junction_at(spread, edge);
            if (next)
                next->inputs++;
        }
    }
}

/* Each takes its turn after all that feed it. Those in or beyond a cycle get none, and keep their inputs. */
static void pass_in_order(struct spread *spread, guint count)
{
    struct junction **ready = g_new(struct junction *, count);
    guint ready_count = 0;
    for (guint i = 0; i < count; i++)
        if (!spread->junctions[i].inputs)
            ready[ready_count++] = &spread->junctions[i];
    while (ready_count) {
        struct junction *junction = ready[--ready_count];
        pass_on(spread, junction);
        for (guint i = 0; i < junction->role->edges; i++) {
            struct junction *next = junction_at(spread, &spread->edges[junction->first_edge + i]);
            if (next && !--next->inputs)
                ready[ready_count++] = next;
        }
    }
    g_free(ready);
}

/* Ticks go round until they find a way out. Those that find none are the cycle's. */
static void pass_round(struct spread *spread, guint count, double total)
{
    double before = -1;
    for (unsigned sweep = 0; sweep < MOST_SWEEPS && spread->placed - before > total * NEGLIGIBLE; sweep++) {
        before = spread->placed;
        for (guint i = 0; i < count; i++)
            if (spread->junctions[i].inputs)
                pass_on(spread, &spread->junctions[i]);
    }
    for (guint i = 0; i < count; i++)
        spread->graph->cycle.partial_blame += spread->junctions[i].ticks;
}

/* What has reached junctions in the last `kept` ticks is left for the next pass. */
static void share_out(struct wait_graph *graph, uint64_t clock, uint64_t kept)
{
    guint count = graph->junctions->len, edge_count = 0;
    struct junction *junctions = g_new(struct junction, count);
    double weight = 0;
    for (guint i = 0; i < count; i++) {
        struct role *role = graph->junctions->pdata[i];
        blame_charge(role, clock);
        junctions[i] = (struct junction){role, (double)role->vertex.below + 1, edge_count, 0};
        weight += junctions[i].ticks;
        edge_count += role->edges;
    }
    uint128 left = MIN((uint128)weight * kept, graph->junction_ticks);
    double total = (double)(graph->junction_ticks - left);
    if (edge_count && left < graph->junction_ticks) {
        graph->junction_ticks = left;
        struct spread spread = {graph, clock, junctions, g_new0(struct edge, edge_count), 0};
        for (guint i = 0; i < count; i++) {
            junctions[i].ticks *= total / weight;
            list_edges(&spread, &junctions[i]);
        }
        pass_in_order(&spread, count);
        pass_round(&spread, count, total);
        g_free(spread.edges);
    }
    g_free(junctions);
}

static void pass(struct wait_graph *graph, uint64_t clock, uint64_t kept)
{
    if (graph->junctions->len)
        share_out(graph, clock, kept);
    graph->unchanged_from = clock;
}

void junctions_add(struct role *role, uint64_t clock)
{
    struct wait_graph *graph = role->graph;
    if (graph->unchanged_from != clock) { /* there was none, so no pass came before this change */
        graph->unchanged_from = clock;
        graph->stride = 0;
    }
    role->junction = graph->junctions->len;
    g_ptr_array_add(graph->junctions, role);
}

void junctions_remove(const struct role *role)
{
    GPtrArray *junctions = role->graph->junctions;
    g_ptr_array_remove_index_fast(junctions, role->junction);
    if (role->junction < junctions->len)
        ((struct role *)junctions->pdata[role->junction])->junction = role->junction;
}

void junctions_spread(struct wait_graph *graph, uint64_t clock)
{
    pass(graph, clock, 0);
}

void junctions_spread_if_affordable(struct wait_graph *graph, guint changes, uint64_t clock)
{
    /* If the last junctions were to go, what has reached them could be spread no more. */
    bool may_wait = graph->stride && graph->junctions->len > changes;
    if (may_wait && clock < graph->next_spread) {
        graph->is_sampled = true;
        graph->unchanged_from = clock;
        return;
    }
    /* A pass stands for whole strides, or a state that lasts long would count for more than its time. */
    uint64_t kept = may_wait ? (clock - graph->next_spread) % graph->stride : 0, done = graph->work_done;
    pass(graph, clock, kept);
    uint64_t earned = (graph->changes + changes) * WORK_PER_CHANGE;
    bool is_in_debt = graph->work_done > FREE_WORK + earned;
    graph->stride = is_in_debt ? (uint64_t)((uint128)(graph->work_done - done) * clock / earned) : 0;
    graph->next_spread = clock - kept + graph->stride;
}
