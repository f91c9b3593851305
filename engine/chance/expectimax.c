/* Expectimax: looks a few whole turns ahead, and takes the game's estimate from there. Its effort
 * is counted in nodes and choices, so a seed plays the same game on any machine. */
#include "chance/strategy.h"

#include <float.h>

/* The share of chance.game_time after which the player all but stops thinking. */
#define BRAKE_SHARE 0.75

/* A poor estimate can lead in circles. Once a game is this many times as long as the player's
 * patience, one choice in so many is left to luck, so that every game ends. */
enum { LOST_AFTER_PATIENCES = 8, CHOICES_PER_GUESS = 16 };

typedef struct lookahead {
    void *notebook;
    uint64_t estimates;
    pz_outlook turns[PZ_MAX_LOOKAHEAD]; /* by their distance from the root */
} lookahead;

static bool begin(pz_player *player)
{
    lookahead *self = player->workspace;
    if (!player->chance->study)
        return true;
    pz_memory_free(self->notebook);
    self->notebook = pz_budget_alloc(player->space.query.budget, 1,
                                     player->chance->notebook_size(player->space.level));
    return self->notebook || pz_player_stopped(player);
}

static void finish(pz_player *player)
{
    lookahead *self = player->workspace;
    pz_memory_free(self->notebook);
    for (size_t i = 0; i < PZ_MAX_LOOKAHEAD; i++)
        pz_outlook_free(&self->turns[i]);
}

/* It falls as 1/choices, so the total work grows only with the logarithm of a game's length. */
static int choose_effort(pz_player *player)
{
    const pz_chance_settings *settings = player->settings;
    if (settings->game_time > 0 && pz_now() - player->began > settings->game_time * BRAKE_SHARE)
        player->cut_short = true;
    if (player->cut_short)
        return 0;
    uint64_t effort = PZ_FULL_EFFORT * (uint64_t)settings->patience / player->choices;
    return effort < PZ_FULL_EFFORT ? (int)effort : PZ_FULL_EFFORT;
}

typedef struct lesson {
    const pz_player *player;
    const void *state;
    int effort;
} lesson;

static void study(pz_host *host, void *context)
{
    const lesson *asked = context;
    const pz_player *player = asked->player;
    const lookahead *self = player->workspace;
    player->chance->study(player->space.level, asked->state, self->notebook, asked->effort, host);
}

static bool estimate(pz_player *player, const void *state, double *value)
{
    lookahead *self = player->workspace;
    const pz_chance *chance = player->chance;
    self->estimates++;
    *value = chance->estimate ? chance->estimate(player->space.level, state, self->notebook) : 0;
    return (*value >= 0 && *value <= DBL_MAX) ||
           pz_chance_blame(player->space.query, "an estimate is negative or not finite");
}

/* Leaves the values of the turn from `state` in `outlook`, and uses those after it as well. */
static bool look_ahead(pz_player *player, pz_outlook *outlook, const void *state, int64_t turns)
{
    if (!pz_outlook_open(outlook, player, state))
        return false;
    for (size_t end = 0; end < outlook->turn.end_count; end++) {
        const void *next = pz_turn_end(&outlook->turn, end);
        double *value = &outlook->end_values[end];
        if (player->space.is_goal(player->space.level, next)) {
            *value = 0;
        } else if (turns == 1) {
            if (!estimate(player, next, value))
                return false;
        } else {
            if (!look_ahead(player, outlook + 1, next, turns - 1))
                return false;
            *value = outlook[1].values[0];
        }
    }
    pz_outlook_evaluate(outlook);
    return true;
}

/* Looks one turn further as long as that promises to fit in `allowance` nodes. */
static bool deepen(pz_player *player, const void *state, double allowance)
{
    lookahead *self = player->workspace;
    for (int64_t turns = 1;; turns++) {
        uint64_t before = player->statistics.expanded;
        self->estimates = 0;
        if (!look_ahead(player, self->turns, state, turns))
            return false;
        const pz_turn *last = &self->turns[turns - 1].turn;
        uint64_t next = player->statistics.expanded - before +
                        self->estimates * (last->node_count - last->end_count);
        if (self->estimates == 0 || (double)next > allowance || turns == PZ_MAX_LOOKAHEAD)
            return true;
    }
}

/* A fixed depth loses a turn each time the effort halves. */
static int64_t depth_for(int64_t depth, int effort)
{
    for (int half = PZ_FULL_EFFORT / 2; depth > 1 && effort <= half; half /= 2)
        depth--;
    return depth;
}

static bool choose(pz_player *player, const pz_walker *walker, size_t *index)
{
    lookahead *self = player->workspace;
    const pz_chance_settings *settings = player->settings;
    if (player->choices > LOST_AFTER_PATIENCES * (uint64_t)settings->patience &&
        pz_random_below(&player->random, CHOICES_PER_GUESS) == 0) {
        *index = pz_random_below(&player->random, walker->legal.count);
        return true;
    }

    int effort = choose_effort(player);
    lesson asked = { player, walker->state, effort };
    if (player->chance->study && !pz_case_call(player->space.query, study, &asked, NULL))
        return false;
    bool done =
        settings->depth
            ? look_ahead(player, self->turns, walker->state, depth_for(settings->depth, effort))
            : deepen(player, walker->state, (double)settings->nodes * effort / PZ_FULL_EFFORT);
    if (done)
        *index = pz_turn_best(self->turns->turn.nodes, self->turns->values);
    return done;
}

const pz_chance_strategy pz_expectimax = {
    .name = "expectimax",
    .summary = "with dice: look ahead a few turns, then trust the game's estimate",
    .workspace_size = sizeof(lookahead),
    .begin = begin,
    .finish = finish,
    .choose = choose,
};
