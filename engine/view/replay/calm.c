#include "view/replay/calm.h"

#include "search/maximise/score.h"
#include "support/hash.h"
#include "view/replay/side_search.h"
#include "workbench/verify/verdict.h"

#define MOST_SECONDS 1.0

enum { CACHED_HEROES = 1 << 14 };

typedef struct cached_hero {
    uint64_t checksum; /* of a state */
    int cell;
    bool is_known;
} cached_hero;

typedef struct calm_search {
    pz_side_search search;
    pz_cost cost;     /* of the solution */
    bool *is_on_path; /* for each cell */
    size_t hero_moves;
    bool could_wait; /* at some step that takes the hero back to a cell */
    cached_hero *heroes;
} calm_search;

/* Whether some legal move changes the state and leaves the hero where it is. */
static bool can_wait(pz_scene *scene, int hero)
{
    const pz_walker *walker = &scene->walker;
    for (size_t i = 0; i < walker->legal.count; i++) {
        const void *next = pz_successor_state(&walker->legal, i);
        if (memcmp(next, walker->state, walker->space.shape.state_size) != 0 &&
            pz_scene_find_hero(scene, next) == hero)
            return true;
    }
    return false;
}

/* Leaves the walker at the end of the path. False if it does not get there with a hero. */
static bool survey_path(calm_search *self, const pz_path *path)
{
    pz_scene *scene = &self->search.scene;
    pz_walker *walker = &scene->walker;
    int hero = scene->hero;
    while (hero != PZ_NO_CELL && walker->steps < path->length) {
        self->is_on_path[hero] = true;
        if (!pz_budget_poll(&self->search.budget) ||
            !pz_walker_play(walker, path->moves[walker->steps]))
            return false;
        int from = hero;
        hero = pz_scene_find_hero(scene, walker->state);
        self->hero_moves += hero != from;
        if (hero != from && hero != PZ_NO_CELL && self->is_on_path[hero] && !self->could_wait)
            self->could_wait = can_wait(scene, hero);
    }
    if (hero != PZ_NO_CELL)
        self->is_on_path[hero] = true;
    return hero != PZ_NO_CELL;
}

/* Finding the hero costs far more than a move, and the search meets each state several times. */
static int hero_of(calm_search *self, const void *state)
{
    pz_scene *scene = &self->search.scene;
    uint64_t checksum = pz_checksum(0, state, scene->walker.space.shape.state_size);
    cached_hero *entry = &self->heroes[checksum % CACHED_HEROES];
    if (!entry->is_known || entry->checksum != checksum)
        *entry = (cached_hero){ checksum, pz_scene_find_hero(scene, state), true };
    return entry->cell;
}

/* Keeps to the path's cells, and adds 1 to a move of the hero. With `cost_factor` above the number
 * of such moves, no number of them outweighs a unit of the game's own cost. */
static void charge_for_moving(void *context, const void *state, pz_successors *out, size_t first)
{
    calm_search *self = context;
    int from = hero_of(self, state);
    size_t end = out->count;
    out->count = first;
    for (size_t i = first; i < end; i++) {
        const pz_step step = out->steps[i];
        const void *next = pz_successor_state(out, i);
        int to = hero_of(self, next);
        if (to != PZ_NO_CELL && self->is_on_path[to] && step.cost <= self->cost)
            memmove(pz_emit(out, step.move, step.cost * self->search.cost_factor + (to != from)),
                    next, out->state_size);
    }
}

static void find_calmer_path(calm_search *self, const pz_search_settings *settings, pz_path *path)
{
    pz_side_search *search = &self->search;
    search->on_expansion = charge_for_moving;
    search->context = self;
    search->only_goal = search->scene.walker.state;
    search->cost_factor = self->hero_moves + 1;
    pz_result calmer = pz_side_search_run(search, settings, NULL);
    if (calmer.status == PZ_STATUS_SOLVED && calmer.cost / search->cost_factor == self->cost &&
        calmer.cost % search->cost_factor < self->hero_moves) {
        pz_path paced = *path;
        *path = calmer.path;
        calmer.path = paced;
    }
    pz_result_free(&calmer);
}

void pz_calm_solution(const pz_request *request, pz_result *result)
{
    pz_query query = request->space.query;
    const pz_game *game = query.puzzle->setup->game;
    if (!result->optimal || pz_ties_go_to_first(request) || pz_scoring_of(game) ||
        result->cost >= PZ_COST_MAX / 2 / (result->path.length + 1))
        return;

    /* Asked for here, so that the side search's short limit cannot cut its preparation off. */
    if (!pz_case_extension(query, game->extensions, PZ_EXT_DRAWING))
        return;

    calm_search self = { .cost = result->cost };
    const pz_scene *scene = &self.search.scene;
    if (pz_side_search_init(&self.search, query, MOST_SECONDS))
        self.is_on_path = pz_budget_alloc(&self.search.budget, scene->area, sizeof(bool));
    if (self.is_on_path && survey_path(&self, &result->path) && self.could_wait)
        self.heroes = pz_budget_alloc(&self.search.budget, CACHED_HEROES, sizeof *self.heroes);
    if (self.heroes)
        find_calmer_path(&self, request->settings, &result->path);
    pz_memory_free(self.heroes);
    pz_memory_free(self.is_on_path);
    pz_side_search_free(&self.search);
}
