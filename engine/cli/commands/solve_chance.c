/* engine solve, for a game with dice: it plays itself on the levels of a file, or else against a
 * judge on standard input and output. */
#include "cli/commands/solve.h"

#include "chance/protocol_client.h"
#include "cli/batch.h"
#include "cli/case_iterator.h"
#include "output/answer.h"
#include "output/console.h"
#include "output/tally.h"
#include "support/file.h"
#include "support/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define OUT_OF_TIME_NOTICE "chance.game_time was running out, so the player stopped planning"

#define COLUMNS                                                                           \
    "file,case,title,status,cost,optimal,moves," PZ_TALLY_FIELDS ",expected,error_bound," \
    "lower_bound,limit,strategy,expanded,generated,stored,seconds,message,warnings"

enum { EXPECTED_DECIMALS = 9 };

/* The games on one level. The result holds the worst of them. */
typedef struct series {
    pz_player player;
    pz_tally tally;
    pz_result result;
} series;

static bool play_games(pz_job *job, series *games)
{
    const pz_settings *settings = &job->session->engine->settings;
    pz_path moves = { 0 };
    uint64_t game = 1;
    for (pz_cost cost; game <= (uint64_t)settings->chance.games; game++) {
        if (!pz_budget_poll(&job->budget) ||
            !pz_player_play(&games->player, (uint64_t)settings->engine.seed, game, &moves, &cost))
            break;
        if (games->player.cut_short)
            pz_job_note(job, "game %" PRIu64 ": " OUT_OF_TIME_NOTICE, game);
        pz_tally_add(&games->tally, cost);
        if (games->tally.worst_game == game) {
            pz_path spare = games->result.path;
            games->result.path = moves;
            games->result.cost = cost;
            moves = spare;
        }
    }
    pz_path_free(&moves);
    return game > (uint64_t)settings->chance.games;
}

static void write_json(pz_job *job, const series *games)
{
    pz_job_open_json(job);
    pz_result_write_json(job->query, &games->result, pz_now() - job->budget.started, &job->out);
    pz_tally_write_json(&games->tally, &job->out);
    if (games->player.has_expected) {
        /* The bound has to cover the rounding of both figures. */
        const double last_decimal = 1e-9;
        pz_json_real(&job->out, "expected", games->player.expected, EXPECTED_DECIMALS);
        pz_json_real(&job->out, "error_bound", games->player.error_bound + last_decimal,
                     EXPECTED_DECIMALS);
    }
    pz_json_end_line(&job->out);
}

static pz_exit write_text(pz_job *job, const series *games, pz_exit code)
{
    if (code == PZ_EXIT_OK && games->tally.games == 1)
        return pz_answer_write(job->query, &games->result, &job->out) ? code : pz_job_fail(job);
    pz_text_printf(&job->out, "Case %" PRIu64 ": ", job->query.puzzle->origin.number);
    if (code == PZ_EXIT_OK)
        pz_tally_write(&games->tally, &job->out);
    else
        pz_text_add(&job->out, pz_status_name(games->result.status));
    pz_text_add_char(&job->out, '\n');
    return code;
}

static void add_notes(pz_job *job, const series *games, pz_exit code)
{
    const pz_player *player = &games->player;
    if (player->has_expected)
        pz_job_note(job, "expected cost with best play %.6f, with an error of at most %.1e",
                    player->expected, player->error_bound);
    else if (code == PZ_EXIT_OK)
        pz_job_note(job, "this play by %s is not proved optimal", player->strategy_name);

    pz_text line = { 0 };
    if (code == PZ_EXIT_LIMIT && games->tally.games > 0) {
        pz_tally_write(&games->tally, &line);
        pz_job_note(job, "until then: %s", pz_text_string(&line));
        pz_text_clear(&line);
    }
    if (job->session->engine->settings.engine.stats) {
        pz_result_write_statistics(&games->result, pz_now() - job->budget.started, &line);
        pz_job_note(job, "%s", pz_text_string(&line));
    }
    pz_text_free(&line);
}

static pz_exit play_level(pz_job *job)
{
    const pz_settings *settings = &job->session->engine->settings;
    pz_space space = pz_space_core(job->query);
    series games = { 0 };
    bool played =
        pz_player_init(&games.player, &space, settings->search.strategy, &settings->chance) &&
        play_games(job, &games);
    pz_player_free(&games.player);

    pz_exit code = played ? PZ_EXIT_OK : pz_job_note_error(job);
    games.result.status = played                  ? PZ_STATUS_SOLVED
                          : code == PZ_EXIT_LIMIT ? PZ_STATUS_LIMIT
                                                  : PZ_STATUS_ERROR;
    games.result.has_solution = played;
    games.result.strategy = games.player.strategy_name;
    games.result.statistics = games.player.statistics;
    add_notes(job, &games, code);
    if (pz_job_wants_json(job))
        write_json(job, &games);
    else
        code = write_text(job, &games, code);
    pz_result_free(&games.result);
    return code;
}

typedef struct judged_game {
    pz_player player;
    bool warned_of_time;
} judged_game;

static bool send_line(const char *line, void *context, pz_error *error)
{
    judged_game *game = context;
    if (game->player.cut_short && !game->warned_of_time)
        pz_console_notice(OUT_OF_TIME_NOTICE);
    game->warned_of_time = game->player.cut_short;
    return dprintf(STDOUT_FILENO, "%s\n", line) > 0 ||
           pz_file_error(error, "write to", "the judge", errno);
}

static bool play_judged_game(pz_session *session, pz_query query, pz_source *judge)
{
    const pz_settings *settings = &session->engine->settings;
    pz_space space = pz_space_core(query);
    judged_game game = { 0 };
    bool won =
        pz_player_init(&game.player, &space, settings->search.strategy, &settings->chance) &&
        pz_player_converse(&game.player, (uint64_t)settings->engine.seed, judge, send_line, &game);
    if (settings->engine.stats) {
        pz_result result = { .strategy = game.player.strategy_name,
                             .statistics = game.player.statistics };
        pz_text line = { 0 };
        pz_result_write_statistics(&result, pz_now() - query.budget->started, &line);
        pz_console_notice("%s", pz_text_string(&line));
        pz_text_free(&line);
    }
    pz_player_free(&game.player);
    return won;
}

static pz_exit play_against_judge(pz_session *session)
{
    if (session->engine->settings.engine.format != PZ_FORMAT_TEXT)
        pz_console_notice("warning: engine.format has no effect in a game against a judge; name a "
                          "FILE to have the game play itself");
    pz_case_iterator iterator = { .session = session };
    pz_case *puzzle;
    pz_error error = { 0 };
    if (pz_case_iterator_next(&iterator, &puzzle, &error) == PZ_READ_LEVEL) {
        pz_budget budget;
        pz_session_budget(session, &budget);
        pz_console_note(&puzzle->warnings);
        pz_query query = { puzzle, &budget, &error };
        error.kind = PZ_ERROR_NONE;
        if (pz_case_prepare(query) && play_judged_game(session, query, iterator.reader.source))
            error.kind = PZ_ERROR_NONE;
    }
    pz_case_free(puzzle);
    pz_case_iterator_close(&iterator);
    return error.kind ? pz_console_report(&error) : PZ_EXIT_OK;
}

pz_exit pz_solve_chance(pz_session *session)
{
    if (!session->operands[0] && pz_chance_of(session->engine->plugin.game)->protocol)
        return play_against_judge(session);
    return pz_batch_run(session,
                        &(pz_batch){ .run = play_level, .parallel = true, .columns = COLUMNS });
}
