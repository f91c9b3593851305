/* The task becomes a coloured hypergraph, whose automorphisms are found by refining colours and
 * singling out one fact at a time (McKay, 1981). Colours are hashes, so every candidate is checked
 * against the edges themselves. */
#include "model/derived/symmetry.h"

#include "model/wander.h"

#include <stdlib.h>

enum { MOST_EDGES = 1 << 18, MOST_LEVELS = 48, MOST_ROUNDS = 400, MOST_STEPS = 1 << 23 };

enum { SAMPLES = 4, STEPS_PER_SAMPLE = 24 };

/* Vertices are numbered: facts, variables, copies, actions, goals. Unused ends repeat the last one.
 */
typedef struct hyperedge {
    uint32_t kind, ends[3];
} hyperedge;

typedef struct ranked {
    uint64_t colour;
    uint32_t vertex;
} ranked;

typedef struct symmetry_finder {
    const pz_task *task;
    size_t vertex_count;
    pz_action_effect *copies; /* each effect with a source, once; in order */
    size_t copy_count;
    PZ_ARRAY(hyperedge) edges;
    uint64_t *roles;       /* the colours before refinement, which are exact */
    uint64_t *sums;        /* by vertex */
    ranked *colour_counts; /* a hash table of colours, where `vertex` is a count */
    size_t colour_table_size;
    int rounds_left;

    /* The first descent, and its colours at each level. */
    uint64_t *first[MOST_LEVELS + 1], *trial[MOST_LEVELS + 1];
    uint64_t signatures[MOST_LEVELS + 1];
    uint32_t singled[MOST_LEVELS];
    size_t depth;
    ranked *first_order, *trial_order;
    uint32_t *mapping; /* by vertex */
    uint64_t *samples; /* states that the start leads to, end to end */
    pz_arena arena;
} symmetry_finder;

static void add_edge(symmetry_finder *self, uint32_t kind, uint32_t a, uint32_t b, uint32_t c)
{
    self->arena.failed |=
        self->edges.count == MOST_EDGES ||
        !PZ_ARRAY_PUSH(self->arena.memory, self->edges, (hyperedge){ kind, { a, b, c } });
}

static int compare_effects(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(pz_action_effect));
}

static uint32_t vertex_of_copy(const symmetry_finder *self, const pz_action_effect *copy)
{
    return (uint32_t)(self->task->fact_count + self->task->variable_count +
                      (size_t)(copy - self->copies));
}

/* Many actions may share one, which has an edge for each value. */
static void add_copies(symmetry_finder *self)
{
    const pz_task *task = self->task;
    pz_action_effect *copies = self->copies;
    size_t listed = 0, count = 0;
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            if (effect->source != PZ_NONE)
                copies[listed++] = *effect;
    qsort(copies, listed, sizeof *copies, compare_effects);
    for (size_t i = 0; i < listed; i++)
        if (count == 0 || compare_effects(&copies[count - 1], &copies[i]) != 0)
            copies[count++] = copies[i];
    self->copy_count = count;
    for (size_t i = 0; i < count; i++)
        for (uint32_t old = 0; old < task->sizes[copies[i].source]; old++)
            add_edge(self, PZ_THEN_MAP, vertex_of_copy(self, &copies[i]),
                     pz_fact(task, copies[i].source, old),
                     pz_fact(task, copies[i].variable, pz_effect_result(task, &copies[i], old)));
}

static void add_action(symmetry_finder *self, const pz_action *action, uint32_t vertex)
{
    const pz_task *task = self->task;
    PZ_FOR_CONDITIONS (condition, action) {
        uint32_t first = task->first_fact[condition->variable], operand = condition->operand;
        if (condition->kind != PZ_IF_SAME)
            add_edge(self, condition->kind, vertex, first + operand, first + operand);
        for (uint32_t value = 0; condition->kind == PZ_IF_SAME && value < task->sizes[operand];
             value++) {
            add_edge(self, PZ_IF_SAME, vertex, first + value, pz_fact(task, operand, value));
            add_edge(self, PZ_IF_SAME, vertex, pz_fact(task, operand, value), first + value);
        }
    }
    PZ_FOR_EFFECTS (effect, action) {
        uint32_t end = effect->source == PZ_NONE
                           ? pz_fact(task, effect->variable, effect->value)
                           : vertex_of_copy(self, bsearch(effect, self->copies, self->copy_count,
                                                          sizeof *effect, compare_effects));
        add_edge(self, PZ_THEN_SET, vertex, end, end);
    }
}

/* Facts and variables that no action mentions are told apart: swapping them would gain nothing. */
static void assign_roles(symmetry_finder *self)
{
    enum { FACT, VARIABLE, COPY, ACTION, GOAL };
    enum { BY_GOAL = 1, BY_ACTION = 2 };
    const pz_task *task = self->task;
    uint64_t *mentioned = self->sums, *role = self->roles + task->fact_count;
    for (const hyperedge *each = self->edges.items; each < self->edges.items + self->edges.count;
         each++)
        for (size_t end = 1; end < 3; end++)
            mentioned[each->ends[end]] |=
                each->ends[0] + task->goal_count < self->vertex_count ? BY_ACTION : BY_GOAL;
    for (uint64_t variable = 0; variable < task->variable_count; variable++) {
        uint64_t idle[BY_ACTION] = { 0 };
        for (size_t fact = task->first_fact[variable]; fact < task->first_fact[variable + 1];
             fact++)
            self->roles[fact] =
                (mentioned[fact] & BY_ACTION ? 0 : ++idle[mentioned[fact]]) << 3 | FACT;
        *role++ =
            (idle[0] + idle[BY_GOAL] == task->sizes[variable] ? variable + 1 : 0) << 3 | VARIABLE;
    }
    for (size_t i = 0; i < self->copy_count; i++)
        *role++ = COPY;
    for (size_t i = 0; i < task->action_count; i++)
        *role++ = (uint64_t)task->actions[i].cost << 3 | ACTION;
    for (size_t i = 0; i < task->goal_count; i++)
        *role++ = GOAL;
}

static bool build_graph(symmetry_finder *self)
{
    const pz_task *task = self->task;
    size_t effects = 0;
    for (size_t i = 0; i < task->action_count; i++)
        effects += task->actions[i].effect_count;
    if (effects > MOST_EDGES || !PZ_ARENA_NEW(&self->arena, self->copies, effects))
        return false;
    add_copies(self);
    uint32_t vertex = (uint32_t)(task->fact_count + task->variable_count + self->copy_count);
    self->vertex_count = vertex + task->action_count + task->goal_count;
    for (self->colour_table_size = 1; self->colour_table_size < 2 * self->vertex_count;)
        self->colour_table_size *= 2;
    for (size_t i = 0; !self->arena.failed && i < task->action_count; i++)
        add_action(self, &task->actions[i], vertex++);
    for (size_t i = 0; !self->arena.failed && i < task->goal_count; i++)
        add_action(self, &task->goals[i], vertex++);
    if (self->arena.failed || self->vertex_count > MOST_EDGES)
        return false;
    PZ_ARENA_NEW(&self->arena, self->roles, self->vertex_count);
    PZ_ARENA_NEW(&self->arena, self->sums, self->vertex_count);
    PZ_ARENA_NEW(&self->arena, self->colour_counts, self->colour_table_size);
    PZ_ARENA_NEW(&self->arena, self->first[0], self->vertex_count);
    if (self->arena.failed)
        return false;
    assign_roles(self);
    for (uint32_t fact = 0; fact < task->fact_count; fact++)
        add_edge(self, PZ_OPERATOR, (uint32_t)task->fact_count + task->variable_of[fact], fact,
                 fact);
    return !self->arena.failed;
}

static ranked *census_entry(const symmetry_finder *self, uint64_t colour)
{
    for (size_t at = colour;; at++) {
        ranked *entry = &self->colour_counts[at & (self->colour_table_size - 1)];
        if (entry->vertex == 0 || entry->colour == colour)
            return entry;
    }
}

static size_t count_colours(symmetry_finder *self, const uint64_t *colours)
{
    size_t count = 0;
    memset(self->colour_counts, 0, self->colour_table_size * sizeof *self->colour_counts);
    for (size_t vertex = 0; vertex < self->vertex_count; vertex++) {
        ranked *entry = census_entry(self, colours[vertex]);
        entry->colour = colours[vertex];
        count += entry->vertex++ == 0;
    }
    return count;
}

/* Returns a signature, which is the same for colourings that a symmetry maps to each other. */
static uint64_t refine(symmetry_finder *self, uint64_t *colours)
{
    uint64_t signature = 0;
    for (size_t before = 0, count = 1; count > before && self->rounds_left-- > 0;) {
        memcpy(self->sums, colours, self->vertex_count * sizeof *colours);
        for (const hyperedge *each = self->edges.items;
             each < self->edges.items + self->edges.count; each++) {
            uint64_t hash = pz_mix(each->kind + colours[each->ends[0]] +
                                   3 * colours[each->ends[1]] + 9 * colours[each->ends[2]]);
            for (uint64_t end = 0; end < 3; end++)
                self->sums[each->ends[end]] += hash * (4 * end + 1);
        }
        for (size_t vertex = 0; vertex < self->vertex_count; vertex++)
            signature += colours[vertex] = pz_mix(self->sums[vertex]);
        before = count;
        count = count_colours(self, colours);
    }
    return signature;
}

static uint64_t single_out(symmetry_finder *self, const uint64_t *colours, uint32_t fact,
                           uint64_t *refined)
{
    memcpy(refined, colours, self->vertex_count * sizeof *colours);
    refined[fact] = pz_mix(refined[fact] + 1);
    return refine(self, refined);
}

/* A fact that shares its colour with as few others as may be, just after a refinement. */
static uint32_t undecided_fact(const symmetry_finder *self, const uint64_t *colours)
{
    uint32_t best = PZ_NONE, fewest = UINT32_MAX;
    for (uint32_t fact = 0; fact < self->task->fact_count; fact++) {
        uint32_t alike = census_entry(self, colours[fact])->vertex;
        if (alike > 1 && alike < fewest) {
            best = fact;
            fewest = alike;
        }
    }
    return best;
}

static int compare_ranked(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return (a->colour > b->colour) - (a->colour < b->colour);
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(hyperedge));
}

static void sort_by_colour(const symmetry_finder *self, const uint64_t *colours, ranked *order)
{
    for (uint32_t vertex = 0; vertex < self->vertex_count; vertex++)
        order[vertex] = (ranked){ colours[vertex], vertex };
    qsort(order, self->vertex_count, sizeof *order, compare_ranked);
}

/* Singles out facts until all differ. False if they did from the start, or it cannot be done. */
static bool descend_first(symmetry_finder *self)
{
    size_t affordable = MOST_STEPS / (self->edges.count + self->vertex_count);
    self->rounds_left = affordable < MOST_ROUNDS ? (int)affordable : MOST_ROUNDS;
    for (size_t vertex = 0; vertex < self->vertex_count; vertex++)
        self->first[0][vertex] = pz_mix(self->roles[vertex] + 1);
    refine(self, self->first[0]);
    for (uint32_t fact; (fact = undecided_fact(self, self->first[self->depth])) != PZ_NONE;) {
        size_t level = self->depth++;
        if (level == MOST_LEVELS || self->rounds_left <= 0 ||
            !PZ_ARENA_NEW(&self->arena, self->first[level + 1], self->vertex_count) ||
            !PZ_ARENA_NEW(&self->arena, self->trial[level + 1], self->vertex_count))
            return false;
        self->singled[level] = fact;
        self->signatures[level + 1] =
            single_out(self, self->first[level], fact, self->first[level + 1]);
    }
    if (self->depth == 0 || !PZ_ARENA_NEW(&self->arena, self->first_order, self->vertex_count) ||
        !PZ_ARENA_NEW(&self->arena, self->trial_order, self->vertex_count) ||
        !PZ_ARENA_NEW(&self->arena, self->mapping, self->vertex_count))
        return false;
    sort_by_colour(self, self->first[self->depth], self->first_order);
    qsort(self->edges.items, self->edges.count, sizeof(hyperedge), compare_edges);
    return true;
}

/* Maps the end of the first descent to the end of this one, and checks that it is a symmetry. */
static bool maps_onto(symmetry_finder *self, const uint64_t *colours)
{
    uint32_t *mapping = self->mapping;
    sort_by_colour(self, colours, self->trial_order);
    for (size_t i = 0; i < self->vertex_count; i++) {
        uint32_t from = self->first_order[i].vertex, to = self->trial_order[i].vertex;
        if (self->roles[from] != self->roles[to])
            return false;
        mapping[from] = to;
    }
    for (const hyperedge *each = self->edges.items; each < self->edges.items + self->edges.count;
         each++) {
        hyperedge image = {
            each->kind, { mapping[each->ends[0]], mapping[each->ends[1]], mapping[each->ends[2]] }
        };
        if (!bsearch(&image, self->edges.items, self->edges.count, sizeof image, compare_edges))
            return false;
    }
    return true;
}

/* Looks for a symmetry that puts `fact` in the place of the one singled out at this level. */
static bool descend(symmetry_finder *self, size_t level, const uint64_t *colours, uint32_t fact)
{
    uint64_t *refined = self->trial[level + 1];
    if (colours[fact] != self->first[level][self->singled[level]] || self->rounds_left <= 0 ||
        single_out(self, colours, fact, refined) != self->signatures[level + 1])
        return false;
    if (level + 1 == self->depth)
        return maps_onto(self, refined);
    for (uint32_t next = 0; next < self->task->fact_count; next++)
        if (descend(self, level + 1, refined, next))
            return true;
    return false;
}

static bool fixes(const pz_task *task, const uint32_t *images, const uint64_t *state)
{
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        if (!pz_fact_holds(task, state,
                           images[pz_fact(task, variable, pz_state_get(task, state, variable))]))
            return false;
    return true;
}

static bool take_samples(symmetry_finder *self, const uint64_t *start)
{
    const pz_task *task = self->task;
    pz_random random = pz_random_stream(0, 0);
    if (!PZ_ARENA_NEW(&self->arena, self->samples, SAMPLES * task->words))
        return false;
    for (size_t i = 0; i < SAMPLES; i++) {
        pz_state_assign(self->samples + i * task->words, start, task->words);
        pz_task_wander(task, STEPS_PER_SAMPLE, &random, self->samples + i * task->words);
    }
    return true;
}

/* Such as turning a corner's three stickers and their three colours alike. It saves nothing. */
static bool is_idle(const symmetry_finder *self, const uint32_t *images)
{
    for (size_t i = 0; i < SAMPLES; i++)
        if (!fixes(self->task, images, self->samples + i * self->task->words))
            return false;
    return true;
}

static bool contains(const pz_symmetries *group, const uint32_t *element, size_t facts)
{
    for (size_t i = 0; i < group->count; i++)
        if (memcmp(group->images + i * facts, element, facts * sizeof *element) == 0)
            return true;
    return false;
}

/* Adds an element and all products. There must be room for one more than `most`. If the group would
 * grow past that, or gain an idle element, it stays as it was. */
static bool extend(const symmetry_finder *self, pz_symmetries *group, size_t most)
{
    const uint32_t *element = self->mapping;
    size_t before = group->count, facts = self->task->fact_count;
    memcpy(group->images + group->count++ * facts, element, facts * sizeof *element);
    for (size_t i = 1; i < group->count && group->count <= most; i++)
        for (size_t j = 1; j <= before && group->count <= most; j++) {
            uint32_t *product = group->images + group->count * facts;
            for (size_t fact = 0; fact < facts; fact++)
                product[fact] = group->images[j * facts + group->images[i * facts + fact]];
            group->count += !contains(group, product, facts);
        }
    bool fits = group->count <= most;
    for (size_t i = before; fits && i < group->count; i++)
        fits = !is_idle(self, group->images + i * facts);
    group->count = fits ? group->count : before;
    return fits;
}

static bool reaches(const pz_symmetries *group, size_t facts, uint32_t from, uint32_t to)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->images[i * facts + from] == to)
            return true;
    return false;
}

static void collect(symmetry_finder *self, pz_symmetries *group, size_t most)
{
    size_t facts = self->task->fact_count;
    for (uint32_t fact = 0; fact < facts; fact++)
        group->images[fact] = fact;
    group->count = 1;
    for (size_t level = self->depth; level-- > 0;)
        for (uint32_t fact = 0; fact < facts && 2 * group->count <= most; fact++)
            if (!reaches(group, facts, self->singled[level], fact) &&
                descend(self, level, self->first[level], fact))
                extend(self, group, most);
}

pz_symmetries pz_symmetries_find(const pz_task *task, const uint64_t *start, size_t most)
{
    symmetry_finder self = { task, .arena.memory = task->arena.memory };
    pz_symmetries group = { 0 };
    if (most > 1 && build_graph(&self) && descend_first(&self) && take_samples(&self, start))
        group.images =
            pz_memory_alloc(self.arena.memory, (most + 1) * task->fact_count, sizeof *group.images);
    if (group.images)
        collect(&self, &group, most);
    pz_memory_free(self.edges.items);
    pz_arena_free(&self.arena);
    group.count = group.count > 1 ? group.count : 0;
    return group;
}

void pz_symmetry_apply(const pz_task *task, const uint32_t *images, const uint64_t *state,
                       uint64_t *image)
{
    memset(image, 0, task->words * sizeof *image);
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t fact = images[pz_fact(task, variable, pz_state_get(task, state, variable))];
        pz_state_put(task, image, task->variable_of[fact], pz_fact_value(task, fact));
    }
}

bool pz_symmetries_fix(const pz_symmetries *group, const pz_task *task, const uint64_t *state)
{
    for (size_t i = 1; i < group->count; i++)
        if (fixes(task, group->images + i * task->fact_count, state))
            return true;
    return false;
}
