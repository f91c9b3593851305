#include "api/puzzle.h"

#include "host/input/reader.h"

#include <stdlib.h>

struct pz_levels {
    pz_engine *engine;
    pz_reader reader;
    char *name;
    char text[];
};

static pz_levels *new_levels(pz_engine *engine, const char *name, pz_span text, pz_error *error)
{
    if (!engine->plugin.game) {
        pz_error_set(error, PZ_ERROR_INPUT, "the engine has no game yet");
        return NULL;
    }
    engine->cancel_flag = false;
    if (!pz_engine_set_up(engine, error))
        return NULL;
    pz_levels *levels = calloc(1, sizeof *levels + text.length);
    if (levels && (levels->name = strdup(name))) {
        levels->engine = engine;
        memcpy(levels->text, text.text, text.length);
        return levels;
    }
    free(levels);
    pz_error_no_memory(error);
    return NULL;
}

pz_levels *pz_levels_open(pz_engine *engine, const char *path, pz_error *error)
{
    pz_levels *levels = new_levels(engine, path, (pz_span){ "", 0 }, error);
    if (levels && pz_reader_open(&levels->reader, engine->setup, levels->name, error))
        return levels;
    pz_levels_close(levels);
    return NULL;
}

pz_levels *pz_levels_open_text(pz_engine *engine, const char *text, size_t length, pz_error *error)
{
    pz_levels *levels =
        new_levels(engine, "<text>", (pz_span){ length ? text : "", length }, error);
    if (levels && pz_reader_open_text(&levels->reader, engine->setup, levels->name,
                                      (pz_span){ levels->text, length }, error))
        return levels;
    pz_levels_close(levels);
    return NULL;
}

pz_puzzle *pz_levels_next(pz_levels *levels, pz_error *error)
{
    pz_case *level;
    levels->engine->cancel_flag = false;
    pz_reading reading = pz_reader_next(&levels->reader, &level, error);
    if (reading == PZ_READ_END || reading == PZ_READ_LEVEL)
        pz_error_set(error, PZ_ERROR_NONE, "%s", "");
    if (reading != PZ_READ_LEVEL)
        return NULL;
    size_t name_size = strlen(level->file) + 1;
    pz_puzzle *puzzle = calloc(1, sizeof *puzzle + name_size);
    if (!puzzle) {
        pz_case_free(level);
        pz_error_no_memory(error);
        return NULL;
    }
    puzzle->engine = levels->engine;
    puzzle->level = level;
    level->file = memcpy(puzzle->file, level->file, name_size);
    return puzzle;
}

const char *pz_levels_warnings(const pz_levels *levels)
{
    return pz_text_string(&levels->reader.refusal_notes);
}

void pz_levels_close(pz_levels *levels)
{
    if (!levels)
        return;
    pz_reader_close(&levels->reader);
    free(levels->name);
    free(levels);
}

uint64_t pz_puzzle_number(const pz_puzzle *puzzle)
{
    return puzzle->level->origin.number;
}

const char *pz_puzzle_title(const pz_puzzle *puzzle)
{
    return puzzle->level->title.length ? puzzle->level->title.text : "";
}

const char *pz_puzzle_warnings(const pz_puzzle *puzzle)
{
    return pz_text_string(&puzzle->level->warnings);
}

void pz_puzzle_free(pz_puzzle *puzzle)
{
    if (!puzzle)
        return;
    pz_walker_free(&puzzle->walker);
    pz_case_free(puzzle->level);
    free(puzzle);
}

bool pz_question_begin(pz_puzzle *puzzle, pz_query *query)
{
    puzzle->engine->cancel_flag = false;
    pz_engine_start_budget(puzzle->engine, &puzzle->budget);
    puzzle->error.kind = PZ_ERROR_NONE;
    *query = (pz_query){ puzzle->level, &puzzle->budget, &puzzle->error };
    return (puzzle->level->level || pz_case_reload(puzzle->level, &puzzle->error)) &&
           pz_case_prepare(*query);
}

bool pz_question_end(pz_puzzle *puzzle, bool answered, pz_error *error)
{
    if (!answered) {
        pz_query_fail((pz_query){ puzzle->level, &puzzle->budget, &puzzle->error });
        *error = puzzle->error;
    }
    pz_case_free_transient(puzzle->level);
    /* A later question may have the time to build it all. */
    if (pz_case_is_half_built(puzzle->level)) {
        pz_walker_free(&puzzle->walker);
        pz_case_unload(puzzle->level);
    }
    return answered;
}

pz_walker *pz_question_walker(pz_puzzle *puzzle, const void *state, pz_cost cost)
{
    pz_engine *engine = puzzle->engine;
    pz_walker *walker = &puzzle->walker;
    pz_budget_init(&puzzle->budget, &engine->memory, &engine->cores, NULL, 0, 0);
    puzzle->error.kind = PZ_ERROR_NONE;
    if (!walker->state) {
        pz_space core = pz_space_core((pz_query){ puzzle->level, &puzzle->budget, &puzzle->error });
        if (!pz_walker_init(walker, &core)) {
            pz_walker_free(walker);
            return NULL;
        }
    }
    pz_walker_place(walker, state);
    walker->cost = cost;
    walker->steps = 0;
    return walker;
}
