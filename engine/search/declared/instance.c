#include "search/declared/instance.h"

#include "model/derived/rewriting/excursion.h"

/* Early cases may be unlike later ones, and those may have other rules. */
enum { MOST_LEVERAGE = 8 };

static pz_budget *budget_of(const pz_instance *instance)
{
    return instance->search->budget;
}

static bool run_out(const pz_instance *instance)
{
    return pz_budget_stop(budget_of(instance), PZ_STOP_MEMORY);
}

bool pz_trail_add(pz_instance *instance, pz_states *trail, const uint64_t *state)
{
    for (size_t word = 0; word < instance->task->words; word++)
        if (!PZ_ARRAY_PUSH(budget_of(instance)->memory, *trail, state[word]))
            return run_out(instance);
    return true;
}

static bool add_root(pz_instance *instance, const uint64_t *state, pz_cost cost)
{
    return pz_trail_add(instance, &instance->roots, state) &&
           PZ_ARRAY_PUSH(budget_of(instance)->memory, instance->root_costs, cost);
}

/* Several walkers start at stops. One alone may start anywhere. */
static bool add_first_legs(pz_instance *instance)
{
    const pz_walks *walks = &instance->derivation->rewriting.walks;
    uint64_t after[PZ_MAX_STATE_WORDS], root[PZ_MAX_STATE_WORDS];
    if (walks->walkers.count > 1)
        return pz_walks_translate(walks, instance->stepwise_start, root) &&
               add_root(instance, root, 0);
    pz_excursion excursion;
    bool added =
        pz_excursion_init(&excursion, walks) &&
        pz_excursion_survey(&excursion, walks->walkers.variables[0], instance->stepwise_start);
    for (size_t i = 0; added && i < excursion.legs.count; i++) {
        pz_leg_follow(walks, &excursion.legs.items[i], instance->stepwise_start, after, root);
        added = add_root(instance, root, excursion.legs.items[i].cost);
    }
    pz_excursion_free(&excursion);
    return added;
}

/* On a pipe, as many as there have been. Levels below a file of rules are known to share those. */
static uint64_t expect_cases(const pz_search *search, pz_resources *shared)
{
    uint64_t earlier = shared->cases++;
    if (shared->derivation->switches.for_one_start || search->own_tables)
        return 0;
    uint64_t ahead = search->space.query.puzzle->cases_ahead;
    if (ahead == UINT64_MAX)
        return earlier;
    earlier += search->space.query.puzzle->rules != NULL;
    return ahead < MOST_LEVERAGE * earlier ? ahead : MOST_LEVERAGE * earlier;
}

bool pz_instance_init(pz_instance *instance, pz_search *search, pz_resources *shared,
                      const uint64_t *stepwise_start)
{
    *instance = (pz_instance){ search,
                               shared,
                               shared->derivation,
                               shared->derivation->task,
                               stepwise_start,
                               expect_cases(search, shared),
                               .meter = pz_meter_start(search->budget) };
    instance->legal =
        pz_budget_alloc(search->budget, instance->task->max_successors, sizeof(uint32_t));
    return (instance->legal &&
            (pz_instance_is_composed(instance) ? add_first_legs(instance)
                                               : add_root(instance, stepwise_start, 0))) ||
           run_out(instance);
}

static void record_databases(const pz_instance *instance, pz_heuristic_use *use)
{
    use->table_count = instance->databases->plan.count;
    use->table_bytes = instance->databases->plan.entries;
    use->has_estimate = true;
    use->first_estimate = PZ_DEAD_END;
    for (size_t i = 0; i < instance->root_costs.count; i++) {
        pz_cost left = pz_databases_estimate(instance->databases,
                                             instance->roots.items + i * instance->task->words);
        if (left != PZ_DEAD_END && instance->root_costs.items[i] + left < use->first_estimate)
            use->first_estimate = instance->root_costs.items[i] + left;
    }
}

static void record_use(const pz_instance *instance, pz_heuristic_use *use)
{
    const uint64_t *saved = instance->savings;
    if (instance->databases)
        record_databases(instance, use);
    if (instance->databases || saved[PZ_SAVED_BY_GAPS] || saved[PZ_SAVED_BY_TOURS] ||
        saved[PZ_SAVED_BY_POTENTIALS])
        use->name = "derived";
}

void pz_instance_free(pz_instance *instance)
{
    if (instance->search->heuristic_use)
        record_use(instance, instance->search->heuristic_use);
    pz_meter_finish(&instance->meter);
    pz_memory_free(instance->legal);
    pz_memory_free(instance->roots.items);
    pz_memory_free(instance->root_costs.items);
}

int64_t pz_instance_leverage(const pz_instance *instance)
{
    uint64_t ratio = instance->cases_ahead / instance->shared->cases;
    return ratio > 1 ? (int64_t)ratio : 1;
}

void pz_instance_grant_databases(pz_instance *instance, int64_t work)
{
    instance->database_grants += work;
    instance->shared->database_grants += work;
}

/* Larger databases save most of the work ahead. This case is taken to be half done, and the mean of
 * a few is not trusted. */
static int64_t database_credit(const pz_instance *instance)
{
    const pz_resources *shared = instance->shared;
    int64_t cases = (int64_t)(shared->cases - shared->database_cases) + 1;
    int64_t ahead = (int64_t)instance->cases_ahead;
    ahead = ahead < MOST_LEVERAGE * cases ? ahead : MOST_LEVERAGE * cases;
    return instance->database_grants + shared->database_grants / (cases + 3) * ahead * 2 / 3;
}

uint64_t pz_instance_first_lesson(const pz_instance *instance)
{
    const pz_switches *switches = &instance->derivation->switches;
    uint64_t price = pz_potentials_price(instance->task);
    if (!switches->potentials || price == UINT64_MAX)
        return UINT64_MAX;
    return switches->after ? price : 0;
}

bool pz_instance_grow_perimeter(pz_instance *instance, size_t widest)
{
    return pz_perimeter_grow(&instance->shared->perimeter, widest, budget_of(instance),
                             &instance->meter, &instance->search->result->statistics);
}

const pz_databases *pz_instance_databases(pz_instance *instance)
{
    const pz_search *search = instance->search;
    if (!search->settings->patterns)
        return NULL;
    pz_error failure;
    failure.kind = PZ_ERROR_NONE;
    pz_database_order order = { .cache = search->own_tables ? "" : search->settings->table_cache,
                                .budget = search->budget,
                                .cache_error = &failure };
    double started = search->heuristic_use ? pz_now() : 0;
    pz_resources *shared = instance->shared;
    if (pz_derivation_grow_databases(shared->derivation, instance->roots.items, order,
                                     database_credit(instance))) {
        shared->database_grants = instance->database_grants = 0;
        shared->database_cases = shared->cases;
    }
    if (search->heuristic_use)
        search->heuristic_use->table_seconds += pz_now() - started;
    if (failure.kind != PZ_ERROR_NONE)
        pz_search_warn(search, "%s", failure.message);

    const pz_databases *largest = instance->derivation->databases;
    for (size_t i = 0; largest && largest != instance->databases && i < instance->root_costs.count;
         i++)
        if (!pz_databases_cover(largest, instance->roots.items + i * instance->task->words, true))
            return instance->databases;
    return instance->databases = largest;
}

bool pz_trail_add_branch(pz_instance *instance, pz_states *trail, const pz_tree *tree, pz_id id)
{
    size_t words = instance->task->words, first = trail->count;
    for (; id != PZ_NO_ID; id = tree->links[id].parent)
        if (!pz_trail_add(instance, trail, pz_tree_state(tree, id)))
            return false;
    uint64_t held[PZ_MAX_STATE_WORDS];
    for (size_t last = trail->count - words; first < last; first += words, last -= words) {
        pz_state_assign(held, trail->items + first, words);
        pz_state_assign(trail->items + first, trail->items + last, words);
        pz_state_assign(trail->items + last, held, words);
    }
    return true;
}

bool pz_trail_add_approach(pz_instance *instance, pz_states *trail)
{
    const pz_perimeter *perimeter = &instance->shared->perimeter;
    size_t words = instance->task->words, before = trail->count;
    uint64_t state[PZ_MAX_STATE_WORDS];
    pz_state_assign(state, trail->items + trail->count - words, words);
    pz_orbits_reduce(&instance->derivation->orbits, state, 1);
    while (perimeter->exists && pz_perimeter_approach(perimeter, state, instance->legal))
        if (!pz_trail_add(instance, trail, state))
            return false;
    instance->savings[PZ_SAVED_BY_PERIMETER] += trail->count > before;
    return true;
}

/* It may overwrite `state`. `wanted` stands for its orbit. */
static bool stands_for(const pz_instance *instance, const uint64_t *wanted, uint64_t *state)
{
    pz_orbits_reduce(&instance->derivation->orbits, state, 1);
    return pz_states_equal(state, wanted, instance->task->words);
}

static bool push_action(pz_instance *instance, pz_path *path, uint32_t action)
{
    return pz_path_push(path, instance->derivation->rewriting.stepwise->actions[action].origin,
                        budget_of(instance));
}

static bool take_step(pz_instance *instance, uint64_t *state, const uint64_t *wanted)
{
    const pz_task *task = instance->task;
    uint32_t *legal = instance->legal;
    uint64_t next[PZ_MAX_STATE_WORDS];
    uint32_t best = PZ_NONE;
    for (size_t i = 0, count = pz_task_legal(task, state, legal); i < count; i++) {
        pz_task_apply(task, legal[i], state, next, task->words);
        if ((best == PZ_NONE || task->actions[legal[i]].cost < task->actions[best].cost) &&
            stands_for(instance, wanted, next))
            best = legal[i];
    }
    if (best == PZ_NONE)
        return true; /* the replay of the solution will object */
    pz_task_apply(task, best, state, next, task->words);
    pz_state_assign(state, next, task->words);
    return push_action(instance, &instance->search->result->path, best);
}

/* Its cost is PZ_EXHAUSTED if there is none. The excursion is left with its walker's walks. */
static bool find_leg(const pz_instance *instance, const uint64_t *state, const uint64_t *wanted,
                     pz_excursion *excursion, pz_leg *best)
{
    const pz_walks *walks = &instance->derivation->rewriting.walks;
    uint64_t after[PZ_MAX_STATE_WORDS], composed[PZ_MAX_STATE_WORDS];
    uint32_t walker = PZ_NONE;
    *best = (pz_leg){ PZ_EXHAUSTED, walks->walkers.variables[0] };
    for (size_t i = 0; i < walks->walkers.count; i++) {
        if (!pz_excursion_survey(excursion, walker = walks->walkers.variables[i], state))
            return false;
        for (const pz_leg *leg = excursion->legs.items;
             leg < excursion->legs.items + excursion->legs.count; leg++) {
            pz_leg_follow(walks, leg, state, after, composed);
            if (leg->cost < best->cost && stands_for(instance, wanted, composed))
                *best = *leg;
        }
    }
    return best->walker == walker || pz_excursion_survey(excursion, best->walker, state);
}

static bool take_leg(pz_instance *instance, uint64_t *state, const uint64_t *wanted,
                     pz_excursion *excursion)
{
    const pz_walks *walks = &instance->derivation->rewriting.walks;
    uint64_t after[PZ_MAX_STATE_WORDS], composed[PZ_MAX_STATE_WORDS];
    pz_leg leg;
    if (!find_leg(instance, state, wanted, excursion, &leg))
        return false;
    if (leg.cost == PZ_EXHAUSTED)
        return true; /* the replay of the solution will object */
    pz_leg_follow(walks, &leg, state, after, composed);
    pz_state_assign(state, after, walks->from->words);

    pz_path *path = &instance->search->result->path;
    size_t first = path->length;
    bool pushed = leg.event == PZ_NONE || push_action(instance, path, leg.event);
    for (uint32_t place = leg.place; pushed && excursion->previous[place] != PZ_NONE;
         place = excursion->previous[place])
        pushed = push_action(instance, path, excursion->taken[place]);
    if (path->length > first)
        pz_path_reverse(&(pz_path){ path->moves + first, path->length - first });
    return pushed;
}

bool pz_trail_follow(pz_instance *instance, pz_states *trail)
{
    const pz_task *task = instance->task;
    bool composed = pz_instance_is_composed(instance);
    uint64_t state[PZ_MAX_STATE_WORDS] = { 0 };
    pz_state_assign(state, instance->stepwise_start,
                    instance->derivation->rewriting.stepwise->words);
    pz_excursion excursion = { 0 };
    bool going = !composed || pz_excursion_init(&excursion, &instance->derivation->rewriting.walks);
    instance->search->result->path.length = 0;
    pz_orbits_reduce(&instance->derivation->orbits, trail->items, trail->count / task->words);
    for (size_t at = composed ? 0 : task->words; going && at < trail->count; at += task->words)
        going = composed ? take_leg(instance, state, trail->items + at, &excursion)
                         : take_step(instance, state, trail->items + at);
    pz_excursion_free(&excursion);
    return going || run_out(instance);
}
