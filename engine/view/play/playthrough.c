#include "view/play/playthrough.h"

/* Unless the user sets a time limit. */
#define SEARCH_SECONDS 5.0
/* Tables that are cut short are lost, so a key does not stop the first moments. */
#define SECONDS_BEFORE_POLLING 0.1
#define POLLING_SECONDS 0.02

static void start_budget(pz_playthrough *play, double seconds, uint64_t nodes)
{
    pz_budget_init(&play->budget, play->query.puzzle->setup->memory, play->settings->cores,
                   play->query.puzzle->setup->cancelled, seconds, nodes);
    play->query.error->kind = PZ_ERROR_NONE;
}

static bool take(pz_playthrough *play, size_t index)
{
    pz_walker *walker = &play->scene.walker;
    if (!pz_path_push(&play->moves, walker->legal.steps[index].move, &play->budget))
        return pz_query_out_of_memory(play->query);
    pz_walker_take(walker, index);
    return true;
}

static bool roll_and_draw(pz_playthrough *play)
{
    pz_walker *walker = &play->scene.walker;
    pz_text_clear(&play->rolled);
    while (pz_walker_at_roll(walker)) {
        if (!pz_walker_can_go_on(walker) || !take(play, pz_walker_roll(walker, &play->dice)))
            return false;
        char name[PZ_MOVE_NAME_SIZE];
        pz_move_name(play->query.puzzle, play->moves.moves[play->moves.length - 1], name);
        pz_text_printf(&play->rolled, "%s%s", play->rolled.length ? " " : "", name);
    }
    return pz_scene_draw(&play->scene);
}

bool pz_playthrough_init(pz_playthrough *play, pz_case *puzzle, const pz_play_settings *settings,
                         pz_error *error)
{
    pz_query query = { puzzle, &play->budget, error };
    *play = (pz_playthrough){ .settings = settings,
                              .query = query,
                              .has_dice = pz_chance_of(query.puzzle->setup->game),
                              .dice = pz_game_luck(settings->seed, 1, PZ_LUCK_DICE) };
    start_budget(play, 0, 0);
    return pz_case_prepare(query) && pz_scene_init(&play->scene, query) && roll_and_draw(play);
}

void pz_playthrough_free(pz_playthrough *play)
{
    if (play->has_player)
        pz_player_free(&play->player);
    pz_scene_free(&play->scene);
    pz_path_free(&play->moves);
    pz_path_free(&play->plan);
    pz_text_free(&play->rolled);
}

bool pz_playthrough_play(pz_playthrough *play, size_t index)
{
    const pz_step step = play->scene.walker.legal.steps[index];
    pz_path *plan = &play->plan;
    if (play->prospect == PZ_PROSPECT_WINNABLE && plan->length &&
        plan->moves[plan->length - 1] == step.move) {
        plan->length--;
        play->plan_cost -= step.cost;
    } else if (play->prospect != PZ_PROSPECT_LOST) {
        play->prospect = PZ_PROSPECT_UNKNOWN;
    }
    return take(play, index) && roll_and_draw(play);
}

/* Plays the first `length` moves again. Returns how many of them came before the last choice. */
static size_t rewind_to(pz_playthrough *play, size_t length)
{
    pz_walker *walker = &play->scene.walker;
    size_t last_choice = 0;
    pz_walker_place(walker, walker->space.start);
    walker->cost = walker->steps = 0;
    for (size_t i = 0; i < length; i++) {
        last_choice = pz_walker_at_roll(walker) ? last_choice : i;
        pz_walker_play(walker, play->moves.moves[i]);
    }
    play->moves.length = length;
    play->prospect = PZ_PROSPECT_UNKNOWN;
    return last_choice;
}

bool pz_playthrough_undo(pz_playthrough *play)
{
    rewind_to(play, rewind_to(play, play->moves.length));
    return roll_and_draw(play);
}

bool pz_playthrough_restart(pz_playthrough *play)
{
    rewind_to(play, 0);
    return roll_and_draw(play);
}

static void stop_on_input(const pz_budget *budget, void *context)
{
    (void)budget;
    pz_playthrough *play = context;
    play->budget.next_progress = pz_now() + POLLING_SECONDS;
    if (play->settings->has_input())
        pz_budget_stop(&play->budget, PZ_STOP_INTERRUPT);
}

static bool search(pz_playthrough *play, const char *strategy)
{
    pz_search_settings settings = *play->settings->search;
    settings.strategy = strategy;
    settings.checkpoint = "";
    start_budget(play, settings.time_limit > 0 ? settings.time_limit : SEARCH_SECONDS,
                 (uint64_t)settings.node_limit);
    play->budget.on_progress = stop_on_input;
    play->budget.progress_context = play;
    play->budget.next_progress = play->budget.started + SECONDS_BEFORE_POLLING;

    pz_request request = { .space = play->scene.walker.space,
                           .settings = &settings,
                           .tables = play->settings->tables,
                           .no_statistics = true };
    request.space.start = play->scene.walker.state;
    pz_result result;
    pz_solve(&request, &result);
    pz_case_free_transient(play->query.puzzle);
    /* A move that the game cannot work out, somewhere ahead, is no reason to stop playing. */
    if (result.status == PZ_STATUS_ERROR && !play->budget.refused) {
        pz_result_free(&result);
        return false;
    }

    pz_path_free(&play->plan);
    play->plan = result.path;
    pz_path_reverse(&play->plan);
    play->plan_cost = result.cost;
    play->plan_score = result.score;
    play->plan_is_optimal = result.optimal;
    play->prospect = result.has_solution                      ? PZ_PROSPECT_WINNABLE
                     : result.status == PZ_STATUS_UNSOLVABLE  ? PZ_PROSPECT_LOST
                     : play->budget.stop == PZ_STOP_INTERRUPT ? play->prospect
                                                              : PZ_PROSPECT_TOO_HARD;
    start_budget(play, 0, 0);
    return true;
}

bool pz_playthrough_search(pz_playthrough *play, bool settle_for_any)
{
    if (play->has_dice || pz_playthrough_is_won(play))
        return true;
    if (play->prospect == PZ_PROSPECT_UNKNOWN && !search(play, play->settings->search->strategy))
        return false;
    return !settle_for_any || play->prospect != PZ_PROSPECT_TOO_HARD || search(play, "anytime");
}

static bool ask_player(pz_playthrough *play, size_t *index)
{
    const pz_play_settings *settings = play->settings;
    pz_space space = pz_space_core(play->query);
    if (!play->has_player) {
        play->has_player = true;
        play->dice_settings = *settings->chance;
        /* The user's thinking must not count against the player's time. */
        play->dice_settings.game_time = 0;
        if (!pz_player_init(&play->player, &space, settings->search->strategy,
                            &play->dice_settings) ||
            !pz_player_begin(&play->player, settings->seed, 1))
            return false;
    }
    return pz_player_choose(&play->player, &play->scene.walker, index);
}

bool pz_playthrough_suggest(pz_playthrough *play, size_t *index)
{
    *index = SIZE_MAX;
    if (pz_playthrough_is_won(play))
        return true;
    if (play->has_dice)
        return ask_player(play, index);
    if (!pz_playthrough_search(play, true))
        return false;
    const pz_successors *legal = &play->scene.walker.legal;
    for (size_t i = 0; play->prospect == PZ_PROSPECT_WINNABLE && i < legal->count; i++)
        if (legal->steps[i].move == play->plan.moves[play->plan.length - 1])
            *index = i;
    return true;
}
