#include "model/derived/rewriting/walks.h"

#include "model/builder.h"

enum { WORDS = 2, MOST_STEPS_PER_ACTION = 2048, MOST_COMPOSED = 1 << 14 };

/* Values that are required of variables other than the walkers, as bits of a state. */
typedef struct demand {
    uint64_t mask[WORDS], bits[WORDS];
} demand;

/* An action from one place. One that stores values without testing them is also a plain step,
 * where those values are there already. */
typedef struct walk_edge {
    demand as_step, as_event;
    uint64_t passes[WORDS]; /* flags that the step needs, but that it would set in passing */
    bool is_step, is_event;
    uint32_t to, next; /* the next edge from the same place, or PZ_NONE */
} walk_edge;

/* One walk. Places are named by their facts. */
typedef struct label {
    demand needs;
    uint64_t strict[WORDS]; /* the part of them without which it cannot be walked at all */
    uint64_t cost;
    uint32_t place, next; /* the next label of the same place, or PZ_NONE */
    bool beaten;
} label;

typedef struct composer {
    pz_walks *walks;
    walk_edge *edges;                   /* by action */
    uint32_t *first_edge, *first_label; /* by place */
    bool *is_goal_place;
    uint32_t *sizes; /* in the composed task */
    PZ_ARRAY(label) labels;
    int64_t steps_left;
    pz_builder builder;
} composer;

/* False if the two contradict each other. */
static bool merge(demand *sum, const demand *more)
{
    uint64_t clash = 0;
    for (size_t word = 0; word < WORDS; word++) {
        clash |= (sum->bits[word] ^ more->bits[word]) & sum->mask[word] & more->mask[word];
        sum->mask[word] |= more->mask[word];
        sum->bits[word] |= more->bits[word];
    }
    return clash == 0;
}

static bool require(const pz_task *task, demand *sum, uint32_t variable, uint32_t value)
{
    demand one = { 0 };
    pz_state_put(task, one.mask, variable, task->fields[variable].mask);
    pz_state_put(task, one.bits, variable, value);
    return merge(sum, &one);
}

static bool beats(const label *a, const label *b)
{
    uint64_t extra = 0;
    for (size_t word = 0; word < WORDS; word++)
        extra |= a->strict[word] & (~b->strict[word] | (a->needs.bits[word] ^ b->needs.bits[word]));
    return a->cost <= b->cost && extra == 0;
}

static bool only_requires(const pz_action *actions, size_t count)
{
    for (const pz_action *action = actions; action < actions + count; action++)
        PZ_FOR_CONDITIONS (condition, action)
            if (condition->kind != PZ_IF_EQUAL)
                return false;
    return true;
}

static walk_edge edge_of(const pz_task *task, uint32_t walker, const pz_action *action)
{
    walk_edge made = { .is_step = true,
                       .to = pz_fact(task, walker, pz_place_after(action, walker)) };
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->variable != walker)
            require(task, &made.as_event, condition->variable, condition->operand);
    made.as_step = made.as_event;
    const pz_action_effect *stored = NULL;
    size_t stored_count = 0;
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->variable == walker)
            continue;
        made.is_step &= require(task, &made.as_step, effect->variable, effect->value);
        pz_state_put(task, made.passes, effect->variable, task->sizes[effect->variable] == 2);
        stored = effect;
        stored_count++;
    }
    made.is_event = stored_count > 0;
    if (stored_count == 1 && task->sizes[stored->variable] == 2)
        require(task, &made.as_event, stored->variable, !stored->value);
    return made;
}

static void add_stop(composer *self, uint32_t place)
{
    pz_walks *walks = self->walks;
    if (walks->stop_at[place] == PZ_NONE) {
        walks->stop_at[place] = self->sizes[walks->from->variable_of[place]]++;
        walks->stop_count++;
    }
}

static void map_places(composer *self, const uint64_t *start)
{
    pz_walks *walks = self->walks;
    const pz_task *task = walks->from;
    memset(walks->stop_at, 0xff, task->fact_count * sizeof *walks->stop_at);
    memset(self->first_edge, 0xff, task->fact_count * sizeof *self->first_edge);
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        bool is_walker = pz_is_walker(&walks->walkers, variable);
        self->sizes[variable] = is_walker ? 0 : task->sizes[variable];
        walks->place_count += is_walker ? task->sizes[variable] : 0;
        if (is_walker && walks->walkers.count > 1)
            add_stop(self, pz_fact(task, variable, pz_state_get(task, start, variable)));
    }
    for (uint32_t i = 0; i < task->action_count; i++) {
        const pz_action *action = &task->actions[i];
        uint32_t walker = pz_walker_of(&walks->walkers, action);
        uint32_t *first =
            &self->first_edge[pz_fact(task, walker, pz_action_requires(action, walker))];
        self->edges[i] = edge_of(task, walker, action);
        self->edges[i].next = *first;
        *first = i;
        if (self->edges[i].is_event)
            add_stop(self, self->edges[i].to);
    }
    for (size_t i = 0; i < task->goal_count; i++)
        PZ_FOR_CONDITIONS (condition, &task->goals[i]) {
            uint32_t place = pz_fact(task, condition->variable, condition->operand);
            if ((self->is_goal_place[place] = pz_is_walker(&walks->walkers, condition->variable)))
                add_stop(self, place);
        }
}

/* The one flag that the edge requires to be clear and then sets, if it changes nothing else but the
 * place; or PZ_NONE. */
static uint32_t flag_taken(const composer *self, uint32_t edge)
{
    const pz_task *task = self->walks->from;
    uint32_t flag = PZ_NONE, count = 0;
    PZ_FOR_EFFECTS (effect, &task->actions[edge])
        if (!pz_is_walker(&self->walks->walkers, effect->variable)) {
            flag = effect->variable;
            count++;
        }
    return count == 1 && task->sizes[flag] == 2 && !self->edges[edge].is_step ? flag : PZ_NONE;
}

/* Whether the walker can do as well as by an edge that takes a flag, once that flag is set: by
 * staying where he is, or by a step that is otherwise the same. That step then passes the flag, and
 * no other, since the edge needs those set. */
static bool can_do_without(composer *self, uint32_t edge, uint32_t flag)
{
    const pz_task *task = self->walks->from;
    const pz_action *action = &task->actions[edge];
    uint32_t walker = pz_walker_of(&self->walks->walkers, action);
    uint32_t from = pz_fact(task, walker, pz_action_requires(action, walker));
    demand taken = self->edges[edge].as_event;
    pz_state_put(task, taken.bits, flag, !pz_action_requires(action, flag));
    for (uint32_t at = self->first_edge[from]; at != PZ_NONE; at = self->edges[at].next) {
        walk_edge *twin = &self->edges[at];
        if (!twin->is_event && twin->to == self->edges[edge].to &&
            task->actions[at].cost == action->cost &&
            memcmp(&twin->as_step, &taken, sizeof taken) == 0) {
            memset(twin->passes, 0, sizeof twin->passes);
            pz_state_put(task, twin->passes, flag, 1);
            return true;
        }
    }
    return from == self->edges[edge].to;
}

/* Leaves in `passes` only the flags that it never hurts to set, and only for steps with a cost. */
static void find_passes(composer *self)
{
    const pz_task *task = self->walks->from;
    uint64_t wanted[2][WORDS] = { 0 }; /* the flags that are ever given or asked for each value */
    for (uint32_t i = 0; i < task->action_count + task->goal_count; i++) {
        bool is_goal = i >= task->action_count;
        const pz_action *action =
            is_goal ? &task->goals[i - task->action_count] : &task->actions[i];
        uint32_t flag = is_goal ? PZ_NONE : flag_taken(self, i);
        flag = flag != PZ_NONE && can_do_without(self, i, flag) ? flag : PZ_NONE;
        PZ_FOR_CONDITIONS (condition, action)
            if (task->sizes[condition->variable] == 2 && condition->variable != flag)
                pz_state_put(task, wanted[condition->operand], condition->variable, 1);
        PZ_FOR_EFFECTS (effect, action)
            if (task->sizes[effect->variable] == 2)
                pz_state_put(task, wanted[effect->value], effect->variable, 1);
    }
    for (size_t i = 0; i < task->action_count; i++)
        for (size_t word = 0; word < WORDS; word++)
            self->edges[i].passes[word] &=
                task->actions[i].cost > 0 ? wanted[0][word] ^ wanted[1][word] : 0;
}

/* Whether no other walker can take away what a step of this one needs. */
static bool walks_undisturbed(const composer *self, uint32_t walker)
{
    const pz_task *task = self->walks->from;
    uint64_t needed[2][WORDS] = { 0 }; /* the bits that some step needs to be 0, and 1 */
    for (size_t i = 0; i < task->action_count; i++) {
        const walk_edge *edge = &self->edges[i];
        for (size_t word = 0;
             edge->is_step && task->variable_of[edge->to] == walker && word < WORDS; word++) {
            needed[0][word] |= edge->as_step.mask[word] & ~edge->as_step.bits[word];
            needed[1][word] |= edge->as_step.bits[word];
        }
    }
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            if (task->variable_of[self->edges[i].to] != walker &&
                ((pz_state_get(task, needed[0], effect->variable) & effect->value) ||
                 (pz_state_get(task, needed[1], effect->variable) & ~effect->value)))
                return false;
    return true;
}

static bool add_label(composer *self, label fresh)
{
    uint32_t *link = &self->first_label[fresh.place];
    while (*link != PZ_NONE) {
        label *known = &self->labels.items[*link];
        self->steps_left--;
        if (beats(known, &fresh))
            return true;
        known->beaten = beats(&fresh, known);
        if (known->beaten)
            *link = known->next;
        else
            link = &known->next;
    }
    fresh.next = self->first_label[fresh.place];
    self->first_label[fresh.place] = (uint32_t)self->labels.count;
    return self->steps_left-- > 0 &&
           PZ_ARRAY_PUSH(self->walks->from->arena.memory, self->labels, fresh);
}

static bool label_walks_from(composer *self, uint32_t place)
{
    const pz_task *task = self->walks->from;
    memset(self->first_label, 0xff, task->fact_count * sizeof *self->first_label);
    self->labels.count = 0;
    bool going = add_label(self, (label){ .place = place });
    for (size_t i = 0; going && i < self->labels.count; i++) {
        const label from = self->labels.items[i];
        for (uint32_t at = self->first_edge[from.place]; going && !from.beaten && at != PZ_NONE;
             at = self->edges[at].next) {
            const walk_edge *step = &self->edges[at];
            label further = { from.needs, .cost = from.cost + task->actions[at].cost, step->to };
            for (size_t word = 0; word < WORDS; word++)
                further.strict[word] =
                    from.strict[word] |
                    (step->as_step.mask[word] & ~step->passes[word] & ~from.needs.mask[word]);
            if (step->is_step && merge(&further.needs, &step->as_step))
                going = add_label(self, further);
        }
    }
    return going;
}

/* `event` may be NULL. False if the cost is too great for an action. */
static bool add_composed(composer *self, uint32_t origin, const label *walk, const pz_action *event)
{
    const pz_walks *walks = self->walks;
    const pz_task *task = walks->from;
    uint32_t walker = task->variable_of[origin];
    pz_builder_test(&self->builder, PZ_IF_EQUAL, walker, walks->stop_at[origin]);
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        if (pz_state_get(task, walk->needs.mask, variable))
            pz_builder_test(&self->builder, PZ_IF_EQUAL, variable,
                            pz_state_get(task, walk->needs.bits, variable));
    pz_builder_set(&self->builder, walker, walks->stop_at[walk->place]);
    for (uint32_t i = 0; event && i < event->effect_count; i++)
        if (event->effects[i].variable != walker)
            pz_builder_change(&self->builder, event->effects[i]);
    pz_builder_end_action(&self->builder, (uint32_t)walk->cost, PZ_NONE);
    return walk->cost <= UINT32_MAX && self->builder.actions.count <= MOST_COMPOSED;
}

static void note_distance(pz_walks *walks, uint32_t origin, const label *walk)
{
    uint32_t from = walks->stop_at[origin], to = walks->stop_at[walk->place];
    size_t number = pz_walker_number(&walks->walkers, walks->from->variable_of[origin]);
    if (from < PZ_MOST_STOPS && to < PZ_MOST_STOPS &&
        walk->cost < walks->distances[number].between[from][to])
        walks->distances[number].between[from][to] = (uint32_t)walk->cost;
}

static bool compose_from(composer *self, uint32_t origin)
{
    const pz_task *task = self->walks->from;
    bool going = label_walks_from(self, origin);
    for (size_t i = 0; going && i < self->labels.count; i++) {
        const label *walk = &self->labels.items[i];
        if (walk->beaten)
            continue;
        note_distance(self->walks, origin, walk);
        if (self->is_goal_place[walk->place] && walk->place != origin)
            going = add_composed(self, origin, walk, NULL);
        for (uint32_t at = self->first_edge[walk->place]; going && at != PZ_NONE;
             at = self->edges[at].next) {
            const walk_edge *event = &self->edges[at];
            label whole = { walk->needs, .cost = walk->cost + task->actions[at].cost, event->to };
            if (event->is_event && merge(&whole.needs, &event->as_event))
                going = add_composed(self, origin, &whole, &task->actions[at]);
        }
    }
    return going;
}

static pz_task *compose(composer *self)
{
    const pz_walks *walks = self->walks;
    const pz_task *task = walks->from;
    pz_builder *builder = &self->builder;
    pz_builder_begin(builder, self->sizes, task->variable_count, task->arena.memory);
    for (uint32_t place = 0; !builder->failed && place < task->fact_count; place++)
        if (walks->stop_at[place] != PZ_NONE && !compose_from(self, place))
            builder->failed = true;
    for (size_t i = 0; i < task->goal_count; i++) {
        PZ_FOR_CONDITIONS (condition, &task->goals[i]) {
            uint32_t stop = walks->stop_at[pz_fact(task, condition->variable, condition->operand)];
            pz_builder_test(builder, PZ_IF_EQUAL, condition->variable,
                            stop == PZ_NONE ? condition->operand : stop);
        }
        pz_builder_end_goal(builder);
    }
    return pz_builder_finish(builder);
}

static bool is_worth_composing(const composer *self)
{
    const pz_walks *walks = self->walks;
    for (size_t i = 0; i < walks->walkers.count; i++)
        if (!walks_undisturbed(self, walks->walkers.variables[i]))
            return false;
    /* Where no step has conditions, there is one walk from each stop to each event. */
    size_t steps = 0, plain_steps = 0;
    for (size_t i = 0; i < walks->from->action_count; i++) {
        const demand *needs = &self->edges[i].as_step;
        steps += self->edges[i].is_step;
        plain_steps += self->edges[i].is_step && !needs->mask[0] && !needs->mask[1];
    }
    return walks->stop_count > 0 &&
           (walks->stop_count <= walks->place_count / 2 || (steps > 0 && plain_steps == steps));
}

void pz_walks_init(pz_walks *walks, const pz_task *task, const uint64_t *start)
{
    *walks = (pz_walks){ task, .walkers = pz_walkers_find(task) };
    if (walks->walkers.count == 0 || task->words > WORDS ||
        !only_requires(task->actions, task->action_count) ||
        !only_requires(task->goals, task->goal_count))
        return;
    pz_arena scratch = { .memory = task->arena.memory };
    composer self = { walks, .steps_left = MOST_STEPS_PER_ACTION * (int64_t)task->action_count };
    PZ_ARENA_NEW(&scratch, self.sizes, task->variable_count);
    PZ_ARENA_NEW(&scratch, self.edges, task->action_count);
    PZ_ARENA_NEW(&scratch, self.first_edge, task->fact_count);
    PZ_ARENA_NEW(&scratch, self.first_label, task->fact_count);
    PZ_ARENA_NEW(&scratch, self.is_goal_place, task->fact_count);
    walks->stop_at = pz_memory_alloc(scratch.memory, task->fact_count, sizeof *walks->stop_at);
    walks->distances =
        pz_memory_alloc(scratch.memory, walks->walkers.count, sizeof *walks->distances);
    if (!scratch.failed && walks->stop_at && walks->distances) {
        memset(walks->distances, 0xff, walks->walkers.count * sizeof *walks->distances);
        map_places(&self, start);
        find_passes(&self);
        walks->task = is_worth_composing(&self) ? compose(&self) : NULL;
    }
    pz_memory_free(self.labels.items);
    pz_arena_free(&scratch);
}

bool pz_walks_translate(const pz_walks *walks, const uint64_t *state, uint64_t *composed)
{
    const pz_task *task = walks->from;
    memset(composed, 0, walks->task->words * sizeof *composed);
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t value = pz_state_get(task, state, variable);
        if (pz_is_walker(&walks->walkers, variable) &&
            (value = walks->stop_at[pz_fact(task, variable, value)]) == PZ_NONE)
            return false;
        pz_state_put(walks->task, composed, variable, value);
    }
    return true;
}

void pz_walks_free(pz_walks *walks)
{
    pz_task_free(walks->task);
    pz_memory_free(walks->stop_at);
    pz_memory_free(walks->distances);
}
