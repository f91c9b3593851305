#include "search/closed/graph.h"

enum { FIRST_NODES = 192 };

const char *pz_guided_graph_lacks(const pz_search *search)
{
    const char *lack = pz_evaluator_lacks(search);
    return lack ? lack : pz_store_lacks(search);
}

const char *pz_guessing_graph_lacks(const pz_search *search)
{
    bool guesses = pz_space_extension(&search->space, PZ_EXT_GUIDANCE);
    return guesses ? pz_store_lacks(search) : pz_guided_graph_lacks(search);
}

bool pz_graph_open(pz_graph *graph, pz_search *search, const pz_space *space, unsigned flags)
{
    *graph = (pz_graph){ .search = search,
                         .space = *space,
                         .flags = flags,
                         .store = pz_store_hashed(space->query, space->shape.state_size),
                         .meter = pz_meter_start(search->budget),
                         .expanded_before = search->result->statistics.expanded,
                         .max_cost = search->max_cost };
    if ((flags & PZ_GRAPH_GUESSES) && !search->settings->heuristic_host)
        graph->guidance = pz_space_extension(space, PZ_EXT_GUIDANCE);
    if ((flags & PZ_GRAPH_GUIDED) && !pz_evaluator_open(&graph->evaluator, search))
        return false;
    if (search->settings->store == PZ_STORE_RANKED && !(flags & PZ_GRAPH_HASHED)) {
        pz_ranks ranks = pz_ranks_of(space);
        if (!pz_store_use_ranks(&graph->store, &ranks))
            return false;
    }
    graph->may_rank = search->settings->store == PZ_STORE_AUTO && !(flags & PZ_GRAPH_HASHED);
    graph->children =
        pz_budget_alloc(search->budget, space->shape.max_successors + 1, sizeof *graph->children);
    bool opened = graph->children && pz_successors_init(&graph->successors, space, 1);
    graph->scratch = graph->successors.scratch;
    return opened;
}

static void borrow_evaluator(pz_graph *graph, const pz_graph *owner)
{
    graph->evaluator = owner->evaluator;
    graph->evaluator.open = false;
}

pz_graph pz_graph_like(const pz_graph *other)
{
    pz_graph graph = { .search = other->search,
                       .space = other->space,
                       .store = pz_store_hashed(other->space.query, other->space.shape.state_size),
                       .meter = pz_meter_start(other->search->budget),
                       .max_cost = other->max_cost };
    borrow_evaluator(&graph, other);
    return graph;
}

void pz_graph_clear(pz_graph *graph)
{
    pz_store_free(&graph->store);
    pz_memory_free(graph->nodes);
    graph->nodes = NULL;
    graph->capacity = 0;
}

void pz_graph_close(pz_graph *graph)
{
    if (!graph->search)
        return;
    graph->search->result->statistics.stored += graph->store.count;
    pz_meter_finish(&graph->meter);
    pz_evaluator_close(&graph->evaluator, graph->search);
    pz_graph_clear(graph);
    pz_successors_free(&graph->successors);
    pz_memory_free(graph->children);
}

static pz_cost evaluate(const pz_graph *graph, const void *state)
{
    return pz_evaluator_estimate(&graph->evaluator, state, graph->scratch);
}

static pz_cost refined(const pz_graph *graph, const void *state, pz_cost left)
{
    return graph->refiner ? graph->refiner(graph->refiner_context, state, left) : left;
}

/* Most guided searches see few of the ranks, and would pay for all. So they start by hashing. */
static bool consider_ranks(pz_graph *graph)
{
    enum { FEW_STATES = 1 << 14, RANKS_PER_STATE = 24, MEMORY_SHARE = 4 };
    if (!graph->may_rank || graph->store.count < FEW_STATES)
        return true;
    pz_ranks ranks = pz_ranks_of(&graph->space);
    size_t room = pz_memory_available(graph->search->budget->memory) / MEMORY_SHARE;
    graph->may_rank = ranks.ranking && ranks.size <= room / sizeof(pz_id);
    if (!graph->may_rank || ranks.size / RANKS_PER_STATE > graph->store.count)
        return graph->space.query.error->kind == PZ_ERROR_NONE;
    graph->may_rank = false;
    return pz_store_use_ranks(&graph->store, &ranks);
}

static bool grow(pz_graph *graph, size_t needed)
{
    return pz_budget_reserve(graph->search->budget, &graph->nodes, &graph->capacity,
                             needed > FIRST_NODES ? needed : FIRST_NODES, sizeof *graph->nodes) &&
           consider_ranks(graph);
}

bool pz_graph_number(pz_graph *graph, const void *states, size_t count, pz_id *ids)
{
    size_t needed = graph->store.count + count;
    if ((needed > graph->capacity && !grow(graph, needed)) ||
        !pz_store_add(&graph->store, states, count, ids))
        return false;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&graph->nodes[ids[i]]);
    return true;
}

bool pz_graph_add(pz_graph *graph, const void *states, size_t count, pz_id *ids)
{
    enum { ESTIMATES_PER_POLL = 64 };
    pz_budget *budget = graph->search->budget;
    size_t known = graph->store.count;
    if (!pz_graph_number(graph, states, count, ids))
        return false;
    for (size_t id = known; id < graph->store.count; id++) {
        if ((id - known + 1) % ESTIMATES_PER_POLL == 0 && !pz_budget_poll(budget))
            return false;
        const void *state = pz_store_state(&graph->store, (pz_id)id);
        bool goal = graph->space.is_goal(graph->space.level, state);
        pz_node_init(&graph->nodes[id], goal,
                     goal ? 0 : refined(graph, state, evaluate(graph, state)));
    }
    return true;
}

bool pz_graph_add_root(pz_graph *graph, const void *state, pz_id *id)
{
    if (!pz_graph_add(graph, state, 1, id))
        return false;
    graph->nodes[*id].cost = 0;
    return true;
}

bool pz_graph_begin(pz_graph *graph, pz_search *search, unsigned flags, pz_status *status)
{
    pz_id start;
    if (!pz_graph_open(graph, search, &search->space, flags) ||
        !pz_graph_add_root(graph, search->space.start, &start)) {
        *status = pz_search_failure(search);
        return false;
    }
    *status = PZ_STATUS_UNSOLVABLE;
    if (graph->nodes[start].estimate == PZ_HOPELESS)
        return false;
    *status = PZ_STATUS_LIMIT;
    return pz_search_prove(search, graph->nodes[start].estimate);
}

bool pz_graph_generate(pz_graph *graph, const void *state)
{
    if (!pz_meter_spend(&graph->meter, 1))
        return false;
    pz_successors *successors = &graph->successors;
    size_t count = pz_space_expand(&graph->space, state, successors);
    graph->search->result->statistics.expanded++;
    graph->search->result->statistics.generated += count;
    /* A game that refused a move, or was told to stop, has left some out. */
    return graph->search->budget->stop == PZ_STOP_NONE &&
           pz_steps_check(&graph->space, successors->steps, count);
}

bool pz_graph_expand(pz_graph *graph, pz_id id)
{
    graph->expanded = id;
    return pz_graph_generate(graph, pz_store_state(&graph->store, id)) &&
           pz_graph_add(graph, graph->successors.states, graph->successors.count, graph->children);
}

uint64_t pz_graph_guess(const pz_graph *graph, pz_id id)
{
    if (!graph->guidance || graph->nodes[id].goal)
        return graph->nodes[id].estimate;
    uint64_t guess = graph->guidance->guess(graph->space.level, pz_store_state(&graph->store, id),
                                            graph->scratch);
    return guess < PZ_HOPELESS ? guess : PZ_HOPELESS - 1;
}

static bool estimate_again(pz_graph *graph, bool evaluator_changed)
{
    enum { NODES_PER_POLL = 256 };
    for (size_t id = 0; id < graph->store.count; id++) {
        if (id % NODES_PER_POLL == 0 && !pz_budget_poll(graph->search->budget))
            return false;
        pz_node *node = &graph->nodes[id];
        const void *state = pz_store_state(&graph->store, (pz_id)id);
        if (node->goal || node->estimate == PZ_HOPELESS)
            continue;
        pz_cost left = evaluator_changed ? evaluate(graph, state) : node->estimate;
        node->estimate = pz_node_estimate(refined(graph, state, left)) & PZ_HOPELESS;
    }
    return true;
}

bool pz_graph_refine(pz_graph *graph, pz_refiner *refiner, const void *context)
{
    graph->refiner = refiner;
    graph->refiner_context = context;
    return estimate_again(graph, false);
}

bool pz_graph_review(pz_graph *graph, bool *changed)
{
    const pz_database *before = graph->evaluator.patterns.database;
    if (!pz_evaluator_review(&graph->evaluator, graph->search))
        return false;
    *changed = graph->evaluator.patterns.database != before;
    return !*changed || estimate_again(graph, true);
}

bool pz_graph_follow(pz_graph *graph, const pz_graph *other)
{
    borrow_evaluator(graph, other);
    return estimate_again(graph, true);
}

bool pz_graph_path_to(const pz_graph *graph, pz_id id, pz_path *path)
{
    path->length = 0;
    for (const pz_node *node = &graph->nodes[id]; node->parent != PZ_NO_ID;
         node = &graph->nodes[node->parent])
        if (!pz_path_push(path, node->via, graph->search->budget))
            return false;
    pz_path_reverse(path);
    return true;
}

bool pz_graph_trace(const pz_graph *graph, pz_id id)
{
    pz_result *result = graph->search->result;
    result->has_solution = false;
    return pz_graph_path_to(graph, id, &result->path);
}

pz_status pz_graph_solved(const pz_graph *graph, pz_id goal)
{
    if (!pz_graph_trace(graph, goal))
        return pz_search_failure(graph->search);
    return pz_search_price(graph->search);
}

pz_status pz_graph_exhausted(const pz_graph *graph)
{
    if (!graph->cut_off)
        return PZ_STATUS_UNSOLVABLE;
    return graph->missed_cheaper ? pz_search_inconclusive(graph->search)
                                 : pz_search_too_costly(graph->search);
}
