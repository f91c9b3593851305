/* A breadth-first search records every move backward. A flood from the goals then marks the states
 * that can still win. If the search was cut short the flood also starts from the states that it did
 * not expand, so whatever stays unmarked is a dead end for certain. */
#include "workbench/analyze/survey.h"

#include "search/enumerator.h"

/* The rest of the time is kept for the flood. */
#define SHARE_FOR_SEARCH 0.7
enum { STATES_BETWEEN_POLLS = 1 << 12 };

/* Arcs are numbered from 1, so that 0 can end a list. */
typedef struct arc {
    pz_id from;
    uint32_t next; /* of the arcs into the same state */
} arc;

typedef struct vertex {
    uint32_t last_arc;
    pz_id below; /* in the flood's stack */
    bool may_win;
} vertex;

typedef struct surveyor {
    const pz_space *space;
    pz_survey *survey;
    size_t layer_capacity;
    pz_enumerator states;
    size_t expanded;  /* ids follow the order of expansion */
    vertex *vertices; /* by id */
    size_t vertex_count, vertex_capacity;
    arc *arcs;
    size_t arc_count, arc_capacity;
} surveyor;

static bool has_room(const surveyor *self, size_t most_bytes)
{
    size_t per_state = self->states.store.state_size + 2 * sizeof(pz_store_slot) + sizeof(vertex);
    return self->vertex_count * per_state + self->arc_count * sizeof(arc) < most_bytes ||
           pz_error_set(self->space->query.error, PZ_ERROR_LIMIT,
                        "the states fill the %zu MB that they get unless --memory-limit is given",
                        most_bytes >> 20);
}

/* Gives a vertex to each new state, which lies `depth` moves from the start. */
static bool add_vertices(surveyor *self, size_t depth)
{
    pz_budget *budget = self->space->query.budget;
    pz_survey *survey = self->survey;
    const pz_store *store = &self->states.store;
    if (!pz_budget_reserve(budget, &self->vertices, &self->vertex_capacity, store->count,
                           sizeof *self->vertices) ||
        !pz_budget_reserve(budget, &survey->layers, &self->layer_capacity, depth + 1,
                           sizeof *survey->layers))
        return false;
    for (; self->vertex_count < store->count; self->vertex_count++) {
        const void *state = pz_store_state(store, (pz_id)self->vertex_count);
        self->vertices[self->vertex_count] =
            (vertex){ .may_win = self->space->is_goal(self->space->level, state) };
        if (depth == survey->layer_count)
            survey->layers[survey->layer_count++] = (pz_layer_size){ 0 };
        survey->layers[depth].states++;
    }
    return true;
}

/* Records the moves of the state that was just expanded. */
static bool add_arcs(surveyor *self)
{
    pz_budget *budget = self->space->query.budget;
    const pz_enumerator *states = &self->states;
    size_t count = states->successors.count;
    if (self->arc_count + count >= UINT32_MAX)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (!pz_budget_reserve(budget, &self->arcs, &self->arc_capacity, self->arc_count + count + 1,
                           sizeof *self->arcs) ||
        !add_vertices(self, states->depth + 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        vertex *child = &self->vertices[states->children[i]];
        self->arcs[++self->arc_count] = (arc){ states->current, child->last_arc };
        child->last_arc = (uint32_t)self->arc_count;
    }
    self->expanded++;
    return true;
}

static bool search(surveyor *self, size_t most_bytes)
{
    bool going = pz_enumerator_open(&self->states, self->space) && add_vertices(self, 0);
    while (going && pz_enumerator_next(&self->states))
        going = has_room(self, most_bytes) && pz_enumerator_expand(&self->states) && add_arcs(self);
    pz_enumerator_close(&self->states);
    return going || pz_query_fail(self->space->query);
}

static void push(vertex *vertices, pz_id id, pz_id *top)
{
    vertices[id].may_win = true;
    vertices[id].below = *top;
    *top = id;
}

static bool flood(surveyor *self, pz_budget *budget)
{
    vertex *vertices = self->vertices;
    pz_id top = PZ_NO_ID;
    for (pz_id id = 0; id < self->vertex_count; id++)
        if (vertices[id].may_win || id >= self->expanded)
            push(vertices, id, &top);
    for (size_t done = 1; top != PZ_NO_ID; done++) {
        if (done % STATES_BETWEEN_POLLS == 0 && !pz_budget_poll(budget))
            return false;
        uint32_t at = vertices[top].last_arc;
        for (top = vertices[top].below; at; at = self->arcs[at].next)
            if (!vertices[self->arcs[at].from].may_win)
                push(vertices, self->arcs[at].from, &top);
    }
    return true;
}

static void count_dead_ends(const vertex *vertices, pz_survey *survey)
{
    for (size_t depth = 0; depth < survey->layer_count; depth++) {
        pz_layer_size *layer = &survey->layers[depth];
        for (const vertex *end = vertices + layer->states; vertices < end; vertices++)
            layer->dead_ends += !vertices->may_win;
        survey->total.dead_ends += layer->dead_ends;
    }
}

bool pz_survey_level(const pz_space *core, size_t most_bytes, pz_survey *survey)
{
    pz_query query = core->query;
    pz_budget share = pz_budget_share(query.budget, SHARE_FOR_SEARCH, 1);
    pz_space space = *core;
    space.query.budget = &share;
    surveyor self = { .space = &space, .survey = survey };
    survey->has_all_states = search(&self, most_bytes);
    survey->total.states = self.vertex_count;
    pz_budget_merge(query.budget, &share);

    if (flood(&self, query.budget)) {
        count_dead_ends(self.vertices, survey);
        survey->has_all_dead_ends = survey->has_all_states;
    } else {
        pz_query_fail(query);
    }
    if (share.stop == PZ_STOP_MEMORY)
        pz_query_out_of_memory(query);
    pz_memory_free(self.arcs);
    pz_memory_free(self.vertices);
    return survey->has_all_dead_ends;
}

void pz_survey_free(pz_survey *survey)
{
    pz_memory_free(survey->layers);
    *survey = (pz_survey){ 0 };
}
