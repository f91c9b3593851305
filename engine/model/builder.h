/* Putting a task together, action by action. If memory runs out the builder remembers, and only
 * pz_builder_finish says so. */
#ifndef PZ_MODEL_BUILDER_H
#define PZ_MODEL_BUILDER_H

#include "model/task.h"

typedef struct pz_builder {
    pz_task *task;
    bool failed;
    PZ_ARRAY(pz_action) actions, goals;

    /* Private. */
    pz_memory *memory;
    PZ_ARRAY(pz_condition) conditions, goal_conditions, open_conditions;
    PZ_ARRAY(pz_action_effect) effects, open_effects;
    PZ_ARRAY(pz_value) tables;
    uint32_t *required; /* by variable, while an action is put in normal form */
} pz_builder;

/* Tasks with the same sizes have the same states. */
void pz_builder_begin(pz_builder *builder, const uint32_t *sizes, size_t count, pz_memory *memory);

/* The same variables and tables as `task`, so that its effects can be added as they are. */
void pz_builder_begin_like(pz_builder *builder, const pz_task *task);

/* Returns where the table starts. */
uint32_t pz_builder_add_table(pz_builder *builder, const pz_value *table, size_t count);

/* These gather the parts of an action or a goal. A variable with one value is taken to have any
 * that is required of it, and effects on it are left out. */
void pz_builder_test(pz_builder *builder, pz_statement_kind kind, uint32_t variable,
                     uint32_t operand);
void pz_builder_change(pz_builder *builder, pz_action_effect effect);
void pz_builder_include(pz_builder *builder, const pz_action *action);

static inline void pz_builder_set(pz_builder *builder, uint32_t variable, uint32_t value)
{
    pz_builder_change(builder, (pz_action_effect){ variable, PZ_NONE, value });
}

/* Requires values of some variables: the digits of `combination`, the first variable's lowest. */
void pz_builder_test_combination(pz_builder *builder, const uint32_t *variables, size_t count,
                                 size_t combination);

/* These end it. One whose conditions contradict each other is left out. */
void pz_builder_end_action(pz_builder *builder, uint32_t cost, uint32_t origin);
void pz_builder_end_goal(pz_builder *builder);
void pz_builder_drop_action(pz_builder *builder);

/* These add whole ones from a task with the same variables and tables. */
void pz_builder_copy_action(pz_builder *builder, const pz_action *action);
void pz_builder_include_goals(pz_builder *builder, const pz_task *task);

/* Either one ends the builder. NULL if memory ran out. */
pz_task *pz_builder_finish(pz_builder *builder);
void pz_builder_discard(pz_builder *builder);

/* Gathers the parts of an action or a goal in other terms. False, with none gathered, leaves it
 * out. */
typedef bool pz_restate_fn(const void *context, const pz_action *action, pz_builder *builder);

/* The actions and goals of `from`, restated for new variables, with the same tables, costs and
 * origins. NULL if memory ran out. */
pz_task *pz_task_restate(const pz_task *from, const uint32_t *sizes, size_t count,
                         pz_restate_fn *restate, const void *context);

#endif
