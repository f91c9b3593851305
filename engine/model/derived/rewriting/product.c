#include "model/derived/rewriting/product.h"

#include "model/builder.h"

#include <puzzle/random.h>

enum {
    MOST_COMBINATIONS = 64, /* but for a walker */
    MOST_COPIES = 16,       /* of an action or a goal, in the mean */
    SPARE_COPIES = 256
};

#define WALKER_SIGNATURE UINT64_MAX

typedef struct merger {
    pz_product *product;
    uint64_t *signatures; /* by variable: a hash of the actions that mention it, or 0 */
    uint32_t *next;       /* by variable: the next of its bundle, or PZ_NONE */
    uint32_t *sizes;      /* of the new variables */

    /* Some variables, each once. */
    uint32_t *listed;
    size_t listed_count;
    bool *is_listed;
} merger;

static void list(merger *self, uint32_t variable)
{
    if (variable != PZ_NONE && !self->is_listed[variable]) {
        self->is_listed[variable] = true;
        self->listed[self->listed_count++] = variable;
    }
}

static void list_mentioned(merger *self, const pz_action *action)
{
    while (self->listed_count > 0)
        self->is_listed[self->listed[--self->listed_count]] = false;
    PZ_FOR_CONDITIONS (condition, action) {
        list(self, condition->variable);
        list(self, condition->kind == PZ_IF_SAME ? condition->operand : PZ_NONE);
    }
    PZ_FOR_EFFECTS (effect, action) {
        list(self, effect->variable);
        list(self, effect->source);
    }
}

/* Variables that most actions require are taken for a walker's, as a turn need not say where it is.
 */
static void sign_variables(merger *self)
{
    const pz_task *task = self->product->from;
    uint32_t *users = self->sizes;
    for (size_t i = 0; i < task->action_count; i++) {
        list_mentioned(self, &task->actions[i]);
        for (size_t k = 0; k < self->listed_count; k++)
            self->signatures[self->listed[k]] += pz_mix(i + 1);
        PZ_FOR_CONDITIONS (condition, &task->actions[i])
            users[condition->variable] += condition->kind == PZ_IF_EQUAL;
    }
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (4 * (size_t)users[variable] > 3 * task->action_count)
            self->signatures[variable] = WALKER_SIGNATURE;
}

static void bundle_with(merger *self, uint32_t first)
{
    pz_product *product = self->product;
    const pz_task *task = product->from;
    uint64_t signature = self->signatures[first];
    uint64_t most = signature == WALKER_SIGNATURE ? PZ_MAX_VALUES : MOST_COMBINATIONS;
    for (uint32_t other = first + 1, last = first; signature && other < task->variable_count;
         other++) {
        if (self->signatures[other] != signature || self->sizes[other] == 1 ||
            (uint64_t)self->sizes[first] * task->sizes[other] > most)
            continue;
        product->bundle_count += last == first;
        product->merged_count += 1 + (last == first);
        product->holders[first] = product->holders[other] = first;
        product->weights[other] = self->sizes[first];
        self->sizes[first] *= task->sizes[other];
        self->sizes[other] = 1;
        last = self->next[last] = other;
    }
}

static void choose_bundles(merger *self)
{
    const pz_task *task = self->product->from;
    sign_variables(self);
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        self->sizes[variable] = task->sizes[variable];
        self->product->holders[variable] = self->next[variable] = PZ_NONE;
        self->product->weights[variable] = 1;
    }
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        if (self->sizes[variable] > 1)
            bundle_with(self, variable);
}

/* Lists the variables that the action leaves open in the bundles that it mentions. Returns the
 * number of their combinations, or more than `most`. */
static size_t list_open(merger *self, const pz_action *action, size_t most)
{
    const pz_product *product = self->product;
    size_t combinations = 1, count = 0;
    list_mentioned(self, action);
    for (size_t i = 0; i < self->listed_count; i++) {
        list(self, product->holders[self->listed[i]]);
        list(self, self->next[self->listed[i]]);
    }
    for (size_t i = 0; i < self->listed_count; i++) {
        uint32_t variable = self->listed[count] = self->listed[i];
        self->is_listed[variable] = product->holders[variable] != PZ_NONE &&
                                    pz_action_requires(action, variable) == PZ_NONE;
        count += self->is_listed[variable];
        if (self->is_listed[variable] && combinations <= most)
            combinations *= product->from->sizes[variable];
    }
    self->listed_count = count;
    return combinations;
}

/* Copies the action for each way to fill its bundles. False if that passes the copies that are
 * left. */
static bool add_copies(merger *self, const pz_action *action, bool is_goal, size_t *left,
                       pz_builder *builder)
{
    size_t combinations = list_open(self, action, *left);
    if (combinations > *left)
        return false;
    *left -= combinations;
    for (size_t combination = 0; builder && combination < combinations; combination++) {
        pz_builder_test_combination(builder, self->listed, self->listed_count, combination);
        pz_builder_include(builder, action);
        if (is_goal)
            pz_builder_end_goal(builder);
        else
            pz_builder_end_action(builder, action->cost, action->origin);
    }
    return true;
}

/* `builder` may be NULL. False if there would be too many copies. */
static bool fill_bundles(merger *self, pz_builder *builder)
{
    const pz_task *task = self->product->from;
    size_t left = MOST_COPIES * task->action_count + SPARE_COPIES;
    bool fits = true;
    for (size_t i = 0; fits && i < task->action_count; i++)
        fits = add_copies(self, &task->actions[i], false, &left, builder);
    left = MOST_COPIES * task->goal_count + SPARE_COPIES;
    for (size_t i = 0; fits && i < task->goal_count; i++)
        fits = add_copies(self, &task->goals[i], true, &left, builder);
    return fits;
}

/* The action requires all of each bundle that it mentions. */
static bool add_merged(const void *context, const pz_action *action, pz_builder *builder)
{
    const merger *self = context;
    const pz_product *product = self->product;
    PZ_FOR_EFFECTS (effect, action)
        if (product->holders[effect->variable] == PZ_NONE)
            pz_builder_change(builder, *effect);
    PZ_FOR_CONDITIONS (condition, action) {
        uint32_t holder = product->holders[condition->variable], before = 0, after = 0;
        if (holder == PZ_NONE)
            pz_builder_test(builder, condition->kind, condition->variable, condition->operand);
        if (holder != condition->variable)
            continue;
        for (uint32_t variable = holder; variable != PZ_NONE; variable = self->next[variable]) {
            const pz_action_effect *effect = pz_action_effect_on(action, variable);
            uint32_t old = pz_action_requires(action, variable);
            before += old * product->weights[variable];
            after += (effect ? effect->value : old) * product->weights[variable];
        }
        pz_builder_test(builder, PZ_IF_EQUAL, holder, before);
        pz_builder_set(builder, holder, after);
    }
    return true;
}

/* False if some action copies into a bundle from outside. */
static bool stores_constants(const pz_product *product, const pz_task *filled)
{
    for (size_t i = 0; i < filled->action_count; i++)
        PZ_FOR_EFFECTS (effect, &filled->actions[i])
            if (product->holders[effect->variable] != PZ_NONE && effect->source != PZ_NONE)
                return false;
    return true;
}

static pz_task *build(merger *self)
{
    choose_bundles(self);
    if (self->product->bundle_count == 0 || !fill_bundles(self, NULL))
        return NULL;
    pz_builder builder;
    pz_builder_begin_like(&builder, self->product->from);
    fill_bundles(self, &builder);
    pz_task *filled = pz_builder_finish(&builder);
    pz_task *merged =
        filled && stores_constants(self->product, filled)
            ? pz_task_restate(filled, self->sizes, filled->variable_count, add_merged, self)
            : NULL;
    pz_task_free(filled);
    return merged;
}

void pz_product_init(pz_product *product, const pz_task *task)
{
    *product = (pz_product){ task, .arena.memory = task->arena.memory };
    pz_arena scratch = { .memory = task->arena.memory };
    merger self = { product };
    size_t count = task->variable_count;
    PZ_ARENA_NEW(&product->arena, product->holders, count);
    PZ_ARENA_NEW(&product->arena, product->weights, count);
    PZ_ARENA_NEW(&scratch, self.signatures, count);
    PZ_ARENA_NEW(&scratch, self.next, count);
    PZ_ARENA_NEW(&scratch, self.sizes, count);
    PZ_ARENA_NEW(&scratch, self.listed, count);
    PZ_ARENA_NEW(&scratch, self.is_listed, count);
    if (!scratch.failed && !product->arena.failed)
        product->task = build(&self);
    pz_arena_free(&scratch);
}

void pz_product_free(pz_product *product)
{
    pz_task_free(product->task);
    pz_arena_free(&product->arena);
}

void pz_product_translate(const pz_product *product, uint64_t *state)
{
    const pz_task *from = product->from;
    pz_value values[PZ_MAX_VARIABLES];
    memset(values, 0, from->variable_count * sizeof *values);
    for (uint32_t variable = 0; variable < from->variable_count; variable++) {
        uint32_t holder = product->holders[variable];
        values[holder == PZ_NONE ? variable : holder] +=
            (pz_value)(pz_state_get(from, state, variable) * product->weights[variable]);
    }
    pz_task_pack(product->task, values, state);
}
