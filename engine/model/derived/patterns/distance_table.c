/* The search runs back from the goals in rounds. Where all costs are equal, a round is a layer of a
 * breadth-first search, which is found by scanning the table: the neighbours of states in order lie
 * in a few orderly streams. Otherwise a state is queued again whenever its distance falls. */
#include "model/derived/patterns/distance_table.h"

#include "model/derived/patterns/numbering.h"
#include "model/reverse.h"

enum { BATCH = 128, MATCHING_PER_STEP = 24 /* rough nanoseconds */, POLL_INTERVAL = 1 << 14 };

typedef PZ_ARRAY(uint32_t) number_queue;

typedef struct filling {
    const pz_task *reverse;
    pz_budget *budget;
    uint8_t *entries;
    uint32_t *exact; /* where costs differ: 1 + the distance, or 0 */
    pz_numbering numbering;
    number_queue now, later;
    uint32_t *legal;
    uint64_t work;
} filling;

static uint64_t steps_to_match(const filling *self)
{
    return 1 + self->reverse->action_matcher.work / MATCHING_PER_STEP;
}

static bool make_room(const filling *self, number_queue *queue)
{
    size_t needed = queue->count + self->reverse->max_successors;
    return needed <= queue->capacity ||
           pz_memory_reserve(self->reverse->arena.memory, &queue->items, &queue->capacity, needed,
                             sizeof *queue->items);
}

/* Takes the next entries of a layer from `*next` on, and returns how many. Their neighbours are
 * written in a pass of their own, so that the cache misses overlap. */
static size_t expand_batch(filling *self, size_t *next, uint8_t depth)
{
    uint8_t *const entries = self->entries, *const end = entries + self->numbering.count;
    uint32_t *restrict listed = self->legal;
    size_t taken = 0, count = 0;
    for (uint8_t *entry = entries + *next;
         count < BATCH && taken < BATCH && (entry = memchr(entry, depth, (size_t)(end - entry)));
         taken++) {
        size_t number = (size_t)(entry++ - entries);
        uint64_t state = pz_state_of_number(&self->numbering, number);
        for (size_t last = count + pz_task_legal(self->reverse, &state, listed + count);
             count < last; count++)
            listed[count] =
                (uint32_t)pz_number_after(&self->numbering, listed[count], state, number);
        *next = number + 1;
    }
    for (size_t i = 0; i < count; i++)
        entries[listed[i]] = entries[listed[i]] > depth ? depth + 1 : entries[listed[i]];
    self->work += taken * steps_to_match(self) + count;
    return taken;
}

/* All that lies beyond the last layer that fits in an entry counts as part of it. */
static bool fill_in_layers(filling *self, size_t count)
{
    for (uint8_t depth = 0; depth < PZ_FARTHEST; depth++) {
        size_t next = 0;
        for (size_t batches = 0; expand_batch(self, &next, depth) > 0; batches++)
            if (batches % (POLL_INTERVAL / BATCH) == 0 && !pz_budget_poll(self->budget))
                return false;
        if (next == 0)
            return true;
    }
    for (uint8_t *entry = self->entries; entry < self->entries + count; entry++)
        *entry = *entry < PZ_FARTHEST ? *entry : PZ_FARTHEST;
    return true;
}

/* The entry of a state is 0 while it is queued. */
static size_t relax(filling *self, size_t index)
{
    const pz_task *reverse = self->reverse;
    uint64_t state = pz_state_of_number(&self->numbering, index);
    size_t count = pz_task_legal(reverse, &state, self->legal);
    self->entries[index] = PZ_NO_DISTANCE;
    for (size_t i = 0; i < count; i++) {
        uint64_t cost = reverse->actions[self->legal[i]].cost;
        uint64_t sum =
            self->exact[index] + cost < UINT32_MAX ? self->exact[index] + cost : UINT32_MAX;
        size_t other = pz_number_after(&self->numbering, self->legal[i], state, index);
        if (self->exact[other] != 0 && self->exact[other] <= sum)
            continue;
        self->exact[other] = (uint32_t)sum;
        number_queue *queue = cost == 0 ? &self->now : &self->later;
        if (self->entries[other] != 0)
            queue->items[queue->count++] = (uint32_t)other;
        self->entries[other] = 0;
    }
    return count;
}

static bool fill_by_relaxing(filling *self)
{
    while (self->now.count > 0) {
        for (size_t i = 0; i < self->now.count; i++) {
            if ((i % POLL_INTERVAL == 0 && !pz_budget_poll(self->budget)) ||
                !make_room(self, &self->later) || !make_room(self, &self->now))
                return false;
            self->work += steps_to_match(self) + relax(self, self->now.items[i]);
        }
        number_queue spent = self->now;
        self->now = self->later;
        self->later = (number_queue){ spent.items, 0, spent.capacity };
    }
    return true;
}

static uint64_t round_down(const filling *self, size_t count)
{
    uint32_t farthest = 0;
    for (size_t i = 0; i < count; i++)
        farthest = self->exact[i] > farthest ? self->exact[i] : farthest;
    uint32_t unit = farthest / (PZ_FARTHEST + 1) + 1;
    for (size_t i = 0; i < count; i++)
        self->entries[i] = self->exact[i] ? (uint8_t)((self->exact[i] - 1) / unit) : PZ_NO_DISTANCE;
    return unit;
}

static bool add_goals(filling *self, const pz_task *task)
{
    pz_state_list goals;
    bool added = pz_task_list_goals(task, 4 * self->numbering.count, &goals);
    for (size_t i = 0; added && i < goals.count; i++) {
        size_t number = pz_number_of_state(&self->numbering, goals.states[i]);
        self->entries[number] = 0;
        if (self->exact) {
            self->exact[number] = 1;
            added = PZ_ARRAY_PUSH(task->arena.memory, self->now, (uint32_t)number);
        }
    }
    pz_memory_free(goals.states);
    return added;
}

static bool begin(filling *self, const pz_task *task)
{
    pz_memory *memory = task->arena.memory;
    if (!self->reverse || !pz_numbering_init(&self->numbering, self->reverse, task->variable_count))
        return false;
    size_t count = self->numbering.count;
    if (!(self->entries = pz_memory_alloc(memory, count, 1)) ||
        !(self->legal =
              pz_memory_alloc(memory, BATCH + self->reverse->max_successors, sizeof(uint32_t))) ||
        (task->least_cost != task->greatest_cost &&
         !(self->exact = pz_memory_alloc(memory, count, sizeof(uint32_t)))))
        return false;
    memset(self->entries, PZ_NO_DISTANCE, count);
    return add_goals(self, task);
}

bool pz_goal_distances_compute(pz_goal_distances *distances, const pz_task *task, pz_budget *budget,
                               uint64_t *work)
{
    pz_task *reverse = pz_task_reverse(task);
    filling self = { reverse, budget };
    bool filled = begin(&self, task);
    size_t count = self.numbering.count;
    filled = filled && (self.exact ? fill_by_relaxing(&self) : fill_in_layers(&self, count));
    if (filled)
        *distances =
            (pz_goal_distances){ self.entries, count,
                                 self.exact ? round_down(&self, count) : task->least_cost };
    else
        pz_memory_free(self.entries);
    *work += self.work;
    pz_memory_free(self.exact);
    pz_memory_free(self.legal);
    pz_memory_free(self.now.items);
    pz_memory_free(self.later.items);
    pz_numbering_free(&self.numbering);
    pz_task_free(reverse);
    return filled;
}
