#include "search/maximise/branch_and_bound.h"

#include "search/maximise/pareto_set.h"

#include <inttypes.h>
#include <stdlib.h>

#define NO_PARENT UINT32_MAX

typedef struct search_stage {
    uint64_t number;
    pz_pareto_set states;
} search_stage;

typedef struct ranked_entry {
    double estimate;
    size_t index;
} ranked_entry;

struct pz_branch_and_bound {
    const pz_objective *objective;
    pz_budget *budget;
    size_t width;
    pz_successors successors;

    search_stage *stages; /* the current one is the last */
    size_t stage_count, stage_capacity;
    pz_last_move *trail; /* of each state that was expanded */
    size_t trail_length, trail_capacity;

    /* The wave is the current stage's entries from `wave_start` up to those that are not frozen. */
    size_t wave_start, wave_done, wave_expanded;
    ranked_entry *ranking; /* the wave's order, if it is too wide */
    size_t ranking_capacity;
    bool is_ranked;

    pz_score left_out; /* the highest bound of a state that did not fit the width */
    uint64_t work;
};

static search_stage *current_stage(const pz_branch_and_bound *search)
{
    return &search->stages[search->stage_count - 1];
}

static pz_pareto_set *find_stage(pz_branch_and_bound *search, uint64_t number)
{
    size_t low = 0, high = search->stage_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search->stages[middle].number == number)
            return &search->stages[middle].states;
        if (search->stages[middle].number > number)
            low = middle + 1;
        else
            high = middle;
    }
    if (!pz_budget_reserve(search->budget, &search->stages, &search->stage_capacity,
                           search->stage_count + 1, sizeof *search->stages))
        return NULL;
    search_stage *stage = &search->stages[low];
    memmove(stage + 1, stage, (search->stage_count++ - low) * sizeof *stage);
    *stage = (search_stage){ number, pz_pareto_set_empty(search->objective) };
    return &stage->states;
}

static bool add_state(pz_branch_and_bound *search, const void *state, pz_last_move arrival,
                      pz_score bound)
{
    const pz_space *space = &search->objective->space;
    const pz_scoring *scoring = &search->objective->scoring;
    uint64_t number = scoring->stage ? scoring->stage(space->level, state) : 0;
    if (search->stage_count && number < current_stage(search)->number)
        return pz_error_set(space->query.error, PZ_ERROR_PLUGIN,
                            "plugin %s: a move lowers the stage from %" PRIu64 " to %" PRIu64,
                            space->query.puzzle->setup->game->name, current_stage(search)->number,
                            number);
    pz_pareto_set *states = find_stage(search, number);
    if (!states || !pz_pareto_set_add(states, state, arrival, bound))
        return false;
    search->work += states->comparisons / 4;
    states->comparisons %= 4;
    return true;
}

pz_branch_and_bound *pz_branch_and_bound_new(const pz_objective *objective, size_t width)
{
    pz_budget *budget = objective->space.query.budget;
    pz_branch_and_bound *search = pz_budget_alloc(budget, 1, sizeof *search);
    if (!search)
        return NULL;
    *search = (pz_branch_and_bound){ objective, budget, width, .left_out = PZ_NO_SCORE };
    const void *start = objective->space.start;
    if (pz_successors_init(&search->successors, &objective->space, 1) &&
        add_state(search, start, (pz_last_move){ NO_PARENT },
                  pz_objective_bound(objective, start, search->successors.scratch)))
        return search;
    pz_branch_and_bound_free(search);
    return NULL;
}

void pz_branch_and_bound_free(pz_branch_and_bound *search)
{
    if (!search)
        return;
    for (size_t i = 0; i < search->stage_count; i++)
        pz_pareto_set_free(&search->stages[i].states);
    pz_successors_free(&search->successors);
    pz_memory_free(search->stages);
    pz_memory_free(search->trail);
    pz_memory_free(search->ranking);
    pz_memory_free(search);
}

static bool reach_goal(pz_branch_and_bound *search, const void *goal, pz_last_move arrival,
                       pz_score bound, pz_candidate *best)
{
    const pz_query query = search->objective->space.query;
    pz_score score = pz_objective_score(search->objective, goal);
    if (score > bound || score == PZ_NO_SCORE || score == PZ_UNBOUNDED)
        return pz_error_set(query.error, PZ_ERROR_PLUGIN,
                            "plugin %s: a goal scores %" PRId64 ", which is %s",
                            query.puzzle->setup->game->name, score,
                            score > bound ? "above an upper bound on the way to it" : "no score");
    if (score <= best->score)
        return true;
    pz_path path = { 0 };
    for (; arrival.parent != NO_PARENT; arrival = search->trail[arrival.parent])
        if (!pz_path_push(&path, arrival.move, search->budget)) {
            pz_path_free(&path);
            return false;
        }
    pz_path_reverse(&path);
    pz_path_free(&best->path);
    *best = (pz_candidate){ score, path };
    return true;
}

static bool expand(pz_branch_and_bound *search, const pz_pareto_entry *entry, pz_candidate *best,
                   pz_statistics *statistics)
{
    const pz_space *space = &search->objective->space;
    pz_successors *successors = &search->successors;
    if (search->trail_length == NO_PARENT)
        return pz_budget_stop(search->budget, PZ_STOP_MEMORY);
    if (!pz_budget_reserve(search->budget, &search->trail, &search->trail_capacity,
                           search->trail_length + 1, sizeof *search->trail))
        return false;
    uint32_t parent = (uint32_t)search->trail_length++;
    search->trail[parent] = entry->arrival;
    pz_score bound = entry->bound;

    size_t count = pz_space_expand(space, entry->state, successors);
    statistics->expanded++;
    statistics->generated += count;
    search->work += (count + 4) * (2 + space->shape.state_size / 64);
    /* A stopped budget may mean that the game has left moves out. */
    if (!pz_steps_check(space, successors->steps, count) || search->budget->stop != PZ_STOP_NONE)
        return false;
    for (size_t i = 0; i < count; i++) {
        const void *state = pz_successor_state(successors, i);
        pz_last_move arrival = { parent, successors->steps[i].move };
        if (pz_objective_is_goal(search->objective, state)
                ? !reach_goal(search, state, arrival, bound, best)
                : !add_state(search, state, arrival, bound))
            return false;
    }
    return true;
}

static int compare_ranks(const void *left, const void *right)
{
    const ranked_entry *a = left, *b = right;
    return a->estimate != b->estimate ? (a->estimate < b->estimate) - (a->estimate > b->estimate)
                                      : (a->index > b->index) - (a->index < b->index);
}

static bool rank_wave(pz_branch_and_bound *search, const pz_pareto_set *states, size_t size)
{
    if (!pz_budget_reserve(search->budget, &search->ranking, &search->ranking_capacity, size,
                           sizeof *search->ranking))
        return false;
    for (size_t i = 0; i < size; i++) {
        size_t index = search->wave_start + i;
        const void *state = pz_pareto_set_entry(states, index)->state;
        search->ranking[i] = (ranked_entry){
            pz_objective_estimate(search->objective, state, search->successors.scratch), index
        };
        if (i % 1024 == 0 && !pz_budget_poll(search->budget))
            return false;
    }
    qsort(search->ranking, size, sizeof *search->ranking, compare_ranks);
    search->work += size * (4 + search->objective->space.shape.state_size / 32);
    return search->is_ranked = true;
}

static bool start_wave(pz_branch_and_bound *search)
{
    pz_pareto_set *states = &current_stage(search)->states;
    search->wave_start = states->frozen;
    search->wave_done = search->wave_expanded = 0;
    search->is_ranked = false;
    if (states->frozen == states->count) {
        pz_pareto_set_free(states);
        search->stage_count--;
        search->wave_start = 0;
        return true;
    }
    states->frozen = states->count;
    size_t size = states->count - search->wave_start;
    return size <= search->width || rank_wave(search, states, size);
}

static pz_pareto_entry *wave_entry(const pz_branch_and_bound *search, size_t position)
{
    size_t index =
        search->is_ranked ? search->ranking[position].index : search->wave_start + position;
    return pz_pareto_set_entry(&current_stage(search)->states, index);
}

/* A state carries its parent's bound until its turn comes, as most are dominated before then. */
static bool take_next(pz_branch_and_bound *search, pz_meter *meter, pz_candidate *best,
                      pz_statistics *statistics)
{
    pz_pareto_entry *entry = wave_entry(search, search->wave_done);
    if (entry->dominated || entry->bound <= best->score)
        return true;
    if (search->wave_expanded == search->width) {
        search->left_out = entry->bound > search->left_out ? entry->bound : search->left_out;
        return true;
    }
    if (!pz_meter_spend(meter, 1))
        return false;
    pz_score bound =
        pz_objective_bound(search->objective, entry->state, search->successors.scratch);
    search->work += 4 + search->objective->space.shape.state_size / 8;
    entry->bound = bound < entry->bound ? bound : entry->bound;
    if (entry->bound <= best->score)
        return true;
    search->wave_expanded++;
    return expand(search, entry, best, statistics);
}

static void count_stored(const pz_branch_and_bound *search, pz_statistics *statistics)
{
    uint64_t stored = 0;
    for (size_t i = 0; i < search->stage_count; i++)
        stored += search->stages[i].states.count;
    statistics->stored = stored > statistics->stored ? stored : statistics->stored;
}

bool pz_branch_and_bound_run(pz_branch_and_bound *search, uint64_t work, pz_candidate *best,
                             pz_statistics *statistics)
{
    pz_meter meter = pz_meter_start(search->budget);
    bool going = true;
    for (search->work = 0; going && search->work < work && search->stage_count > 0;) {
        if (search->wave_start + search->wave_done == current_stage(search)->states.frozen) {
            count_stored(search, statistics);
            going = start_wave(search);
        } else {
            going = take_next(search, &meter, best, statistics);
            search->wave_done += going;
        }
    }
    pz_meter_finish(&meter);
    count_stored(search, statistics);
    return going;
}

bool pz_branch_and_bound_is_done(const pz_branch_and_bound *search)
{
    return search->stage_count == 0;
}

pz_score pz_branch_and_bound_limit(const pz_branch_and_bound *search)
{
    pz_score limit = search->left_out;
    for (size_t i = 0; i < search->stage_count; i++) {
        const pz_pareto_set *states = &search->stages[i].states;
        bool is_current = i + 1 == search->stage_count;
        size_t first = is_current ? search->wave_start : 0;
        for (size_t at = first + (is_current ? search->wave_done : 0); at < states->count; at++) {
            const pz_pareto_entry *entry = is_current && at < states->frozen
                                               ? wave_entry(search, at - first)
                                               : pz_pareto_set_entry(states, at);
            if (!entry->dominated && entry->bound > limit)
                limit = entry->bound;
        }
    }
    return limit;
}
