#include "fuzz/targets.h"

#include "api/engine.h"
#include "api/games.h"
#include "config/ini_file.h"
#include "host/input/reader.h"
#include "output/answer.h"

#include <puzzle/ext/chance.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/notation.h>
#include <puzzle/random.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEMORY = 32 << 20, NODES = 30, MOST_CASES = 8, MOST_STEPS = 2000 };
#define SECONDS 0.05

#define INSIST(condition, message)                   \
    do {                                             \
        if (!(condition)) {                          \
            fprintf(stderr, "fault: %s\n", message); \
            abort();                                 \
        }                                            \
    } while (0)

enum { MOST_TARGETS = 32 };
static pz_plugin plugins[MOST_TARGETS]; /* by target */

void fuzz_load_plugins(void)
{
    INSIST(fuzz_target_count <= MOST_TARGETS, "there are too many targets");
    for (size_t i = 0; i < fuzz_target_count; i++) {
        if (!fuzz_targets[i].game || plugins[i].game)
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/plugins/.libs/%s.so", getenv("PZ_BUILD"),
                 fuzz_targets[i].game);
        pz_error error;
        INSIST(pz_plugin_load(&plugins[i], path, &error), error.message);
    }
}

static const pz_game *game_of(const fuzz_target *target)
{
    return plugins[target - fuzz_targets].game;
}

typedef struct rig {
    pz_plugin plugin;
    pz_memory memory;
    pz_cores cores;
    pz_budget budget;
    pz_config *config;
    pz_settings settings;
    pz_setup setup;
    pz_reader reader;
    pz_source *source;
    pz_error error;
} rig;

static pz_query query_of(rig *test, pz_case *puzzle)
{
    return (pz_query){ puzzle, &test->budget, &test->error };
}

static void open_rig(rig *test, const pz_game *game, bool strict, pz_span input)
{
    pz_error error;
    *test = (rig){ .memory = { .limit = MEMORY }, .config = pz_config_new() };
    INSIST(pz_game_open_linked(&test->plugin, game, &error), error.message);
    game = test->plugin.game;
    pz_cores_init(&test->cores, 1, pz_thread_start);
    INSIST(pz_settings_read(&test->settings, test->config, game, &error), error.message);
    test->settings.engine.strict = strict;
    INSIST(pz_engine_make_setup(&(pz_engine){ .plugin.game = game }, &test->settings, test->config,
                                &test->setup, &error),
           error.message);
    test->setup.memory = &test->memory;
    INSIST(pz_reader_open_text(&test->reader, &test->setup, "input", input, &error), error.message);
    test->source = test->reader.source;
}

static void close_rig(rig *test)
{
    pz_reader_close(&test->reader);
    pz_game_close(&test->plugin);
    pz_config_free(test->config);
    INSIST(test->memory.used == 0, "memory is still charged");
}

static void check_refusal(const pz_error *error)
{
    INSIST(error->kind == PZ_ERROR_INPUT || error->kind == PZ_ERROR_LIMIT, error->message);
    INSIST(error->kind != PZ_ERROR_INPUT || error->has_place, error->message);
}

static bool prepare(rig *test, pz_case *puzzle)
{
    pz_budget_init(&test->budget, &test->memory, &test->cores, NULL, SECONDS, NODES);
    test->error.kind = PZ_ERROR_NONE;
    if (pz_case_prepare(query_of(test, puzzle)))
        return true;
    check_refusal(&test->error);
    return false;
}

static void search_a_little(rig *test, pz_case *puzzle)
{
    pz_request request = { .space = pz_space_core(query_of(test, puzzle)),
                           .settings = &test->settings.search };
    pz_result result;
    pz_solve(&request, &result);
    INSIST(result.status != PZ_STATUS_ERROR, test->error.message);
    pz_text out = { 0 };
    if (result.status == PZ_STATUS_SOLVED || result.status == PZ_STATUS_UNSOLVABLE)
        pz_answer_write(query_of(test, puzzle), &result, &out);
    pz_text_free(&out);
    pz_result_free(&result);
}

static void write_level(pz_host *host, void *context)
{
    const pz_case *puzzle = context;
    const pz_editing *editing =
        pz_extension_functions(puzzle->setup->game->extensions, PZ_EXT_EDITING);
    if (editing->write_header)
        editing->write_header(1, host);
    editing->write(puzzle->level, NULL, host);
}

/* A level that was accepted must read the same from its origin, and from its own writing. */
static void check_rereading(rig *test, pz_case *puzzle)
{
    pz_error error;
    pz_case *again = pz_case_from_origin(puzzle->setup, &puzzle->origin, &error);
    INSIST(again || error.kind == PZ_ERROR_LIMIT, error.message);
    pz_case_free(again);

    pz_text written = { 0 };
    pz_setup lenient = *puzzle->setup;
    lenient.strict = false;
    if (pz_case_extension(query_of(test, puzzle), lenient.game->extensions, PZ_EXT_EDITING) &&
        pz_case_call(query_of(test, puzzle), write_level, puzzle, &written)) {
        again = pz_case_from_text(&lenient, pz_text_string(&written), &error);
        INSIST(again || error.kind == PZ_ERROR_LIMIT, error.message);
        pz_case_free(again);
    }
    pz_text_free(&written);
}

static void read_levels(const pz_game *game, bool strict, pz_span input)
{
    rig test;
    open_rig(&test, game, strict, input);
    for (int count = 0; count < MOST_CASES && !test.reader.ended; count++) {
        pz_case *puzzle;
        pz_error error;
        pz_reading reading = pz_reader_next(&test.reader, &puzzle, &error);
        if (reading == PZ_READ_BAD_LEVEL || reading == PZ_READ_BAD_FILE)
            check_refusal(&error);
        if (puzzle && !strict && prepare(&test, puzzle)) {
            check_rereading(&test, puzzle);
            if (!pz_extension_find(game->extensions, PZ_EXT_CHANCE))
                search_a_little(&test, puzzle);
        }
        pz_case_free(puzzle);
    }
    close_rig(&test);
}

static void fuzz_levels(const fuzz_target *target, pz_span input)
{
    read_levels(game_of(target), false, input);
    read_levels(game_of(target), true, input);
}

static void fuzz_ini(const fuzz_target *target, pz_span input)
{
    rig test;
    open_rig(&test, game_of(target), false, input);
    pz_error error;
    if (!pz_config_read_source(test.config, test.source, true, &error) ||
        !pz_settings_read(&test.settings, test.config, test.setup.game, &error))
        check_refusal(&error);
    close_rig(&test);
}

static void play_moves(rig *test, pz_case *puzzle, pz_span moves)
{
    pz_space space = pz_space_core(query_of(test, puzzle));
    pz_walker walker;
    INSIST(pz_walker_init(&walker, &space), "no memory for a small level");
    char name[PZ_MOVE_NAME_SIZE];
    while (walker.steps < MOST_STEPS && pz_next_move_name(puzzle->setup->game, &moves, name))
        if (!pz_walker_play_named(&walker, name, NULL)) {
            pz_text reason = { 0 };
            pz_walker_explain(&walker, name, &reason);
            INSIST(reason.length > 0, "an illegal move has no reason");
            pz_text_free(&reason);
            break;
        }
    pz_walker_free(&walker);
}

static void read_answer(pz_host *host, void *context)
{
    pz_case *puzzle = context;
    const pz_notation *notation =
        pz_extension_functions(puzzle->setup->game->extensions, PZ_EXT_NOTATION);
    pz_answer answer = { 0 };
    if (notation && notation->read_answer)
        notation->read_answer(puzzle->level, host, &answer);
}

/* As a bare list of moves, and as an answer file, for every game that has a small level. */
static void fuzz_moves(const fuzz_target *target, pz_span input)
{
    for (target = fuzz_targets; target < fuzz_targets + fuzz_target_count; target++) {
        if (!target->small_level)
            continue;
        rig test;
        open_rig(&test, game_of(target), false, input);
        pz_error error;
        pz_case *puzzle = pz_case_from_text(&test.setup, target->small_level, &error);
        INSIST(puzzle, error.message);
        if (prepare(&test, puzzle)) {
            play_moves(&test, puzzle, input);
            if (!pz_case_call_reading(query_of(&test, puzzle), test.source, read_answer, puzzle,
                                      NULL))
                check_refusal(&test.error);
        }
        pz_case_free(puzzle);
        close_rig(&test);
    }
}

typedef struct hearing {
    const pz_chance *chance;
    const pz_walker *walker;
    uint64_t note;
    pz_move move;
} hearing;

static void hear_roll(pz_host *host, void *context)
{
    hearing *heard = context;
    heard->move = heard->chance->protocol->read_roll(heard->walker->space.level,
                                                     heard->walker->state, &heard->note, host);
}

/* The player's choices follow from the length of the input, so the fuzzer can steer them. */
static void follow_judge(rig *test, pz_case *puzzle, uint64_t seed)
{
    pz_space space = pz_space_core(query_of(test, puzzle));
    pz_walker walker;
    hearing heard = { pz_space_extension(&space, PZ_EXT_CHANCE), &walker };
    pz_random random = pz_random_stream(seed % 4, 0);
    bool going = pz_walker_init(&walker, &space) && heard.chance;
    while (going && walker.steps < MOST_STEPS && !pz_walker_at_goal(&walker)) {
        if (!heard.chance->is_roll(space.level, walker.state))
            pz_walker_take(&walker, pz_random_below(&random, walker.legal.count));
        else if ((going = pz_case_call_reading(query_of(test, puzzle), test->source, hear_roll,
                                               &heard, NULL)))
            INSIST(pz_walker_play(&walker, heard.move), "an impossible roll was accepted");
        else
            check_refusal(&test->error);
    }
    pz_walker_free(&walker);
}

static void fuzz_protocol(const fuzz_target *target, pz_span input)
{
    rig test;
    open_rig(&test, game_of(target), false, input);
    pz_case *puzzle;
    pz_error error;
    if (pz_reader_next(&test.reader, &puzzle, &error) == PZ_READ_LEVEL && prepare(&test, puzzle))
        follow_judge(&test, puzzle, input.length);
    pz_case_free(puzzle);
    close_rig(&test);
}

const fuzz_target fuzz_targets[] = {
    { "cave", "cave", fuzz_levels, "1\n3 4\n*.*.\n.A.B\n***.\n1\n3 4 1\n" },
    { "tower", "tower", fuzz_levels,
      "3 3 5\n@AB\n.#C\n.D*\nA Monster 4\nB Key Red\nC Door Red\nD Monster 9\n" },
    { "tiles", "tiles", fuzz_levels, "1 2 3\n4 0 6\n7 5 8\n" },
    { "sokoban", "sokoban", fuzz_levels, "######\n#    #\n#+$  #\n######\n" },
    { "coins", "coins", fuzz_levels, "3\n.#.\n...\n...\n3 3\n1 1\n" },
    { "psvn", "psvn", fuzz_levels },
    { "puzzlescript", "puzzlescript", fuzz_levels },
    { "mota", "mota", fuzz_levels },
    { "ini", "cave", fuzz_ini },
    { "moves", NULL, fuzz_moves },
    { "protocol", "coins", fuzz_protocol },
};
const size_t fuzz_target_count = sizeof fuzz_targets / sizeof fuzz_targets[0];
