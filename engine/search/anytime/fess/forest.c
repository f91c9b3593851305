#include "search/anytime/fess/forest.h"

pz_forest pz_forest_empty(const pz_space *space)
{
    return (pz_forest){ .states = pz_store_hashed(space->query, space->shape.state_size) };
}

void pz_forest_free(pz_forest *forest)
{
    pz_store_free(&forest->states);
    pz_memory_free(forest->links);
}

bool pz_forest_link_state(pz_forest *forest, const void *state, pz_forest_link link, pz_id *id,
                          pz_budget *budget)
{
    if (!pz_budget_reserve(budget, &forest->links, &forest->capacity, forest->states.count + 1,
                           sizeof *forest->links) ||
        !pz_store_add(&forest->states, state, 1, id))
        return false;
    forest->links[*id] = link;
    return true;
}

size_t pz_forest_depth(const pz_forest *forest, pz_id id)
{
    size_t depth = 0;
    while ((id = forest->links[id].parent) != PZ_NO_ID)
        depth++;
    return depth;
}

static bool climb(const pz_forest *forest, pz_id id, pz_path *path, pz_budget *budget)
{
    for (; id != PZ_NO_ID && forest->links[id].parent != PZ_NO_ID; id = forest->links[id].parent)
        if (!pz_path_push(path, forest->links[id].move, budget))
            return false;
    return true;
}

bool pz_forest_trace(const pz_forest *forest, const pz_meeting *meeting, pz_path *path,
                     pz_budget *budget)
{
    if (!climb(forest, meeting->ends[PZ_START_SIDE], path, budget))
        return false;
    pz_path_reverse(path);
    return pz_path_push(path, meeting->move, budget) &&
           climb(forest, meeting->ends[PZ_GOAL_SIDE], path, budget);
}
