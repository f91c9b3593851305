#include "model/derived/rewriting/excursion.h"

enum { QUEUED = 1, VISITED = 2 };

bool pz_excursion_init(pz_excursion *excursion, const pz_walks *walks)
{
    size_t places = walks->place_count;
    *excursion = (pz_excursion){ .walks = walks, .arena.memory = walks->from->arena.memory };
    PZ_ARENA_NEW(&excursion->arena, excursion->costs, places);
    PZ_ARENA_NEW(&excursion->arena, excursion->previous, places);
    PZ_ARENA_NEW(&excursion->arena, excursion->taken, places);
    PZ_ARENA_NEW(&excursion->arena, excursion->queue, places);
    PZ_ARENA_NEW(&excursion->arena, excursion->marks, places);
    PZ_ARENA_NEW(&excursion->arena, excursion->legal, walks->from->max_successors);
    return !excursion->arena.failed;
}

void pz_excursion_free(pz_excursion *excursion)
{
    pz_memory_free(excursion->legs.items);
    pz_arena_free(&excursion->arena);
}

/* The place after a legal action, or PZ_NONE if it changes more than the place. */
static uint32_t step_to(const pz_task *task, uint32_t walker, uint32_t action,
                        const uint64_t *state)
{
    PZ_FOR_EFFECTS (effect, &task->actions[action])
        if (effect->variable != walker &&
            pz_state_get(task, state, effect->variable) != effect->value)
            return PZ_NONE;
    return pz_place_after(&task->actions[action], walker);
}

/* Relaxes the steps from each place in turn until no cost falls. The legs get no costs yet. */
static bool find_walks(pz_excursion *self, uint32_t walker, uint64_t *state)
{
    const pz_walks *walks = self->walks;
    const pz_task *task = walks->from;
    size_t places = task->sizes[walker];
    uint32_t origin = self->queue[0] = pz_state_get(task, state, walker);
    memset(self->costs, 0xff, places * sizeof *self->costs);
    memset(self->marks, 0, places * sizeof *self->marks);
    self->costs[origin] = 0;
    self->previous[origin] = PZ_NONE;
    bool listed = true;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        uint32_t place = self->queue[head % places];
        bool first_visit = !(self->marks[place] & VISITED);
        self->marks[place] = VISITED;
        if (first_visit && walks->stop_at[pz_fact(task, walker, place)] != PZ_NONE)
            listed &= PZ_ARRAY_PUSH(self->arena.memory, self->legs,
                                    (pz_leg){ 0, walker, place, PZ_NONE });
        pz_state_put(task, state, walker, place);
        for (size_t i = 0, count = pz_task_legal(task, state, self->legal); i < count; i++) {
            uint32_t action = self->legal[i];
            if (pz_action_requires(&task->actions[action], walker) == PZ_NONE)
                continue;
            uint32_t to = step_to(task, walker, action, state);
            uint64_t cost = self->costs[place] + task->actions[action].cost;
            if (to == PZ_NONE && first_visit)
                listed &= PZ_ARRAY_PUSH(self->arena.memory, self->legs,
                                        (pz_leg){ 0, walker, place, action });
            if (to == PZ_NONE || cost >= self->costs[to])
                continue;
            self->costs[to] = cost;
            self->previous[to] = place;
            self->taken[to] = action;
            if (!(self->marks[to] & QUEUED))
                self->queue[tail++ % places] = to;
            self->marks[to] |= QUEUED;
        }
    }
    return listed;
}

bool pz_excursion_survey(pz_excursion *excursion, uint32_t walker, const uint64_t *state)
{
    const pz_task *task = excursion->walks->from;
    uint64_t moving[PZ_MAX_STATE_WORDS];
    pz_state_assign(moving, state, task->words);
    excursion->legs.count = 0;
    if (!find_walks(excursion, walker, moving))
        return false;
    for (size_t i = 0; i < excursion->legs.count; i++) {
        pz_leg *leg = &excursion->legs.items[i];
        leg->cost = excursion->costs[leg->place] +
                    (leg->event == PZ_NONE ? 0 : task->actions[leg->event].cost);
    }
    return true;
}

void pz_leg_follow(const pz_walks *walks, const pz_leg *leg, const uint64_t *state, uint64_t *after,
                   uint64_t *composed)
{
    const pz_task *task = walks->from;
    uint64_t arrived[PZ_MAX_STATE_WORDS];
    pz_state_assign(arrived, state, task->words);
    pz_state_put(task, arrived, leg->walker, leg->place);
    if (leg->event == PZ_NONE)
        pz_state_assign(after, arrived, task->words);
    else
        pz_task_apply(task, leg->event, arrived, after, task->words);
    pz_walks_translate(walks, after, composed);
}
