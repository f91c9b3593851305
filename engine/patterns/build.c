#include "patterns/build.h"

#include "patterns/cache.h"

typedef struct layout_call {
    const pz_abstraction *abstraction;
    const pz_level *level;
    size_t number;
    pz_layout *layout;
} layout_call;

static void call_lay_out(pz_host *host, void *context)
{
    const layout_call *call = context;
    call->abstraction->lay_out(call->level, call->number, call->layout, host);
}

const char *pz_layout_fault(const pz_layout *layout)
{
    if (layout->pattern_count < 1 || layout->pattern_count > PZ_MAX_LOOKUPS ||
        layout->lookup_count < 1 || layout->lookup_count > PZ_MAX_LOOKUPS)
        return "too few or too many patterns or lookups";
    for (size_t number = 0; number < layout->pattern_count; number++)
        if (layout->patterns[number].entries == 0)
            return "a pattern with no entries";
    for (size_t number = 0; number < layout->lookup_count; number++) {
        if (layout->lookups[number].pattern >= layout->pattern_count)
            return "a lookup in a pattern that is not there";
        if (number > 0 && layout->lookups[number].sum < layout->lookups[number - 1].sum)
            return "lookups that are not in the order of their sums";
    }
    return NULL;
}

/* The plugin works under a budget of its own: a plan that is too large must not stop the search. */
static bool lay_out(pz_pattern_set *set, const pz_abstraction *abstraction, size_t number,
                    pz_query query)
{
    pz_budget budget = pz_budget_share(query.budget, 1, 1);
    pz_error error;
    layout_call call = { abstraction, query.puzzle->level, number, &set->database.layout };
    if (!pz_case_call((pz_query){ set->owner, &budget, &error }, call_lay_out, &call, NULL)) {
        if (error.kind != PZ_ERROR_LIMIT)
            *query.error = error;
        return false;
    }
    const char *fault = pz_layout_fault(call.layout);
    return !fault || pz_error_set(query.error, PZ_ERROR_PLUGIN, "plan %zu of %s has %s", number,
                                  query.puzzle->setup->game->name, fault);
}

static size_t count_bytes(const pz_layout *layout)
{
    size_t bytes = 0;
    for (size_t number = 0; number < layout->pattern_count; number++) {
        uint64_t entries = layout->patterns[number].entries;
        if (entries > SIZE_MAX / 2 / PZ_MAX_LOOKUPS)
            return SIZE_MAX;
        bytes += pz_table_bytes(entries);
    }
    return bytes;
}

static bool make_set(pz_tables *tables, pz_cache_slot *slot, const pz_abstraction *abstraction,
                     size_t number, pz_query query)
{
    pz_pattern_set *set = pz_memory_alloc(query.budget->memory, 1, sizeof *set);
    if (!set)
        return false;
    slot->set = set;
    set->owner = pz_case_blank(query.puzzle->setup);
    if (set->owner && lay_out(set, abstraction, number, query)) {
        slot->bytes = count_bytes(&set->database.layout);
        if (pz_cache_slot_allocate(tables, slot))
            return true;
    }
    pz_pattern_set_free(set);
    slot->set = NULL;
    return false;
}

static void fill_slot(pz_tables *tables, pz_cache_slot *slot, const pz_abstraction *abstraction,
                      size_t number, pz_query query, const char *cache)
{
    if (!slot->set && !make_set(tables, slot, abstraction, number, query))
        return;
    pz_pattern_set *set = slot->set;
    if (*cache && !set->progress.begun) {
        set->progress.has_distances = pz_cache_load(cache, slot, query);
        if (!set->progress.has_distances && !pz_budget_poll(query.budget))
            return;
    }
    if (!pz_fill_tables(&set->progress, abstraction, &set->database.layout, set->tables, query))
        return;
    slot->ready = true;
    if (*cache && !set->progress.has_distances)
        pz_cache_save(cache, slot, query);
}

bool pz_cache_slot_build(pz_tables *tables, pz_cache_slot *slot, const pz_abstraction *abstraction,
                         size_t number, pz_query query, const char *cache)
{
    if (!pz_cache_slot_claim(tables, slot, query.budget))
        return false;
    if (!slot->ready)
        fill_slot(tables, slot, abstraction, number, query, cache);
    pz_cache_slot_unclaim(tables, slot);
    return query.error->kind == PZ_ERROR_NONE && pz_budget_poll(query.budget);
}
