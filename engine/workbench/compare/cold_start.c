#include "workbench/compare/cold_start.h"

#include "host/rules.h"
#include "model/adapter.h"
#include "patterns/tables.h"

void pz_cold_start_open(pz_cold_start *start, const pz_setup *setup,
                        const pz_search_settings *settings, size_t memory_limit)
{
    *start =
        (pz_cold_start){ .memory.limit = memory_limit, .setup = *setup, .settings = *settings };
    start->setup.memory = &start->memory;
    start->setup.rules = NULL;
    start->settings.table_cache = start->settings.checkpoint = "";
}

static bool read_rules(pz_cold_start *start, const pz_rules *original, pz_error *error)
{
    if (start->rules && start->rules->fingerprint == original->fingerprint)
        return true;
    pz_rules_release(start->rules);
    start->rules = pz_rules_from_text(&start->setup, original->owner->origin.text, error);
    return start->rules;
}

pz_case *pz_cold_start_read(pz_cold_start *start, const pz_case *original, pz_error *error)
{
    if (!start->tables && !(start->tables = pz_tables_new(&start->memory))) {
        pz_error_no_memory(error);
        return NULL;
    }
    if (original->rules && !read_rules(start, original->rules, error))
        return NULL;
    pz_case *puzzle = pz_case_from_origin(original->rules ? &start->rules->setup : &start->setup,
                                          &original->origin, error);
    if (puzzle)
        puzzle->cases_ahead = original->cases_ahead;
    return puzzle;
}

pz_request pz_cold_start_request(const pz_cold_start *start, pz_query query)
{
    return (pz_request){ .space = pz_space_core(query),
                         .settings = &start->settings,
                         .tables = start->tables };
}

void pz_cold_start_close(pz_cold_start *start)
{
    pz_tables_free(start->tables);
    pz_adapter_forget(start->setup.game, &start->memory);
    pz_rules_release(start->rules);
}
