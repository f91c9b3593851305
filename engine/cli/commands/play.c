/* engine play: the levels of a file, in the terminal. */
#include "cli/case_iterator.h"
#include "output/console.h"
#include "process/crash.h"
#include "view/play/loop.h"

#include <unistd.h>

/* The levels read so far. Only the one being played is loaded. */
typedef struct level_list {
    pz_case_iterator iterator;
    pz_case **cases;
    size_t count, capacity;
    pz_text notes; /* for when the screen is gone */
    pz_exit code;
} level_list;

static void note_error(level_list *levels, const pz_error *error)
{
    pz_error_write(error, &levels->notes);
    levels->code = pz_exit_worst(levels->code, pz_exit_of(error->kind));
}

static bool add_level(level_list *levels, pz_case *puzzle, pz_error *error)
{
    pz_text_add_text(&levels->notes, &puzzle->warnings);
    if (!pz_memory_reserve(&levels->iterator.session->engine->memory, &levels->cases,
                           &levels->capacity, levels->count + 1, sizeof *levels->cases))
        return pz_error_no_memory(error);
    pz_case_unload(puzzle);
    levels->cases[levels->count++] = puzzle;
    return true;
}

/* Reads on, past bad levels, until there is a level number `index`. */
static bool has_level(level_list *levels, size_t index)
{
    while (index >= levels->count) {
        pz_case *puzzle;
        pz_error error;
        pz_reading reading = pz_case_iterator_next(&levels->iterator, &puzzle, &error);
        if (reading == PZ_READ_END)
            return false;
        if (reading != PZ_READ_LEVEL || !add_level(levels, puzzle, &error)) {
            note_error(levels, &error);
            pz_case_free(puzzle);
        }
    }
    return true;
}

static pz_play_request play_level(level_list *levels, size_t index, const pz_terminal *terminal,
                                  const pz_play_settings *settings)
{
    pz_case *puzzle = levels->cases[index];
    pz_playthrough play = { 0 };
    pz_error error;
    bool ready =
        pz_case_reload(puzzle, &error) && pz_playthrough_init(&play, puzzle, settings, &error);
    pz_play_request request = ready ? pz_play_loop(terminal, &play, "") : PZ_PLAY_FAILED;
    while ((request == PZ_PLAY_PREVIOUS && index == 0) ||
           (request == PZ_PLAY_NEXT && !has_level(levels, index + 1)))
        request = pz_play_loop(terminal, &play,
                               request == PZ_PLAY_NEXT ? "This is the last level."
                                                       : "This is the first level.");
    if (request == PZ_PLAY_FAILED)
        note_error(levels, &error);
    pz_playthrough_free(&play);
    pz_case_unload(puzzle);
    return request;
}

static bool play_levels(pz_session *session, level_list *levels, pz_error *error)
{
    const pz_terminal *terminal = pz_module_load("terminal", PZ_TERMINAL_SYMBOL, error);
    if (!terminal)
        return false;
    const char *failure = terminal->open();
    if (failure)
        return pz_error_set(error, PZ_ERROR_INPUT, "%s", failure);
    pz_crash_set_rescue(terminal->rescue);

    const pz_play_settings settings = { .search = &session->engine->settings.search,
                                        .chance = &session->engine->settings.chance,
                                        .tables = session->engine->tables,
                                        .cores = &session->engine->cores,
                                        .seed = (uint64_t)session->engine->settings.engine.seed,
                                        .has_input = terminal->has_input };
    pz_play_request request;
    for (size_t index = 0;
         (request = play_level(levels, index, terminal, &settings)) == PZ_PLAY_NEXT ||
         request == PZ_PLAY_PREVIOUS;)
        index = request == PZ_PLAY_NEXT ? index + 1 : index - 1;
    terminal->close();
    return true;
}

static pz_exit run(pz_session *session)
{
    pz_error error;
    if (!session->operands[0] && isatty(STDIN_FILENO)) {
        pz_console_notice("play needs a file of levels");
        return PZ_EXIT_USAGE;
    }

    level_list levels = { .iterator = { .session = session } };
    if (has_level(&levels, 0) && !play_levels(session, &levels, &error))
        note_error(&levels, &error);
    pz_console_note(&levels.notes);

    for (size_t i = 0; i < levels.count; i++)
        pz_case_free(levels.cases[i]);
    pz_memory_free(levels.cases);
    pz_text_free(&levels.notes);
    pz_case_iterator_close(&levels.iterator);
    return levels.code;
}

const pz_command pz_play_command = {
    .name = "play",
    .operands = "FILE...",
    .summary = "play the levels yourself, in the terminal",
    .details = "The arrow keys move. u undoes, r restarts, h gives a hint, s shows the way, "
               "n and p change the level, and q quits. The engine thinks along, and says so "
               "once the level can no longer be won.",
    .plays_dice = true,
    .run = run,
};
