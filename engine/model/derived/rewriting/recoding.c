#include "model/derived/rewriting/recoding.h"

#include "model/builder.h"
#include "model/derived/walkers.h"

#include <puzzle/bits.h>

typedef struct recoder {
    pz_recoding *recoding;
    pz_recoding_kind kind;
    bool *taken;                    /* by variable: no further group may have a fact of it */
    uint32_t *group_of, *member_of; /* by fact, or PZ_NONE */
    uint32_t *sizes;                /* of the new variables */
    uint32_t count;
} recoder;

/* Whether each action moves the walker and one more variable, as a slide moves a blank and a tile.
 */
static bool slides_pieces(const pz_task *task)
{
    pz_walkers walkers = pz_walkers_find(task);
    uint32_t blank = walkers.variables[0];
    for (size_t i = 0; walkers.count == 1 && i < task->action_count; i++)
        if (task->actions[i].effect_count != 2 || !pz_action_effect_on(&task->actions[i], blank))
            return false;
    return walkers.count == 1 && task->sizes[blank] <= task->variable_count;
}

/* Marks the variables that are compared, copied or mapped, which cannot be replaced. */
static void mark_linked(const pz_action *actions, size_t count, bool *taken)
{
    for (const pz_action *action = actions; action < actions + count; action++) {
        PZ_FOR_CONDITIONS (condition, action)
            if (condition->kind == PZ_IF_SAME)
                taken[condition->variable] = taken[condition->operand] = true;
        PZ_FOR_EFFECTS (effect, action)
            if (effect->source != PZ_NONE)
                taken[effect->variable] = taken[effect->source] = true;
    }
}

static void keep_if_apart(recoder *self, pz_group group)
{
    pz_recoding *recoding = self->recoding;
    const uint32_t *variable_of = recoding->from->variable_of;
    for (const uint32_t *fact = group.facts; fact < group.facts + group.size; fact++)
        if (self->taken[variable_of[*fact]] || self->group_of[*fact] != PZ_NONE)
            return;
    for (const uint32_t *fact = group.facts; fact < group.facts + group.size; fact++) {
        self->taken[variable_of[*fact]] = self->kind == PZ_MERGE_FLAGS;
        self->group_of[*fact] = self->count;
        recoding->renamed[variable_of[*fact]] = PZ_NONE;
    }
    pz_group_index(&group, self->member_of, true);
    self->sizes[self->count] = group.size;
    recoding->groups.items[self->count++] = group;
}

/* Numbers the new variables. False unless the groups tell the value of each that they replace. */
static bool choose_groups(recoder *self)
{
    pz_recoding *recoding = self->recoding;
    const pz_task *from = recoding->from;
    mark_linked(from->actions, from->action_count, self->taken);
    mark_linked(from->goals, from->goal_count, self->taken);
    memset(self->group_of, 0xff, from->fact_count * sizeof *self->group_of);
    for (size_t i = 0; i < recoding->groups.count && self->count < from->variable_count; i++)
        keep_if_apart(self, recoding->groups.items[i]);
    recoding->groups.count = self->count;
    for (uint32_t fact = 0; self->kind == PZ_TAKE_DUAL && fact < from->fact_count; fact++)
        if (recoding->renamed[from->variable_of[fact]] == PZ_NONE &&
            self->group_of[fact] == PZ_NONE)
            return false;
    for (size_t variable = 0; variable < from->variable_count; variable++)
        if (recoding->renamed[variable] != PZ_NONE) {
            self->sizes[self->count] = from->sizes[variable];
            recoding->renamed[variable] = self->count++;
        }
    return recoding->groups.count > 0 && self->count <= from->variable_count;
}

/* A fact that no group has is the other value of a flag, and in normal form it is required. */
static void add_condition(const recoder *self, pz_condition condition, pz_builder *builder)
{
    const uint32_t *renamed = self->recoding->renamed;
    if (renamed[condition.variable] != PZ_NONE) {
        pz_builder_test(builder, condition.kind, renamed[condition.variable],
                        condition.kind == PZ_IF_SAME ? renamed[condition.operand]
                                                     : condition.operand);
        return;
    }
    uint32_t fact = pz_fact(self->recoding->from, condition.variable, condition.operand);
    if (self->group_of[fact] == PZ_NONE) {
        fact = pz_fact(self->recoding->from, condition.variable, !condition.operand);
        condition.kind = PZ_IF_NOT;
    }
    pz_builder_test(builder, condition.kind, self->group_of[fact], self->member_of[fact]);
}

/* An action that clears a member sets another, or else the group would not have been found; so only
 * what it sets is kept. */
static bool add_parts(const void *context, const pz_action *action, pz_builder *builder)
{
    const recoder *self = context;
    const uint32_t *renamed = self->recoding->renamed;
    PZ_FOR_CONDITIONS (condition, action)
        add_condition(self, *condition, builder);
    uint64_t set[PZ_MAX_VARIABLES / 64] = { 0 }; /* an action that can never apply may set two */
    PZ_FOR_EFFECTS (effect, action) {
        if (renamed[effect->variable] != PZ_NONE) {
            uint32_t source = effect->source == PZ_NONE ? PZ_NONE : renamed[effect->source];
            pz_builder_change(
                builder, (pz_action_effect){ renamed[effect->variable], source, effect->value });
            continue;
        }
        uint32_t fact = pz_fact(self->recoding->from, effect->variable, effect->value);
        if (self->group_of[fact] != PZ_NONE && !pz_bit_test(set, self->group_of[fact])) {
            pz_builder_set(builder, self->group_of[fact], self->member_of[fact]);
            pz_bit_set(set, self->group_of[fact]);
        }
    }
    return true;
}

void pz_recoding_init(pz_recoding *recoding, pz_recoding_kind kind, const pz_task *task,
                      const uint64_t *state)
{
    *recoding = (pz_recoding){ task, .arena.memory = task->arena.memory };
    if (kind == PZ_TAKE_DUAL && !slides_pieces(task))
        return;
    pz_arena scratch = { .memory = task->arena.memory };
    recoder self = { recoding, kind };
    PZ_ARENA_NEW(&scratch, self.taken, task->variable_count);
    PZ_ARENA_NEW(&scratch, self.sizes, 2 * task->variable_count);
    PZ_ARENA_NEW(&scratch, self.group_of, task->fact_count);
    PZ_ARENA_NEW(&scratch, self.member_of, task->fact_count);
    if (!scratch.failed &&
        PZ_ARENA_NEW(&recoding->arena, recoding->renamed, task->variable_count) &&
        pz_groups_find(task, state, kind == PZ_MERGE_FLAGS, &recoding->groups, &recoding->arena) &&
        choose_groups(&self))
        recoding->task = pz_task_restate(task, self.sizes, self.count, add_parts, &self);
    pz_arena_free(&scratch);
}

void pz_recoding_free(pz_recoding *recoding)
{
    pz_task_free(recoding->task);
    pz_arena_free(&recoding->arena);
}

bool pz_recode(const pz_recoding *recoding, uint64_t *state)
{
    const pz_task *from = recoding->from;
    pz_value values[PZ_MAX_VARIABLES];
    for (size_t i = 0; i < recoding->groups.count; i++) {
        uint32_t member = pz_group_member(from, &recoding->groups.items[i], state);
        if (member == PZ_NONE)
            return false;
        values[i] = (pz_value)member;
    }
    for (size_t variable = 0; variable < from->variable_count; variable++)
        if (recoding->renamed[variable] != PZ_NONE)
            values[recoding->renamed[variable]] = (pz_value)pz_state_get(from, state, variable);
    pz_task_pack(recoding->task, values, state);
    return true;
}
