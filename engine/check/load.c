#include "check/load.h"

#include "host/input/reader.h"
#include "host/services.h"

static pz_source *open_text(pz_checker *check, pz_span text)
{
    pz_error error;
    pz_source *source = pz_source_from_text("<text>", text, pz_lenient_cleaning(check->game),
                                            check->budget.memory, &error);
    if (!source)
        pz_checker_abort(check, &error);
    return source;
}

pz_source *pz_load_source(pz_checker *check, const char *text)
{
    return open_text(check, pz_span_of(text));
}

static void call_prepare(pz_host *host, void *context)
{
    pz_case *puzzle = context;
    puzzle->setup->game->prepare(puzzle->level, host);
}

pz_shape pz_load_shape(pz_location where, pz_case *puzzle,
                       void (*shape)(const pz_level *level, pz_shape *shape))
{
    pz_shape result = { 0 };
    PZ_CALL(where, "shape", shape(puzzle->level, &result));
    if (!pz_case_check_shape(pz_checker_query(where.check, puzzle), &result))
        pz_fault(where, "shape", PZ_PROMISE_SHAPE, "cannot be right: %s",
                 where.check->error.message);
    return result;
}

static void load_initial(pz_location where, pz_case *puzzle)
{
    pz_checker *check = where.check;
    size_t size = puzzle->shape.state_size;
    void *state = pz_checker_alloc_guarded(check, 1, size, "the state");
    puzzle->initial = pz_case_alloc(pz_checker_query(check, puzzle), 1, size);
    if (!puzzle->initial)
        pz_checker_abort(check, NULL);
    for (int turn = 0; turn < 2; turn++) {
        memcpy(puzzle->initial, state, size);
        memset(state, 0, size);
        pz_enter(where, "initial");
        pz_poison_stack(turn ? UINT8_MAX : 1);
        check->game->initial(puzzle->level, state);
        pz_leave(where);
    }
    if (memcmp(puzzle->initial, state, size) != 0)
        pz_fault(where, "initial", PZ_PROMISE_CANONICAL,
                 "writes other bytes on a second call; are they padding, or hidden state?");
    pz_blocks_free_last(&check->blocks);
}

/* False if the plugin refuses the level. */
static bool prepare(pz_checker *check, pz_case *puzzle)
{
    pz_location where = { check, NULL, PZ_NO_ID };
    puzzle->file = check->request->level->file;
    puzzle->line = check->request->level->line;
    if (check->game->prepare &&
        !pz_try_set_up_call(where, "prepare", puzzle, call_prepare, puzzle, NULL))
        return false;
    puzzle->shape = pz_load_shape(where, puzzle, check->game->shape);
    load_initial(where, puzzle);
    return true;
}

/* The input is never closed: a plugin that points into it would read whatever came there next. */
static pz_case *read_again(pz_checker *check, const pz_origin *origin, pz_source *input)
{
    pz_location where = { check, NULL, PZ_NO_ID };
    pz_case *puzzle = pz_case_blank(check->setup);
    if (!puzzle) {
        pz_budget_stop(&check->budget, PZ_STOP_MEMORY);
        pz_checker_abort(check, NULL);
    }
    puzzle->origin = *origin;
    check->error.kind = PZ_ERROR_NONE;
    PZ_CALL(where, "read", pz_case_read(puzzle, input, &check->error));
    if (check->error.kind == PZ_ERROR_LIMIT)
        pz_checker_abort(check, &check->error);
    if (!puzzle->level)
        pz_fault(where, "read", PZ_PROMISE_REPEATABLE, "refuses a level that it took before: %s",
                 check->error.kind ? check->error.message : "it returns NULL");
    return puzzle;
}

pz_case *pz_load_origin(pz_checker *check, const pz_origin *origin, pz_input_use use)
{
    pz_source *input = open_text(check, origin->text);
    pz_case *puzzle = read_again(check, origin, input);
    if (use == PZ_INPUT_OVERWRITTEN)
        memset(input->start, '~', (size_t)(input->end - input->start));
    if (!prepare(check, puzzle))
        pz_checker_abort(check, &check->error);
    return puzzle;
}

pz_case *pz_load_text(pz_checker *check, const char *text, pz_error *error)
{
    pz_location where = { check, NULL, PZ_NO_ID };
    pz_case *puzzle;
    PZ_CALL(where, "read", puzzle = pz_case_from_text(check->setup, text, error));
    if (!puzzle && error->kind == PZ_ERROR_LIMIT)
        pz_checker_abort(check, error);
    if (!puzzle || prepare(check, puzzle))
        return puzzle;
    *error = check->error;
    return NULL;
}

const void *pz_load_extension(pz_subgraph *graph, pz_case *puzzle, const char *name)
{
    const void *functions;
    graph->check->error.kind = PZ_ERROR_NONE;
    PZ_CALL(pz_about(graph), "extensions[].prepare",
            functions = pz_case_extension(pz_checker_query(graph->check, puzzle),
                                          graph->space.extensions, name));
    if (graph->check->error.kind)
        pz_checker_abort(graph->check, &graph->check->error);
    return functions;
}
