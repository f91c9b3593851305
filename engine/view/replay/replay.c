#include "view/replay/replay.h"

#include "host/move_list.h"
#include "search/maximise/score.h"
#include "view/keys.h"

#include <inttypes.h>
#include <stdio.h>

void pz_replay_free(pz_replay *replay)
{
    pz_path_free(&replay->path);
    pz_text_free(&replay->verdict);
    pz_scene_free(&replay->scene);
}

PZ_PRINTF(3, 4) static void add_fact(pz_replay *replay, const char *name, const char *format, ...)
{
    pz_fact *fact = &replay->facts[replay->fact_count++];
    fact->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fact->value, sizeof fact->value, format, arguments);
    va_end(arguments);
}

static void note_cost(pz_replay *replay, const pz_result *result)
{
    if (result->has_solution) {
        add_fact(replay, "Cost", "%" PRIu64, result->cost);
        pz_text_printf(&replay->verdict, "cost %" PRIu64 ", %sproved optimal", result->cost,
                       result->optimal ? "" : "not ");
    }
    if (!result->optimal && result->lower_bound > 0) {
        add_fact(replay, "Lower bound", "%" PRIu64, result->lower_bound);
        pz_text_printf(&replay->verdict, "; no solution costs less than %" PRIu64,
                       result->lower_bound);
    }
}

static void note_score(pz_replay *replay, const pz_result *result)
{
    if (result->has_solution) {
        add_fact(replay, "Score", "%" PRId64, result->score);
        pz_text_printf(&replay->verdict, "score %" PRId64 ", %sproved optimal", result->score,
                       result->optimal ? "" : "not ");
    }
    if (!result->optimal && result->upper_bound != PZ_UNBOUNDED) {
        add_fact(replay, "Upper bound", "%" PRId64, result->upper_bound);
        pz_text_printf(&replay->verdict, "; no solution scores more than %" PRId64,
                       result->upper_bound);
    }
}

void pz_replay_take_result(pz_replay *replay, pz_result *result)
{
    static const pz_replay_outcome outcomes[] = { [PZ_STATUS_SOLVED] = PZ_REPLAY_SOLVED,
                                                  [PZ_STATUS_UNSOLVABLE] = PZ_REPLAY_UNSOLVABLE,
                                                  [PZ_STATUS_LIMIT] = PZ_REPLAY_LIMIT,
                                                  [PZ_STATUS_GAVE_UP] = PZ_REPLAY_GAVE_UP };
    replay->outcome = outcomes[result->status];
    replay->path = result->path;
    result->path = (pz_path){ 0 };

    pz_text *verdict = &replay->verdict;
    if (result->status == PZ_STATUS_LIMIT) {
        pz_error limit;
        pz_budget_explain(replay->query.budget, &limit);
        pz_text_printf(verdict, "%s with %s", limit.message,
                       result->has_solution ? "" : "no solution found");
    } else if (result->status == PZ_STATUS_GAVE_UP) {
        pz_text_printf(verdict, "%s gave up with no solution found", result->strategy);
    }
    if (result->status == PZ_STATUS_UNSOLVABLE)
        pz_text_add(verdict, "proved unsolvable");
    else if (result->maximised)
        note_score(replay, result);
    else
        note_cost(replay, result);

    if (result->has_solution)
        add_fact(replay, "Steps", "%zu", replay->path.length);
    add_fact(replay, "Strategy", "%s", result->strategy);
    add_fact(replay, "Expanded", "%" PRIu64, result->statistics.expanded);
    add_fact(replay, "Generated", "%" PRIu64, result->statistics.generated);
}

/* Where the user's moves first stand on a goal. */
typedef struct arrival {
    bool reached;
    size_t step;
    pz_text value; /* "at cost 7" */
} arrival;

static void note_arrival(const pz_walker *walker, arrival *first)
{
    if (first->reached || !pz_walker_at_goal(walker))
        return;
    *first = (arrival){ .reached = true, .step = walker->steps };
    pz_write_goal_value(walker, &first->value);
}

static void judge_moves(pz_replay *replay, const pz_walker *walker, const arrival *first)
{
    pz_text *verdict = &replay->verdict;
    bool has_cost = !pz_scoring_of(replay->query.puzzle->setup->game);
    replay->outcome = first->reached ? PZ_REPLAY_SOLVED : PZ_REPLAY_UNFINISHED;
    if (replay->illegal_move[0]) {
        replay->outcome = PZ_REPLAY_ILLEGAL;
        pz_text_printf(verdict, "step %zu is illegal: ", walker->steps + 1);
        pz_walker_explain(walker, replay->illegal_move, verdict);
        if (first->reached)
            pz_text_printf(verdict, "; the level was solved at step %zu", first->step);
    } else if (first->reached && first->step < walker->steps) {
        pz_text_printf(verdict, "these moves solve the level at step %zu, %s, and go on",
                       first->step, pz_text_string(&first->value));
    } else if (has_cost) {
        pz_text_printf(verdict, "these moves cost %" PRIu64 " and %s", walker->cost,
                       first->reached ? "solve the level" : "stop short of the goal");
    } else {
        pz_text_printf(verdict, "these moves %s%s",
                       first->reached ? "solve the level " : "stop short of the goal",
                       pz_text_string(&first->value));
    }
    if (has_cost && !replay->illegal_move[0])
        add_fact(replay, "Cost", "%" PRIu64, walker->cost);
    add_fact(replay, replay->illegal_move[0] ? "Legal steps" : "Steps", "%zu", walker->steps);
}

bool pz_replay_take_moves(pz_replay *replay, const char *moves)
{
    pz_query query = replay->query;
    pz_space space = pz_space_core(query);
    pz_walker walker;
    arrival first = { 0 };
    pz_text list = { 0 };
    bool good =
        pz_walker_init(&walker, &space) && pz_walker_take_list(&walker, pz_span_of(moves), &list);
    pz_span rest = pz_text_span(&list);
    while (good) {
        note_arrival(&walker, &first);
        char name[PZ_MOVE_NAME_SIZE];
        pz_move move;
        if (!pz_next_move_name(query.puzzle->setup->game, &rest, name))
            break;
        if (!pz_walker_play_named(&walker, name, &move)) {
            memcpy(replay->illegal_move, name, sizeof name);
            break;
        }
        good = pz_path_push(&replay->path, move, query.budget) && pz_budget_poll(query.budget);
    }
    if (good)
        judge_moves(replay, &walker, &first);
    pz_text_free(&list);
    pz_text_free(&first.value);
    pz_walker_free(&walker);
    return good ? !query.error->kind : pz_query_fail(query);
}

void pz_replay_note_game_of_dice(pz_replay *replay, pz_cost cost, int64_t seed,
                                 const char *strategy)
{
    replay->outcome = PZ_REPLAY_SOLVED;
    pz_text_printf(&replay->verdict, "won at cost %" PRIu64 " with the dice of seed %" PRId64, cost,
                   seed);
    add_fact(replay, "Cost", "%" PRIu64, cost);
    add_fact(replay, "Steps", "%zu", replay->path.length);
    add_fact(replay, "Strategy", "%s", strategy);
}

void pz_replay_note_error(pz_replay *replay)
{
    const pz_error *error = replay->query.error;
    replay->outcome = error->kind == PZ_ERROR_LIMIT ? PZ_REPLAY_LIMIT : PZ_REPLAY_ERROR;
    replay->fact_count = 0;
    replay->illegal_move[0] = '\0';
    pz_text_clear(&replay->verdict);
    pz_text_printf(&replay->verdict, "%s%s%s", error->message, error->excerpt[0] ? "\n" : "",
                   error->excerpt);
}

bool pz_replay_step(pz_replay *replay)
{
    pz_walker *walker = &replay->scene.walker;
    if (walker->steps == replay->path.length || replay->query.error->kind)
        return false;
    /* A game leaves out moves only once the budget has stopped. */
    return (pz_budget_poll(replay->query.budget) &&
            pz_walker_play(walker, replay->path.moves[walker->steps])) ||
           pz_query_fail(replay->query);
}

void pz_replay_write_place(const pz_replay *replay, pz_text *out)
{
    const pz_case *puzzle = replay->query.puzzle;
    if (replay->file) {
        pz_text_add_one_line(out, replay->file);
        pz_text_add(out, ", ");
    }
    pz_text_printf(out, "case %" PRIu64, puzzle->origin.number);
}

int pz_replay_illegal_cell(const pz_replay *replay, int hero)
{
    const pz_scene *scene = &replay->scene;
    int key = pz_key_bound_to(scene, replay->illegal_move);
    if (hero == PZ_NO_CELL || !pz_key_is_arrow(key))
        return hero;
    int on_floor = hero % (scene->rows * scene->cols);
    int beside =
        pz_neighbour(on_floor, (pz_direction)(key - PZ_ARROW_UP), scene->rows, scene->cols);
    return beside < 0 ? hero : hero - on_floor + beside;
}
