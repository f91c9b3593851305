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

/* What is wrong with the layout, or NULL. */
static const char *find_fault(const pz_layout *layout)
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
static bool lay_out(pz_stock *stock, const pz_abstraction *abstraction, size_t number,
                    pz_case *puzzle)
{
    pz_budget budget;
    pz_budget_init(&budget, puzzle->budget->memory, puzzle->budget->cores, 0, 0);
    budget.deadline = puzzle->budget->deadline;
    layout_call call = { abstraction, puzzle->level, number, &stock->database.layout };
    stock->owner->budget = &budget;
    bool returned = pz_case_call(stock->owner, call_lay_out, &call, NULL);
    stock->owner->budget = NULL;
    if (!returned) {
        if (stock->owner->error.code != PZ_EXIT_LIMIT)
            puzzle->error = stock->owner->error;
        return false;
    }
    const char *fault = find_fault(call.layout);
    return !fault || pz_error_set(&puzzle->error, PZ_EXIT_PLUGIN, "plan %zu of %s has %s", number,
                                  puzzle->setup->game->name, fault);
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

static bool make_stock(pz_tables *tables, pz_shelf *shelf, const pz_abstraction *abstraction,
                       size_t number, pz_case *puzzle)
{
    pz_stock *stock = pz_memory_alloc(puzzle->budget->memory, 1, sizeof *stock);
    if (!stock)
        return false;
    shelf->stock = stock;
    stock->owner = pz_case_blank(puzzle->setup);
    if (stock->owner && lay_out(stock, abstraction, number, puzzle)) {
        shelf->bytes = count_bytes(&stock->database.layout);
        if (pz_shelf_allocate(tables, shelf))
            return true;
    }
    pz_stock_free(stock);
    shelf->stock = NULL;
    return false;
}

static void stock_shelf(pz_tables *tables, pz_shelf *shelf, const pz_abstraction *abstraction,
                        size_t number, pz_case *puzzle, const char *cache)
{
    if (!shelf->stock && !make_stock(tables, shelf, abstraction, number, puzzle))
        return;
    pz_stock *stock = shelf->stock;
    if (*cache && !stock->progress.begun) {
        stock->progress.has_distances = pz_cache_load(cache, shelf, puzzle);
        if (!stock->progress.has_distances && !pz_budget_poll(puzzle->budget))
            return;
    }
    if (!pz_fill_tables(&stock->progress, abstraction, &stock->database.layout, stock->tables,
                        puzzle))
        return;
    shelf->ready = true;
    if (*cache && !stock->progress.has_distances)
        pz_cache_save(cache, shelf, puzzle);
}

bool pz_shelf_build(pz_tables *tables, pz_shelf *shelf, const pz_abstraction *abstraction,
                    size_t number, pz_case *puzzle, const char *cache)
{
    if (!pz_shelf_claim(tables, shelf, puzzle->budget))
        return false;
    if (!shelf->ready)
        stock_shelf(tables, shelf, abstraction, number, puzzle, cache);
    pz_shelf_unclaim(tables, shelf);
    return puzzle->error.code == PZ_EXIT_OK && pz_budget_poll(puzzle->budget);
}
