/* The editing extension of a declared game: new starts come from walking back from a goal. */
#include "model/extensions.h"
#include "model/wander.h"

enum { LONGEST_SCRAMBLE = 200, LONGEST_CHANGE = 6, GOAL_TRIES = 1000 };

/* Leaves the last try in place if none is a goal. */
static void pick_goal(const pz_task *task, pz_random *random, uint64_t *state)
{
    for (int tries = 0; tries < GOAL_TRIES && (tries == 0 || !pz_task_is_goal(task, state));
         tries++) {
        for (size_t variable = 0; variable < task->variable_count; variable++)
            pz_state_put(task, state, variable,
                         (uint32_t)pz_random_below(random, task->sizes[variable]));
        if (task->goal_count == 0)
            return;
        const pz_action *goal = &task->goals[pz_random_below(random, task->goal_count)];
        PZ_FOR_CONDITIONS (condition, goal)
            if (condition->kind == PZ_IF_EQUAL)
                pz_state_put(task, state, condition->variable, condition->operand);
        PZ_FOR_CONDITIONS (condition, goal)
            if (condition->kind == PZ_IF_SAME)
                pz_state_put(task, state, condition->variable,
                             pz_state_get(task, state, condition->operand));
    }
}

/* Goes forwards where the task cannot be reversed. */
static void wander_back(const pz_task *task, int steps, pz_random *random, uint64_t *state)
{
    pz_task *reverse = pz_task_reverse(task);
    pz_task_wander(reverse ? reverse : task, steps, random, state);
    pz_task_free(reverse);
}

static void unpack(const pz_task *task, const uint64_t *state, pz_value *values)
{
    for (size_t variable = 0; variable < task->variable_count; variable++)
        values[variable] = (pz_value)pz_state_get(task, state, variable);
}

static void write_level(const pz_level *level, const bool *removed, pz_host *host)
{
    (void)removed;
    pz_declared_rules_of(host)->write(level, ((const pz_problem *)level)->start, host);
}

static void invent(const pz_recipe *recipe, pz_random *random, pz_host *host)
{
    const pz_declared_rules *declared = pz_declared_rules_of(host);
    const pz_level *example = declared->example(recipe, host);
    uint64_t state[PZ_MAX_STATE_WORDS] = { 0 };
    pz_value values[PZ_MAX_VARIABLES];
    pz_ruleset *ruleset = pz_ruleset_hold(host, example);
    pick_goal(ruleset->task, random, state);
    wander_back(ruleset->task, pz_random_between(random, 1, LONGEST_SCRAMBLE), random, state);
    unpack(ruleset->task, state, values);
    pz_ruleset_release(ruleset);
    declared->write(example, values, host);
}

static void mutate(const pz_level *level, pz_random *random, pz_host *host)
{
    uint64_t state[PZ_MAX_STATE_WORDS];
    pz_value values[PZ_MAX_VARIABLES];
    pz_ruleset *ruleset = pz_ruleset_hold(host, level);
    pz_task_pack(ruleset->task, ((const pz_problem *)level)->start, state);
    int steps = pz_random_between(random, 1, LONGEST_CHANGE);
    (pz_random_below(random, 4) ? wander_back : pz_task_wander)(ruleset->task, steps, random,
                                                                state);
    unpack(ruleset->task, state, values);
    pz_ruleset_release(ruleset);
    pz_declared_rules_of(host)->write(level, values, host);
}

pz_extension pz_derived_editing(const pz_declared_rules *declared)
{
    static const pz_editing writing = { .write = write_level, .mutate = mutate };
    static const pz_editing inventing = { .write = write_level,
                                          .invent = invent,
                                          .mutate = mutate };
    return (pz_extension){ PZ_EXT_EDITING, declared->example ? &inventing : &writing };
}
