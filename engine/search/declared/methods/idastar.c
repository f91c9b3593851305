/* IDA* on pattern databases, with move pruning. Where costs differ, the threshold may leap past the
 * optimum; the pass then goes on as a branch and bound. It expands the top few states of its stack
 * together, so that their cache misses overlap. */
#include "search/declared/instance.h"

enum { BATCH = 16, SPARE_BYTES = 1 << 18 };

/* In rough nanoseconds. */
enum { CHILD_WORK = 10, EFFECT_WORK = 2, LOOKUP_WORK = 1 };

/* Its indices come first, and then the words of its state. */
typedef struct node {
    pz_cost cost;
    uint32_t parent; /* the start is its own */
    uint32_t step;   /* the action, or the entry of the dispatch, that led here */
    pz_index_quad indices[];
} node;

/* A node comes after its parent in the pool, and those that wait are in order. So all nodes after
 * the last that waits are done with. A node is named by its offset in the pool. */
typedef struct table_search {
    const pz_task *task;
    const pz_databases *databases;
    const pz_dispatch *dispatch;    /* or NULL */
    const pz_move_pruning *pruning; /* where there is no dispatch */
    PZ_ARRAY(char) pool;
    size_t crowded; /* the size of the pool at which to compact it */
    PZ_ARRAY(uint32_t) waiting;
    PZ_ARRAY(uint32_t) entries;  /* of the children of a batch */
    PZ_ARRAY(uint32_t) moved_to; /* by node, while it is compacted */
    uint32_t *legal;             /* that of the instance */
    uint64_t parent_work, child_work;

    bool may_have_goal; /* among the children that were just kept */
    pz_cost threshold, least_cut, leap;
    uint64_t pass_began, last_pass_work;
    pz_cost best; /* of the solution in `solution`, or PZ_EXHAUSTED */
    pz_path solution;
} table_search;

static inline size_t node_size(size_t quads, size_t words)
{
    return sizeof(node) + (quads + (words + 1) / 2) * sizeof(pz_index_quad);
}

static inline node *node_at(char *pool, size_t offset)
{
    return (node *)(void *)(pool + offset);
}

static inline uint64_t *state_of(node *owner, size_t quads)
{
    return (uint64_t *)(owner->indices + quads);
}

/* For `more` nodes from `end` on. */
static bool make_room(table_search *self, size_t end, size_t more, pz_budget *budget)
{
    size_t size = node_size(self->databases->quads, self->task->words), bytes = end + more * size;
    return (bytes <= UINT32_MAX || pz_budget_stop(budget, PZ_STOP_MEMORY)) &&
           PZ_ARRAY_RESERVE(budget, self->pool, bytes) &&
           PZ_ARRAY_RESERVE(budget, self->entries, more) &&
           PZ_ARRAY_RESERVE(budget, self->waiting, self->waiting.count + more + 1);
}

/* A batch seldom dies out altogether, so dead nodes pile up below live ones. This keeps only those
 * that wait, and their ancestors. */
static bool compact(table_search *self, size_t size, pz_budget *budget)
{
    char *pool = self->pool.items;
    uint32_t *waiting = self->waiting.items, end = 0;
    size_t count = waiting[self->waiting.count - 1] / size + 1;
    if (!PZ_ARRAY_RESERVE(budget, self->moved_to, count))
        return false;
    uint32_t *moved_to = memset(self->moved_to.items, 0, count * sizeof *moved_to);
    for (size_t i = 0; i < self->waiting.count; i++)
        for (uint32_t at = waiting[i]; !moved_to[at / size]; at = node_at(pool, at)->parent)
            moved_to[at / size] = true;
    for (size_t i = 0; i < count; i++)
        if (moved_to[i]) {
            node *kept = memmove(pool + (moved_to[i] = end), pool + i * size, size);
            kept->parent = moved_to[kept->parent / size];
            end += (uint32_t)size;
        }
    for (size_t i = 0; i < self->waiting.count; i++)
        waiting[i] = moved_to[waiting[i] / size];
    self->crowded = 4 * (size_t)end + SPARE_BYTES;
    return true;
}

static bool begin_pass(pz_run *run)
{
    table_search *self = run->state;
    const pz_dispatch *dispatch = self->dispatch;
    const uint64_t *start = run->instance->roots.items;
    self->waiting.count = 0;
    if (!make_room(self, 0, 1, run->instance->search->budget))
        return false;
    node *root = node_at(self->pool.items, 0);
    pz_indices indices;
    pz_databases_index(self->databases, start, &indices);
    *root = (node){ .step = (uint32_t)(dispatch ? dispatch->first_start +
                                                      pz_group_member(self->task,
                                                                      &dispatch->hub->group, start)
                                                : self->task->action_count) };
    memcpy(root->indices, indices.quads, self->databases->quads * sizeof *indices.quads);
    pz_state_assign(state_of(root, self->databases->quads), start, self->task->words);
    self->waiting.items[self->waiting.count++] = 0;
    self->crowded = SPARE_BYTES;
    self->least_cut = PZ_EXHAUSTED;
    self->pass_began = run->work;
    return true;
}

static bool keep_solution(pz_run *run, uint32_t goal)
{
    table_search *self = run->state;
    self->best = node_at(self->pool.items, goal)->cost;
    self->threshold = self->best - 1;
    self->solution.length = 0;
    for (uint32_t at = goal; at > 0; at = node_at(self->pool.items, at)->parent) {
        uint32_t step = node_at(self->pool.items, at)->step;
        if (!pz_path_push(&self->solution,
                          self->dispatch ? self->dispatch->entries[step].origin
                                         : self->task->actions[step].origin,
                          run->instance->search->budget))
            return false;
    }
    pz_path_reverse(&self->solution);
    return true;
}

/* These two write the children of a batch that are worth looking up, from `end` on, and return
 * where they end. */

PZ_BY_WORDS size_t expand_by_matching(const table_search *self, const uint32_t *batch, size_t count,
                                      size_t end, size_t quads, size_t words)
{
    const pz_task *task = self->task;
    char *pool = self->pool.items;
    for (const uint32_t *at = batch; at < batch + count; at++) {
        node *parent = node_at(pool, *at);
        const uint64_t *state = state_of(parent, quads);
        const uint64_t *previous = state_of(node_at(pool, parent->parent), quads);
        size_t legal = pz_task_legal_among(
            task, state, pz_followers(self->pruning, task, parent->step), self->legal);
        for (const uint32_t *action = self->legal; action < self->legal + legal; action++) {
            node *child = node_at(pool, end);
            uint64_t *result = state_of(child, quads);
            *child = (node){ parent->cost + task->actions[*action].cost, *at, *action };
            pz_task_apply(task, *action, state, result, words);
            pz_indices_after(&self->databases->changes, *action, state, parent->indices,
                             child->indices, quads);
            end += node_size(quads, words) * (!pz_states_equal(result, previous, words) &
                                              !pz_states_equal(result, state, words));
        }
    }
    return end;
}

/* The probes are listed first, since their number for each parent is too erratic to branch on. */
PZ_BY_WORDS size_t expand_by_dispatch(const table_search *self, const uint32_t *batch, size_t count,
                                      size_t end, size_t quads, size_t words)
{
    const pz_dispatch dispatch = *self->dispatch;
    char *pool = self->pool.items;
    uint16_t probes[BATCH * PZ_MOST_PROBES];
    uint8_t parents[BATCH * PZ_MOST_PROBES];
    size_t probe_count = 0;
    for (size_t i = 0; i < count; i++) {
        const pz_dispatch_entry *entry = &dispatch.entries[node_at(pool, batch[i])->step];
        memcpy(probes + probe_count, &entry->next, sizeof entry->next);
        memset(parents + probe_count, (int)i, PZ_MOST_PROBES);
        probe_count += entry->next_count;
    }
    for (size_t i = 0; i < probe_count; i++) {
        uint32_t at = batch[parents[i]], entry;
        node *parent = node_at(pool, at), *child = node_at(pool, end);
        if (!pz_dispatch_apply(&dispatch, probes[i], state_of(parent, quads),
                               state_of(child, quads), &entry, words))
            continue;
        *child = (node){ parent->cost + dispatch.entries[entry].cost, at, entry };
#pragma GCC unroll 4
        for (size_t quad = 0; quad < quads; quad++)
            child->indices[quad] = parent->indices[quad] + dispatch.changes[entry * quads + quad];
        end += node_size(quads, words);
    }
    return end;
}

/* Looks up some of the views for the top `count` waiting nodes. `tables` is their number. */
PZ_BY_WORDS void look_up(table_search *self, size_t count, size_t first, size_t views,
                         size_t tables)
{
    const uint32_t *listed = self->waiting.items + self->waiting.count - count;
    uint32_t *restrict entries = self->entries.items;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *indices = (const uint32_t *)node_at(self->pool.items, listed[i])->indices;
        entries[i] = pz_databases_look_up(self->databases, indices + first * tables, views, tables);
    }
}

/* Keeps those of the top `count` that may lie on a solution within the threshold, as far as those
 * views tell. Returns how many. */
static size_t sift(table_search *self, size_t count, size_t first, size_t views)
{
    const pz_databases *databases = self->databases;
    size_t tables = databases->plan.count, kept = 0;
    if (tables == 2)
        look_up(self, count, first, views, 2);
    else if (tables == 3)
        look_up(self, count, first, views, 3);
    else if (tables == 4)
        look_up(self, count, first, views, 4);
    else if (tables == 6)
        look_up(self, count, first, views, 6);
    else
        look_up(self, count, first, views, tables);

    char *pool = self->pool.items;
    const uint32_t *entries = self->entries.items;
    uint32_t *listed = self->waiting.items + self->waiting.count - count;
    uint32_t plain_from = databases->has_one_unit ? PZ_NO_DISTANCE : 0, least_entry = UINT32_MAX;
    pz_cost least_cut = self->least_cut, threshold = self->threshold;
    pz_cost unit = databases->tables[0].unit;
    for (size_t i = 0; i < count; i++) {
        const node *child = node_at(pool, listed[kept] = listed[i]);
        pz_cost total = child->cost + entries[i] * unit;
        if (entries[i] >= plain_from) {
            pz_cost left =
                pz_databases_look_up_plainly(databases, (const uint32_t *)child->indices);
            total = left == PZ_DEAD_END ? left : child->cost + left;
        }
        bool fits = total <= threshold;
        total |= -(pz_cost)fits;
        least_cut = total < least_cut ? total : least_cut;
        least_entry = entries[i] < least_entry ? entries[i] : least_entry;
        kept += fits;
    }
    self->may_have_goal = least_entry == 0;
    self->least_cut = least_cut;
    self->waiting.count -= count - kept;
    return kept;
}

/* Where most children are cut, the first view does most of that, and spares the other lookups. */
static size_t sift_in_stages(table_search *self, size_t count)
{
    size_t views = self->databases->view_count;
    return self->dispatch || views == 1 ? sift(self, count, 0, views)
                                        : sift(self, sift(self, count, 0, 1), 1, views - 1);
}

static bool look_for_goals(pz_run *run, size_t count)
{
    table_search *self = run->state;
    for (size_t i = self->waiting.count - count; i < self->waiting.count; i++) {
        node *child = node_at(self->pool.items, self->waiting.items[i]);
        if (child->cost < self->best &&
            pz_task_is_goal(self->task, state_of(child, self->databases->quads)) &&
            !keep_solution(run, self->waiting.items[i]))
            return false;
    }
    return true;
}

PZ_BY_WORDS bool continue_pass(pz_run *run, uint64_t limit, size_t quads, size_t words)
{
    table_search *self = run->state;
    pz_instance *instance = run->instance;
    while (self->waiting.count > 0 && run->work < limit && self->best > run->bound) {
        size_t count = self->waiting.count < BATCH ? self->waiting.count : BATCH;
        size_t size = node_size(quads, words);
        if (self->waiting.items[self->waiting.count - 1] > self->crowded &&
            !compact(self, size, instance->search->budget))
            return false;
        size_t first = self->waiting.items[self->waiting.count - 1] + size;
        size_t most = self->dispatch ? PZ_MOST_PROBES : self->task->max_successors;
        if (!make_room(self, first, count * most, instance->search->budget))
            return false;
        const uint32_t *batch = self->waiting.items + (self->waiting.count -= count);
        size_t end = self->dispatch ? expand_by_dispatch(self, batch, count, first, quads, words)
                                    : expand_by_matching(self, batch, count, first, quads, words);
        size_t children = (end - first) / size;
        run->work += count * self->parent_work + children * self->child_work;
        for (size_t i = 0; i < children; i++)
            self->waiting.items[self->waiting.count + i] = (uint32_t)(first + i * size);
        self->waiting.count += children;
        size_t kept = sift_in_stages(self, children);
        instance->savings[PZ_SAVED_BY_PATTERNS] += children - kept;
        if ((self->may_have_goal && !look_for_goals(run, kept)) ||
            !pz_instance_spend(instance, count, children))
            return false;
    }
    return true;
}

/* Where costs differ, the threshold leaps further until each pass takes twice as long as the last.
 */
static void raise_threshold(pz_run *run)
{
    table_search *self = run->state;
    const pz_task *task = self->task;
    uint64_t work = run->work - self->pass_began;
    if (task->least_cost != task->greatest_cost)
        self->leap = work < 3 * self->last_pass_work && self->leap < UINT32_MAX
                         ? 2 * self->leap + task->least_cost / 8 + 1
                         : self->leap / 2;
    self->last_pass_work = work;
    run->bound = self->least_cut;
    self->threshold = self->least_cut + self->leap;
}

static bool adopt_databases(pz_run *run, const pz_databases *databases)
{
    table_search *self = run->state;
    self->databases = databases;
    self->dispatch = databases->dispatch.hub ? &databases->dispatch : NULL;
    self->child_work = CHILD_WORK + LOOKUP_WORK * databases->plan.count * databases->view_count;
    self->parent_work = self->dispatch ? 0 : self->task->action_matcher.work;
    if (!self->dispatch) {
        size_t effects = 0;
        for (size_t i = 0; i < self->task->action_count; i++)
            effects += self->task->actions[i].effect_count;
        self->child_work += EFFECT_WORK * effects / (self->task->action_count + 1);
        self->pruning = pz_derivation_move_pruning(run->instance->shared->derivation);
    }
    return begin_pass(run);
}

static pz_run_status conclude(pz_run *run)
{
    table_search *self = run->state;
    pz_path *path = &run->instance->search->result->path, unused = *path;
    *path = self->solution;
    self->solution = unused;
    run->bound = self->best;
    return PZ_FOUND;
}

static pz_run_status advance(pz_run *run, uint64_t limit)
{
    table_search *self = run->state;
    size_t words = self->task->words;
    const pz_databases *databases = pz_instance_databases(run->instance);
    if (databases != self->databases && !adopt_databases(run, databases))
        return PZ_STOPPED;
    while (run->work < limit) {
        if (!(databases->quads == PZ_QUADS
                  ? PZ_WITH_WORDS(words, continue_pass, run, limit, PZ_QUADS)
                  : PZ_WITH_WORDS(words, continue_pass, run, limit, PZ_QUADS / 2)))
            return PZ_STOPPED;
        if (self->best <= run->bound || (self->best != PZ_EXHAUSTED && self->waiting.count == 0))
            return conclude(run);
        if (self->waiting.count > 0)
            break;
        if (self->least_cut == PZ_EXHAUSTED)
            return PZ_REFUTED;
        raise_threshold(run);
        if (!begin_pass(run))
            return PZ_STOPPED;
    }
    return PZ_UNFINISHED;
}

static bool begin(pz_run *run)
{
    table_search *self = run->state;
    self->task = run->instance->task;
    self->best = PZ_EXHAUSTED;
    self->legal = run->instance->legal;
    return adopt_databases(run, pz_instance_databases(run->instance));
}

static void end(pz_run *run)
{
    table_search *self = run->state;
    pz_memory_free(self->pool.items);
    pz_memory_free(self->waiting.items);
    pz_memory_free(self->entries.items);
    pz_memory_free(self->moved_to.items);
    pz_path_free(&self->solution);
}

static bool is_ready(pz_instance *instance)
{
    return instance->task->least_cost > 0 && !pz_instance_is_composed(instance) &&
           pz_instance_databases(instance);
}

const pz_task_method pz_idastar_method = {
    .strategy = "idastar",
    .why = "pattern databases that were derived from the declared rules pay",
    .state_size = sizeof(table_search),
    .is_ready = is_ready,
    .grant = pz_instance_grant_databases,
    .begin = begin,
    .advance = advance,
    .end = end,
};
