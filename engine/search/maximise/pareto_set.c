#include "search/maximise/pareto_set.h"

#include "search/closed/state.h"

#include <puzzle/random.h>

enum { FIRST_SLOTS = 16 };

/* Two groups with the same tag share a list. That costs comparisons, but is never wrong. */
typedef struct pz_pareto_group {
    uint32_t tag;
    uint32_t first; /* an index plus one; 0 in an empty slot */
} pz_pareto_group;

pz_pareto_set pz_pareto_set_empty(const pz_objective *objective)
{
    size_t padded = (objective->space.shape.state_size + 7) / 8 * 8;
    return (pz_pareto_set){ .objective = objective,
                            .entry_size = sizeof(pz_pareto_entry) + padded };
}

void pz_pareto_set_free(pz_pareto_set *set)
{
    pz_memory_free(set->entries);
    pz_memory_free(set->groups);
}

static pz_pareto_group *find_group(pz_pareto_group *groups, size_t slots, uint32_t tag)
{
    size_t slot = tag & (slots - 1);
    while (groups[slot].first && groups[slot].tag != tag)
        slot = (slot + 1) & (slots - 1);
    return &groups[slot];
}

static bool make_room(pz_pareto_set *set)
{
    pz_budget *budget = set->objective->space.query.budget;
    if (set->count == UINT32_MAX / 2)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (set->count == set->capacity &&
        !pz_budget_reserve(budget, &set->entries, &set->capacity, set->count + 1, set->entry_size))
        return false;
    if (2 * set->group_count < set->group_slots)
        return true;

    size_t slots = set->group_slots ? 2 * set->group_slots : FIRST_SLOTS;
    pz_pareto_group *groups = pz_budget_alloc(budget, slots, sizeof *groups);
    if (!groups)
        return false;
    for (size_t i = 0; i < set->group_slots; i++)
        if (set->groups[i].first)
            *find_group(groups, slots, set->groups[i].tag) = set->groups[i];
    pz_memory_free(set->groups);
    set->groups = groups;
    set->group_slots = slots;
    return true;
}

/* A state that dominates one newcomer is likely to dominate the next, so it moves to the front. */
static bool is_dominated(pz_pareto_set *set, pz_pareto_group *group, const void *state)
{
    for (uint32_t *link = &group->first; *link;) {
        uint32_t number = *link;
        pz_pareto_entry *entry = pz_pareto_set_entry(set, number - 1);
        set->comparisons++;
        if (pz_objective_dominates(set->objective, entry->state, state)) {
            *link = entry->next;
            entry->next = group->first;
            group->first = number;
            return true;
        }
        link = &entry->next;
    }
    return false;
}

/* Returns the index of one that may be overwritten, or else the count. */
static size_t remove_dominated(pz_pareto_set *set, pz_pareto_group *group, const void *state)
{
    size_t vacant = set->count;
    for (uint32_t *link = &group->first; *link;) {
        size_t index = *link - 1;
        pz_pareto_entry *entry = pz_pareto_set_entry(set, index);
        entry->dominated = pz_objective_dominates(set->objective, state, entry->state);
        if (!entry->dominated) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        vacant = index >= set->frozen ? index : vacant;
    }
    return vacant;
}

bool pz_pareto_set_add(pz_pareto_set *set, const void *state, pz_last_move arrival, pz_score bound)
{
    const pz_space *space = &set->objective->space;
    const pz_scoring *scoring = &set->objective->scoring;
    if (!make_room(set))
        return false;
    uint64_t hash = scoring->group ? pz_mix(scoring->group(space->level, state))
                                   : pz_state_hash(state, space->shape.state_size);
    uint32_t tag = (uint32_t)(hash >> 32);
    pz_pareto_group *group = find_group(set->groups, set->group_slots, tag);
    if (is_dominated(set, group, state))
        return true;

    set->group_count += !group->first;
    size_t index = remove_dominated(set, group, state);
    set->count += index == set->count;
    pz_pareto_entry *entry = pz_pareto_set_entry(set, index);
    *entry = (pz_pareto_entry){ bound, arrival, group->first };
    memcpy(entry->state, state, space->shape.state_size);
    *group = (pz_pareto_group){ tag, (uint32_t)index + 1 };
    return true;
}
