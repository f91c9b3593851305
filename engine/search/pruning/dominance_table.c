#include "search/pruning/dominance_table.h"

/* Leaving a node in is always safe, so a large group is searched only this far. */
enum { MOST_COMPARISONS = 48, FIRST_ENTRIES = 64 };

typedef struct pz_dominance_entry {
    pz_cost least_dropped; /* it drops nodes that cost this much or more */
    pz_id id;
    uint32_t next; /* in its group, or PZ_NO_ID */
} entry;

bool pz_dominance_table_open(pz_dominance_table *table, const pz_search *search)
{
    const pz_space *space = &search->space;
    *table = (pz_dominance_table){ .groups = pz_store_hashed(space->query, sizeof(uint64_t)) };
    /* After a free move, a state could be dropped in favour of its own parent. */
    if (search->settings->dominance && space->shape.costs != PZ_COSTS_SOME_FREE)
        table->dominance = pz_space_extension(space, PZ_EXT_DOMINANCE);
    return space->query.error->kind == PZ_ERROR_NONE;
}

void pz_dominance_table_close(pz_dominance_table *table)
{
    pz_store_free(&table->groups);
    pz_memory_free(table->firsts);
    pz_memory_free(table->entries);
}

static bool make_room(pz_dominance_table *table, pz_budget *budget)
{
    if (table->count < table->capacity && table->groups.count < table->firsts_capacity)
        return true;
    if (table->count == PZ_NO_ID)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    return pz_budget_reserve(budget, &table->entries, &table->capacity,
                             table->count + FIRST_ENTRIES, sizeof *table->entries) &&
           pz_budget_reserve(budget, &table->firsts, &table->firsts_capacity,
                             table->groups.count + FIRST_ENTRIES, sizeof *table->firsts);
}

/* An entry that wins moves to the front of its group, since it is likely to win again. */
static bool is_dominated(pz_dominance_table *table, const pz_graph *graph, pz_id id,
                         uint32_t *first)
{
    const void *state = pz_store_state(&graph->store, id);
    pz_cost cost = graph->nodes[id].cost;
    uint32_t *link = first;
    for (int tried = 0; *link != PZ_NO_ID && tried < MOST_COMPARISONS; tried++) {
        uint32_t index = *link;
        entry *other = &table->entries[index];
        if (other->least_dropped <= cost &&
            table->dominance->dominates(graph->space.level,
                                        pz_store_state(&graph->store, other->id), state)) {
            *link = other->next;
            other->next = *first;
            *first = index;
            return true;
        }
        link = &other->next;
    }
    return false;
}

bool pz_dominance_table_insert(pz_dominance_table *table, const pz_graph *graph, pz_id id,
                               bool *dominated)
{
    *dominated = false;
    if (!table->dominance)
        return true;
    uint64_t key = table->dominance->group(graph->space.level, pz_store_state(&graph->store, id));
    size_t known = table->groups.count;
    pz_id group;
    if (!make_room(table, graph->search->budget) || !pz_store_add(&table->groups, &key, 1, &group))
        return false;
    uint32_t *first = &table->firsts[group];
    if (group == known)
        *first = PZ_NO_ID;

    *dominated = is_dominated(table, graph, id, first);
    if (!*dominated) {
        table->entries[table->count] = (entry){ graph->nodes[id].cost + table->strict, id, *first };
        *first = (uint32_t)table->count++;
    }
    return true;
}

void pz_dominance_table_keep_ties(pz_dominance_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        table->entries[i].least_dropped++;
}
