/* engine replay: a solution as a web page, a picture or plain frames. */
#include "chance/player.h"
#include "cli/batch.h"
#include "cli/output_file.h"
#include "output/console.h"
#include "process/interrupt.h"
#include "view/replay/calm.h"
#include "view/replay/writer.h"

#include <strings.h>

/* How far drawing may run past the time limit. */
#define GRACE_SHARE 0.1
#define LEAST_GRACE_SECONDS 0.1

/* Known by its address, since an empty list of moves is a list too. */
static const char no_moves[] = "";

typedef struct flags {
    const char *output;
    const char *moves;
} flags;

static const pz_option flag_table[] = {
    { "output", PZ_OPTION_OUTPUT_FILE, offsetof(flags, output),
      .help = "write FILE.html, a page, or FILE.svg, a picture; without it, frames go to standard "
              "output" },
    { "moves", PZ_OPTION_TEXT, offsetof(flags, moves), .fallback = no_moves,
      .help = "show these moves, not the engine's own solution" },
    { 0 },
};

typedef enum replay_form { FORM_UNKNOWN, FORM_FRAMES, FORM_PAGE, FORM_PICTURE } replay_form;

typedef struct replay_run {
    const flags *flags;
    replay_form form;
    pz_replay_writer writer;
    uint64_t cases_drawn;
    /* It sets the exit code, but the run has not failed: the file is wanted to show that move. */
    bool has_illegal_move;
} replay_run;

/* The path without the folders that all of `paths` start with. */
static const char *without_shared_folders(const char *path, char *const *paths)
{
    size_t shared = 0;
    for (const char *slash; (slash = strchr(path + shared, '/'));) {
        size_t length = (size_t)(slash + 1 - path);
        for (char *const *other = paths; *other; other++)
            if (strncmp(*other, path, length) != 0)
                return path + shared;
        shared = length;
    }
    return path + shared;
}

static pz_replay replay_of(pz_job *job)
{
    char *const *files = job->session->operands;
    bool has_several = files[0] && files[1];
    return (pz_replay){
        .query = job->query,
        .file = has_several ? without_shared_folders(job->query.puzzle->file, files) : NULL,
    };
}

static void play_with_dice(pz_job *job, pz_replay *replay)
{
    const pz_settings *settings = &job->session->engine->settings;
    pz_space space = pz_space_core(job->query);
    pz_player player;
    pz_cost cost;
    if (pz_player_init(&player, &space, settings->search.strategy, &settings->chance) &&
        pz_player_play(&player, (uint64_t)settings->engine.seed, 1, &replay->path, &cost))
        pz_replay_note_game_of_dice(replay, cost, settings->engine.seed, player.strategy_name);
    else
        pz_query_fail(job->query);
    pz_player_free(&player);
}

static void solve(pz_job *job, pz_replay *replay)
{
    pz_request request = pz_job_request(job);
    pz_result result;
    pz_solve(&request, &result);
    if (result.status == PZ_STATUS_ERROR) {
        pz_query_fail(job->query);
    } else {
        job->query.error->kind = PZ_ERROR_NONE; /* a limit is a part of the verdict */
        pz_calm_solution(&request, &result);
        pz_replay_take_result(replay, &result);
    }
    pz_result_free(&result);
}

/* A search may use up its limits and still have something to show, so drawing starts afresh, and
 * may run a little past the deadline. */
static void renew_budget(pz_job *job)
{
    double grace = job->session->engine->settings.search.time_limit * GRACE_SHARE;
    double deadline = job->budget.deadline > pz_now() ? job->budget.deadline : pz_now();
    pz_budget_init(&job->budget, job->budget.memory, job->budget.cores, job->budget.cancelled, 0,
                   0);
    job->budget.deadline = deadline + (grace > LEAST_GRACE_SECONDS ? grace : LEAST_GRACE_SECONDS);
}

/* False, with nothing written, if not even the start can be drawn. */
static bool draw(pz_job *job, pz_replay *replay)
{
    replay_run *run = job->context;
    const pz_session *session = job->session;
    renew_budget(job);
    if (replay->verdict.failed)
        return pz_query_out_of_memory(job->query);
    if (!pz_scene_init(&replay->scene, job->query))
        return pz_query_fail(job->query);
    if (run->form == FORM_PAGE)
        pz_write_page_case(
            replay,
            pz_chance_of(session->engine->plugin.game) ? NULL : &session->engine->settings.search,
            &run->writer);
    else if (run->form == FORM_PICTURE)
        pz_write_picture(replay, &run->writer);
    else
        pz_write_frames(replay, &run->writer);
    run->cases_drawn++;
    if (!pz_replay_writer_flush(&run->writer))
        pz_interrupt();
    return true;
}

/* A page lists the case with its error. Standard output is for frames alone. */
static pz_exit fail_case(pz_job *job)
{
    replay_run *run = job->context;
    pz_exit code = pz_job_note_error(job);
    if (run->form == FORM_PAGE) {
        pz_replay replay = replay_of(job);
        pz_replay_note_error(&replay);
        pz_write_page_failure(&replay, &run->writer);
        pz_replay_writer_drain(&run->writer);
        pz_replay_free(&replay);
    }
    return code;
}

static pz_exit note_outcome(pz_job *job, const pz_replay *replay)
{
    replay_run *run = job->context;
    bool is_limit = replay->outcome == PZ_REPLAY_LIMIT || replay->outcome == PZ_REPLAY_GAVE_UP;
    run->has_illegal_move |= replay->outcome == PZ_REPLAY_ILLEGAL;
    if (is_limit || replay->outcome == PZ_REPLAY_ILLEGAL)
        pz_job_note(job, "%s", pz_text_string(&replay->verdict));
    return is_limit ? PZ_EXIT_LIMIT : PZ_EXIT_OK;
}

static pz_exit note_unfinished_drawing(pz_job *job, const pz_replay *replay)
{
    pz_error_append(job->query.error, ", while drawing step %zu of %zu", replay->scene.walker.steps,
                    replay->path.length);
    return pz_job_note_error(job);
}

static pz_exit replay_case(pz_job *job)
{
    const replay_run *run = job->context;
    if (run->form == FORM_PICTURE && run->cases_drawn > 0)
        return PZ_EXIT_OK;
    pz_replay replay = replay_of(job);
    if (run->flags->moves != no_moves)
        pz_replay_take_moves(&replay, run->flags->moves);
    else if (pz_chance_of(job->session->engine->plugin.game))
        play_with_dice(job, &replay);
    else
        solve(job, &replay);

    pz_exit code = note_outcome(job, &replay);
    if (job->query.error->kind || !draw(job, &replay))
        code = pz_exit_worst(code, fail_case(job));
    else if (job->query.error->kind)
        code = pz_exit_worst(code, note_unfinished_drawing(job, &replay));
    pz_replay_free(&replay);
    return code;
}

static bool names_file(const char *output)
{
    return *output && strcmp(output, "-") != 0;
}

static replay_form form_for(const char *output)
{
    const char *ending = strrchr(output, '.') ? strrchr(output, '.') : "";
    if (!names_file(output) || strcasecmp(ending, ".txt") == 0)
        return FORM_FRAMES;
    if (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0)
        return FORM_PAGE;
    return strcasecmp(ending, ".svg") == 0 ? FORM_PICTURE : FORM_UNKNOWN;
}

static pz_exit finish_file(replay_run *run, pz_exit code)
{
    pz_replay_writer *writer = &run->writer;
    if (run->form == FORM_PAGE)
        pz_write_page_end(writer);
    pz_replay_writer_flush(writer);
    if (run->cases_drawn > 0 && !writer->failure)
        return pz_output_finish(writer->draft, code);
    pz_draft_discard(writer->draft);
    return code;
}

static pz_exit run_command(pz_session *session)
{
    const flags *given = session->flags;
    replay_run run = { .flags = given, .form = form_for(given->output) };
    if (run.form == FORM_UNKNOWN) {
        pz_console_notice("cannot tell what %s should hold: end its name in .html, .svg or .txt",
                          given->output);
        return PZ_EXIT_USAGE;
    }
    if (session->engine->settings.engine.format != PZ_FORMAT_TEXT)
        pz_console_notice("--format has no effect on replay: the name after -o picks the form");
    pz_error error;
    pz_draft draft;
    if (names_file(given->output) && !pz_draft_open(&draft, given->output, &error))
        return pz_console_report(&error);
    run.writer.draft = names_file(given->output) ? &draft : NULL;

    if (run.form == FORM_PAGE)
        pz_write_page_start(session->engine->plugin.game, &run.writer);
    if (run.form == FORM_PICTURE && !*session->engine->settings.engine.cases)
        session->engine->settings.engine.cases = "1";
    pz_exit code = pz_batch_run(session, &(pz_batch){ .run = replay_case,
                                                      .fail = fail_case,
                                                      .context = &run,
                                                      .owns_terminal = !run.writer.draft });
    if (run.writer.draft)
        code = finish_file(&run, code);
    pz_text_free(&run.writer.text);
    code = pz_exit_worst(code, run.writer.failure);
    return run.has_illegal_move ? pz_exit_worst(code, PZ_EXIT_USAGE) : code;
}

const pz_command pz_replay_command = {
    .name = "replay",
    .operands = "[FILE...]",
    .summary = "draw a solution as a web page, a picture or text",
    .details = "A page animates every case, and needs no other file. A picture shows one case, "
               "the first unless --case says otherwise, with the way that the hero takes.",
    .flags = flag_table,
    .flags_size = sizeof(flags),
    .plays_dice = true,
    .run = run_command,
};
