/* engine judge: referees someone's program over many games with dice. */
#include "cli/batch.h"
#include "cli/output_file.h"
#include "host/input/reader.h"
#include "judge/referee.h"
#include "output/console.h"
#include "output/tally.h"
#include "support/json.h"
#include "workbench/editor.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { USUAL_GAMES = 20 };

typedef struct judge_flags {
    int64_t games;
    int64_t size;
    int64_t max_queries;
    const char *transcript;
} judge_flags;

#define FIELD(field) .name = #field, .offset = offsetof(judge_flags, field)

static const pz_option flags[] = {
    { FIELD(games), .kind = PZ_OPTION_INTEGER, .max = INT32_MAX,
      .help = "games for each level; unless told, chance.games if that is over 1, or else 20" },
    { FIELD(size), .kind = PZ_OPTION_INTEGER, .max = INT32_MAX,
      .help = "the side of a random level; the game's choice unless told" },
    { FIELD(max_queries), .kind = PZ_OPTION_INTEGER, .fallback = "200000", .min = 1,
      .max = INT64_MAX, .help = "queries in which a game must be won" },
    { FIELD(transcript), .kind = PZ_OPTION_OUTPUT_FILE,
      .help = "a file to get all that both sides say" },
    { 0 },
};

typedef struct judging {
    pz_referee referee;
    const pz_editing *editing; /* set if each game gets a random level */
    pz_recipe recipe;
    uint64_t seed, games;
} judging;

static bool referee_level(judging *judge, pz_query query, uint64_t game, pz_ruling *ruling)
{
    if (judge->referee.transcript) {
        char heading[sizeof "# case , game \n" + 2 * sizeof "18446744073709551615"];
        int length = snprintf(heading, sizeof heading, "# case %" PRIu64 ", game %" PRIu64 "\n",
                              query.puzzle->origin.number, game);
        pz_draft_write(judge->referee.transcript, heading, (size_t)length);
    }
    pz_random dice = pz_game_luck(judge->seed, game, PZ_LUCK_DICE);
    return pz_referee_game(&judge->referee, query, &dice, ruling);
}

/* The job's own case has no level, and stands for all the random ones. */
static bool referee_random_level(pz_job *job, uint64_t game, pz_ruling *ruling)
{
    judging *judge = job->context;
    pz_random random = pz_game_luck(judge->seed, game, PZ_LUCK_LEVEL);
    pz_text text = { 0 };
    pz_query query = job->query;
    const pz_setup *setup = query.puzzle->setup;
    query.puzzle = pz_edit_invent_file(query, &judge->recipe, &random, &text)
                       ? pz_case_from_text(setup, pz_text_string(&text), query.error)
                       : NULL;
    pz_text_free(&text);
    bool ruled =
        query.puzzle && pz_case_prepare(query) && referee_level(judge, query, game, ruling);
    pz_case_free(query.puzzle);
    return ruled;
}

static void write_json(pz_job *job, const pz_tally *tally, const pz_ruling *last)
{
    pz_job_open_json(job);
    pz_json_string(&job->out, "verdict", pz_judgement_name(last->verdict));
    if (last->verdict != PZ_JUDGEMENT_ACCEPTED) {
        pz_json_count(&job->out, "game", tally->games + 1);
        pz_json_count(&job->out, "query", last->query);
        pz_json_string(&job->out, "reason", last->reason);
    }
    pz_tally_write_json(tally, &job->out);
    pz_json_end_line(&job->out);
}

static void write_text(pz_job *job, const pz_tally *tally, const pz_ruling *last)
{
    pz_text_printf(&job->out, "Case %" PRIu64 ": ", job->query.puzzle->origin.number);
    for (const char *letter = pz_judgement_name(last->verdict); *letter; letter++)
        pz_text_add_char(&job->out, *letter == '_' ? ' ' : *letter);
    if (last->verdict == PZ_JUDGEMENT_ACCEPTED) {
        pz_text_add(&job->out, ", ");
        pz_tally_write(tally, &job->out);
    } else {
        pz_text_printf(&job->out, " in game %" PRIu64 ", query %" PRIu64 ": %s", tally->games + 1,
                       last->query, last->reason);
    }
    pz_text_add_char(&job->out, '\n');
}

/* It stops at the first fault: a silent player would use up the time of every game. */
static pz_exit referee_games(pz_job *job)
{
    judging *judge = job->context;
    pz_tally tally = { 0 };
    pz_ruling ruling = { .verdict = PZ_JUDGEMENT_ACCEPTED };
    for (uint64_t game = 1; game <= judge->games && !ruling.verdict; game++) {
        /* The time limit is the player's, for each game, and the referee keeps it. */
        pz_session_budget(job->session, &job->budget);
        job->budget.deadline = INFINITY;
        if (!(judge->editing ? referee_random_level(job, game, &ruling)
                             : referee_level(judge, job->query, game, &ruling)))
            return pz_job_fail(job);
        if (ruling.verdict == PZ_JUDGEMENT_ACCEPTED)
            pz_tally_add(&tally, ruling.cost);
    }
    (pz_job_wants_json(job) ? write_json : write_text)(job, &tally, &ruling);
    return ruling.verdict == PZ_JUDGEMENT_ACCEPTED ? PZ_EXIT_OK : PZ_EXIT_FAULT;
}

static pz_exit referee_random_levels(pz_session *session, judging *judge)
{
    pz_job job = { .session = session, .context = judge };
    job.query = (pz_query){ pz_case_blank(session->engine->setup), &job.budget, &job.error };
    pz_session_budget(session, &job.budget);
    if (!job.query.puzzle) {
        pz_error error;
        pz_error_no_memory(&error);
        return pz_console_report(&error);
    }
    job.query.puzzle->file = "<random>";
    job.query.puzzle->origin.number = 1;
    pz_exit code = referee_games(&job);
    code = pz_exit_worst(code, pz_job_print(&job));
    pz_case_free(job.query.puzzle);
    return code;
}

static bool plan_games(const pz_session *session, judging *judge, pz_error *error)
{
    const judge_flags *asked = session->flags;
    const pz_settings *settings = &session->engine->settings;
    const pz_game *game = session->engine->plugin.game;
    int64_t usual_games = settings->chance.games > 1 ? settings->chance.games : USUAL_GAMES;
    *judge = (judging){
        .referee = { .player = session->program,
                     .seconds = settings->search.time_limit > 0 ? settings->search.time_limit
                                                                : settings->chance.game_time,
                     .max_queries = (uint64_t)asked->max_queries },
        .recipe = { .rows = (int)asked->size, .cols = (int)asked->size, .parts = -1 },
        .seed = (uint64_t)settings->engine.seed,
        .games = (uint64_t)(asked->games ? asked->games : usual_games),
    };
    const pz_chance *chance = pz_chance_of(game);
    if (!chance || !chance->protocol)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "judge needs the chance extension with a protocol, which %s lacks",
                            game->name);
    if (!session->program || !session->program[0])
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "judge needs a player: put its command after --");
    if (session->operands[0])
        return !asked->size ||
               pz_error_set(error, PZ_ERROR_INPUT, "--size is for random levels, not for a FILE");
    judge->editing = pz_editing_of(game);
    return (judge->editing && judge->editing->invent) ||
           pz_error_set(error, PZ_ERROR_INPUT, "%s cannot make random levels; name a FILE",
                        game->name);
}

static pz_exit run(pz_session *session)
{
    const char *path = ((const judge_flags *)session->flags)->transcript;
    judging judge;
    pz_draft transcript;
    pz_error error;
    if (!plan_games(session, &judge, &error) ||
        (*path && !pz_draft_open(&transcript, path, &error)))
        return pz_console_report(&error);
    judge.referee.transcript = *path ? &transcript : NULL;

    pz_exit code =
        judge.editing
            ? referee_random_levels(session, &judge)
            : pz_batch_run(session, &(pz_batch){ .run = referee_games, .context = &judge });
    return *path ? pz_output_finish(&transcript, code) : code;
}

const pz_command pz_judge_command = {
    .name = "judge",
    .operands = "[FILE...] -- PLAYER...",
    .summary = "referee a program that plays a game with dice",
    .details = "Runs PLAYER once for each game, and speaks the game's protocol with it. The "
               "games are played on each level of the files or, with no FILE, each on a new "
               "random level. A game may take --time-limit, or else chance.game_time. The first "
               "fault on a level ends its games, with a verdict that names the game and query.",
    .flags = flags,
    .flags_size = sizeof(judge_flags),
    .takes_program = true,
    .searches = PZ_SEARCHES_NOT,
    .run = run,
};
