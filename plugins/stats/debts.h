/* A stall that is passed on late still belongs to its cause. So each tick for which a role waits, with nobody
 * waiting on it, is a debt that those who wait on it later draw on first. docs/verdicts.md has the rules. */
#ifndef STATS_DEBTS_H
#define STATS_DEBTS_H

#include "stats/wait_graph.h"

/* Notes whether the entity has been empty. Call it at each end of a wait that begins or ends. */
void debt_look_at(struct waiter *waiter, uint64_t clock);
/* What the role's waiting since its last change was due to, in ticks. The graph is as it was before `clock`.
 */
void debt_explain(struct wait_graph *graph, struct role *role, unsigned kind, uint64_t clock,
                  struct causes *causes);
/* Its waits are about to change. It is charged up to now. */
void debt_change(struct waits *waits, struct role *role, unsigned kind, struct causes *spell);
/* A wait on it begins or ends. */
void debt_follow(struct waits *waits, struct role *role, unsigned kind, bool begins);

#endif
