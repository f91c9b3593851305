/* A breadth-first search back over the entries of a table, each with a set of the hub's values.
 * Moves of the hub alone are free, and spread a set without leaving the entry. So knowing where the
 * blank of a sliding puzzle can get to takes little more time than ignoring it.
 *
 * Of an action's conditions, only those are kept that such a puzzle needs. That can only lower a
 * distance. */
#include "model/derived/patterns/distance_table.h"

#include "model/derived/patterns/numbering.h"
#include "model/derived/patterns/projection.h"
#include "model/derived/walkers.h"
#include "model/reverse.h"

#include <puzzle/bits.h>

enum { BATCH = 32, POLL_INTERVAL = 128, WORK_PER_ENTRY = 8, SET_BYTES = PZ_MOST_HUB_VALUES / 8 };

typedef uint32_t hub_set;

typedef struct hub_sets {
    hub_set seen;
    hub_set arriving[2]; /* in even and in odd layers */
} hub_sets;

/* A move of one other variable, taken back. */
typedef struct paid_step {
    uint32_t change; /* to the number of the entry */
    hub_set from, to;
} paid_step;

typedef struct arrival {
    uint32_t number;
    hub_set values;
} arrival;

typedef struct hub_search {
    const pz_task *task;
    uint32_t hub;
    pz_numbering numbering;

    hub_set before_free[SET_BYTES][256]; /* where a free move to any value in a byte may start */
    hub_set *unblocked;                  /* by fact: where one may start while that holds */
    paid_step *steps;                    /* `width` for each fact that they end in, or zeros */
    size_t width;

    hub_sets *sets;
    uint64_t *pending[2]; /* a bit for each entry with something arriving */
    arrival *arrivals;    /* from a batch of entries */
    uint8_t *entries;
    uint64_t work;
} hub_search;

static hub_set only(uint32_t value)
{
    return (hub_set)1 << value;
}

/* NULL for a move of the hub alone. */
static const pz_action_effect *paid_effect(const hub_search *self, const pz_action *action)
{
    PZ_FOR_EFFECTS (effect, action)
        if (effect->variable != self->hub)
            return effect;
    return NULL;
}

static void add_free_move(hub_search *self, const pz_action *action, uint32_t before,
                          uint32_t after)
{
    const pz_task *task = self->task;
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++)
        self->before_free[after / 8][byte] |= byte >> after % 8 & 1 ? only(before) : 0;
    for (uint32_t fact = 0; fact < task->first_fact[self->hub]; fact++)
        if (pz_action_allows(action, task->variable_of[fact], pz_fact_value(task, fact)))
            self->unblocked[fact] |= only(before);
}

static bool list_moves(hub_search *self, pz_arena *scratch)
{
    const pz_task *task = self->task;
    const pz_action *const end = task->actions + task->action_count;
    uint32_t *counts = pz_arena_alloc(scratch, task->fact_count, sizeof *counts);
    if (!counts)
        return false;
    for (const pz_action *action = task->actions; action < end; action++) {
        const pz_action_effect *paid = paid_effect(self, action);
        size_t count = paid ? ++counts[pz_fact(task, paid->variable, paid->value)] : 0;
        self->width = count > self->width ? count : self->width;
    }
    PZ_ARENA_NEW(scratch, self->steps, task->fact_count * self->width);
    PZ_ARENA_NEW(scratch, self->unblocked, task->fact_count);
    for (const pz_action *action = task->actions; !scratch->failed && action < end; action++) {
        const pz_action_effect *paid = paid_effect(self, action);
        uint32_t before = pz_action_requires(action, self->hub);
        uint32_t after = pz_place_after(action, self->hub);
        if (!paid) {
            add_free_move(self, action, before, after);
            continue;
        }
        uint32_t fact = pz_fact(task, paid->variable, paid->value);
        size_t change = pz_number_after(&self->numbering, (size_t)(action - task->actions), 0, 0);
        self->steps[fact * self->width + --counts[fact]] =
            (paid_step){ -(uint32_t)change, only(after), only(before) };
    }
    return !scratch->failed;
}

static hub_set spread(const hub_search *self, hub_set values, hub_set unblocked)
{
    for (hub_set known = 0; known != values;) {
        hub_set near = 0;
        known = values;
#pragma GCC unroll 4
        for (size_t byte = 0; byte < SET_BYTES; byte++)
            near |= self->before_free[byte][known >> 8 * byte & UINT8_MAX];
        values |= near & unblocked;
    }
    return values;
}

static void arrive(const hub_search *self, const arrival *end, unsigned layer)
{
    hub_sets *restrict sets = self->sets;
    uint64_t *restrict pending = self->pending[layer % 2];
    for (const arrival *each = self->arrivals; each < end; each++) {
        hub_set values = each->values & ~sets[each->number].seen;
        sets[each->number].arriving[layer % 2] |= values;
        pending[each->number / 64] |= (uint64_t)(values != 0) << each->number % 64;
    }
}

/* Adds the entry's paid moves at `end`, and returns the new end. */
static arrival *expand(hub_search *self, uint32_t number, unsigned layer, arrival *restrict end)
{
    const pz_task *task = self->task;
    hub_sets *sets = &self->sets[number];
    hub_set values = sets->arriving[layer % 2] & ~sets->seen, unblocked = ~sets->seen;
    if (!values)
        return end;
    if (!sets->seen)
        self->entries[number] = layer < PZ_FARTHEST ? (uint8_t)layer : PZ_FARTHEST;
    uint32_t facts[PZ_MOST_FACTORS];
    for (uint32_t variable = 0, rest = number; variable < self->hub; variable++) {
        facts[variable] = pz_fact(task, variable, rest % task->sizes[variable]);
        rest /= task->sizes[variable];
        unblocked &= self->unblocked[facts[variable]];
    }
    sets->seen |= values = spread(self, values, unblocked);
    for (size_t variable = 0, width = self->width; variable < self->hub; variable++) {
        const paid_step *step = self->steps + facts[variable] * width;
        for (const paid_step *last = step + width; step < last; step++) {
            *end = (arrival){ number + step->change, step->to };
            end += (values & step->from) != 0;
        }
    }
    self->work += WORK_PER_ENTRY;
    return end;
}

/* Entries are taken in batches, so that their cache misses overlap. Returns how many. */
static size_t expand_batch(hub_search *self, size_t *next, unsigned layer)
{
    const uint64_t *pending = self->pending[layer % 2];
    uint32_t numbers[BATCH];
    size_t count = 0, words = pz_words_for(self->numbering.count);
    for (; count < BATCH && (*next = pz_bit_next(pending, words, *next)) != SIZE_MAX; ++*next)
        __builtin_prefetch(&self->sets[numbers[count++] = (uint32_t)*next]);
    arrival *end = self->arrivals;
    for (size_t i = 0; i < count; i++)
        end = expand(self, numbers[i], layer, end);
    arrive(self, end, layer + 1);
    return count;
}

static bool fill(hub_search *self, pz_budget *budget)
{
    size_t batches = 0, visited = 1, words = pz_words_for(self->numbering.count);
    for (unsigned layer = 0; visited > 0; layer++) {
        visited = 0;
        for (size_t next = 0; next != SIZE_MAX; visited += expand_batch(self, &next, layer))
            if (batches++ % POLL_INTERVAL == 0 && !pz_budget_poll(budget))
                return false;
        memset(self->pending[layer % 2], 0, words * sizeof(uint64_t));
    }
    return true;
}

static bool add_goals(hub_search *self)
{
    pz_state_list goals;
    bool listed = pz_task_list_goals(self->task, 4 * self->numbering.count, &goals);
    for (const uint64_t *goal = goals.states; listed && goal < goals.states + goals.count; goal++) {
        *self->arrivals = (arrival){ (uint32_t)pz_number_of_state(&self->numbering, *goal),
                                     only(pz_state_get(self->task, goal, self->hub)) };
        arrive(self, self->arrivals + 1, 0);
    }
    pz_memory_free(goals.states);
    return listed;
}

static bool begin(hub_search *self, pz_arena *scratch)
{
    if (!pz_numbering_init(&self->numbering, self->task, self->hub) || !list_moves(self, scratch))
        return false;
    size_t count = self->numbering.count;
    PZ_ARENA_NEW(scratch, self->arrivals, BATCH * self->width * self->hub + 1);
    PZ_ARENA_NEW(scratch, self->sets, count);
    PZ_ARENA_NEW(scratch, self->pending[0], pz_words_for(count));
    PZ_ARENA_NEW(scratch, self->pending[1], pz_words_for(count));
    if (scratch->failed || !(self->entries = pz_memory_alloc(scratch->memory, count, 1)))
        return false;
    memset(self->entries, PZ_NO_DISTANCE, count);
    memset(self->sets, 0, count * sizeof *self->sets); /* reading first would split huge pages */
    return add_goals(self);
}

bool pz_goal_distances_compute_past_hub(pz_goal_distances *distances, const pz_task *task,
                                        pz_budget *budget, uint64_t *work)
{
    pz_arena scratch = { .memory = task->arena.memory };
    hub_search self = { task, (uint32_t)task->variable_count - 1 };
    bool filled = begin(&self, &scratch) && fill(&self, budget);
    if (filled)
        *distances = (pz_goal_distances){ self.entries, self.numbering.count, task->greatest_cost };
    else
        pz_memory_free(self.entries);
    *work += self.work;
    pz_numbering_free(&self.numbering);
    pz_arena_free(&scratch);
    return filled;
}
