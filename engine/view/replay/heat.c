#include "view/replay/heat.h"

#include "search/closed/word_set.h"
#include "search/maximise/score.h"
#include "support/hash.h"
#include "support/names.h"
#include "view/replay/side_search.h"

#define MOST_SECONDS 1.0

typedef struct heat_counter {
    pz_side_search search;
    pz_heat heat;
    pz_cell *start;
    pz_word_set counted; /* checksums of states, since a search may expand one many times */
} heat_counter;

static bool make_room(heat_counter *self)
{
    enum { FIRST_ROOM = 1024 };
    pz_word_set *counted = &self->counted;
    return counted->count < counted->room ||
           pz_word_set_resize(counted, 2 * counted->count + FIRST_ROOM, &self->search.budget);
}

static void count_state(heat_counter *self, const void *state)
{
    pz_scene *scene = &self->search.scene;
    if (!make_room(self))
        return;
    uint64_t checksum = pz_checksum(0, state, scene->walker.space.shape.state_size);
    uint64_t hash = pz_word_hash(checksum);
    /* Nearly every state is new, so the hero is looked for while its bucket is fetched. */
    __builtin_prefetch(pz_word_set_home(&self->counted, hash));
    int hero = self->heat.is_of_hero ? pz_scene_find_hero(scene, state) : PZ_NO_CELL;
    if (!pz_word_set_add(&self->counted, checksum, hash))
        return;

    self->heat.positions++;
    if (hero != PZ_NO_CELL)
        self->heat.counts[hero]++;
    else if (!self->heat.is_of_hero && pz_scene_draw_state(scene, state))
        for (size_t i = 0; i < scene->area; i++)
            self->heat.counts[i] += memcmp(&scene->cells[i], &self->start[i], sizeof(pz_cell)) != 0;
}

static void count_expansion(void *context, const void *state, pz_successors *out, size_t first)
{
    (void)out, (void)first;
    count_state(context, state);
}

/* The user's own strategy, if single moves and a heuristic are all that it needs. */
static const char *strategy_to_watch(const char *chosen)
{
    const char *const *watchable =
        PZ_NAMES("bfs", "dijkstra", "astar", "dfs", "greedy", "wastar", "beam");
    return pz_name_is_among(chosen, watchable) ? chosen : NULL;
}

static void count_search(heat_counter *self, const pz_search_settings *settings)
{
    self->search.on_expansion = count_expansion;
    self->search.context = self;
    pz_result result =
        pz_side_search_run(&self->search, settings, strategy_to_watch(settings->strategy));
    self->heat.is_whole = result.status != PZ_STATUS_LIMIT && result.status != PZ_STATUS_ERROR;
    pz_result_free(&result);
}

static void count_path(heat_counter *self, const pz_path *path)
{
    pz_walker *walker = &self->search.scene.walker;
    do
        count_state(self, walker->state);
    while (walker->steps < path->length && pz_budget_poll(&self->search.budget) &&
           pz_walker_play(walker, path->moves[walker->steps]));
    self->heat.is_whole = walker->steps == path->length;
}

static bool begin_counting(heat_counter *self)
{
    const pz_scene *scene = &self->search.scene;
    pz_budget *budget = &self->search.budget;
    self->heat.is_of_hero = scene->hero != PZ_NO_CELL;
    self->heat.counts = pz_budget_alloc(budget, scene->area, sizeof *self->heat.counts);
    if (self->heat.is_of_hero)
        return self->heat.counts;
    self->start = pz_budget_alloc(budget, scene->area, sizeof *self->start);
    return self->heat.counts && self->start &&
           memcpy(self->start, scene->cells, scene->area * sizeof *self->start);
}

pz_heat pz_heat_measure(const pz_replay *replay, const pz_search_settings *settings)
{
    /* A side search looks for the least cost, which says nothing of a search for a score. */
    if (pz_scoring_of(replay->query.puzzle->setup->game))
        return (pz_heat){ 0 };
    heat_counter self = { 0 };
    if (pz_side_search_init(&self.search, replay->query, MOST_SECONDS) && begin_counting(&self)) {
        if (settings)
            count_search(&self, settings);
        else
            count_path(&self, &replay->path);
    }
    pz_word_set_free(&self.counted);
    pz_memory_free(self.start);
    pz_side_search_free(&self.search);
    return self.heat;
}
