#include "model/derived/linear/potentials.h"

#include "model/derived/linear/simplex.h"

enum { MOST_CELLS = 1 << 18, MOST_PARTS = 240, HEAVIEST_SUM = INT16_MAX / 2 };

#define ROUNDING_ERROR 1e-4

void pz_potentials_free(pz_potentials *potentials)
{
    pz_memory_free(potentials->weights);
    pz_memory_free(potentials->gains);
}

uint64_t pz_potentials_price(const pz_task *task)
{
    uint64_t cells = (uint64_t)(task->action_count + task->goal_count) * task->fact_count;
    return pz_task_only_sets(task) && task->goal_count > 0 && cells <= MOST_CELLS
               ? cells * task->fact_count / 2
               : UINT64_MAX;
}

/* The fact that the effect is sure to end, or PZ_NONE. */
static uint32_t fact_lost(const pz_task *task, const pz_action *action,
                          const pz_action_effect *effect)
{
    uint32_t old = pz_action_requires(action, effect->variable);
    return old == PZ_NONE ? PZ_NONE : pz_fact(task, effect->variable, old);
}

/* The unknowns are the weights and then a sum that every goal reaches. */
static void pose(pz_tableau *program, const pz_task *task, const uint64_t *state)
{
    size_t goal_sum = task->fact_count;
    for (size_t i = 0; i < task->action_count; i++) {
        const pz_action *action = &task->actions[i];
        double *row = pz_tableau_row(program, i);
        PZ_FOR_EFFECTS (effect, action) {
            row[pz_fact(task, effect->variable, effect->value)] = 1;
            if (fact_lost(task, action, effect) != PZ_NONE)
                row[fact_lost(task, action, effect)] = -1;
        }
        row[program->columns] = action->cost;
    }
    for (size_t i = 0; i < task->goal_count; i++) {
        double *row = pz_tableau_row(program, task->action_count + i);
        PZ_FOR_CONDITIONS (condition, &task->goals[i])
            if (condition->kind == PZ_IF_EQUAL)
                row[pz_fact(task, condition->variable, condition->operand)] = -1;
        row[goal_sum] = 1;
    }
    double *objective = pz_tableau_row(program, program->rows);
    for (uint32_t fact = 0; fact < task->fact_count; fact++)
        objective[fact] = -pz_fact_holds(task, state, fact);
    objective[goal_sum] = 1;
}

/* Writes `parts` times the solution in one lane. False unless that gives small whole numbers. */
static bool round_weights(pz_potentials *potentials, const double *solution, uint32_t parts)
{
    const pz_task *task = potentials->task;
    double total = 0;
    for (size_t fact = 0; fact < task->fact_count; fact++) {
        double weight = solution[fact] * parts;
        total += weight;
        if (!(weight > -ROUNDING_ERROR && total < HEAVIEST_SUM))
            return false;
        int16_t whole = (int16_t)(weight + 0.5);
        if (weight - whole > ROUNDING_ERROR || whole - weight > ROUNDING_ERROR)
            return false;
        potentials->weights[fact].each[potentials->count] = whole;
    }
    return true;
}

/* Fills in the rest of the next lane from its weights. False if some action gains too much. */
static bool complete_lane(pz_potentials *potentials)
{
    const pz_task *task = potentials->task;
    const pz_sums *weights = potentials->weights;
    size_t lane = potentials->count;
    bool keeps_rate = true;
    for (size_t i = 0; i < task->action_count; i++) {
        const pz_action *action = &task->actions[i];
        int gain = 0;
        PZ_FOR_EFFECTS (effect, action) {
            uint32_t lost = fact_lost(task, action, effect);
            gain += weights[pz_fact(task, effect->variable, effect->value)].each[lane] -
                    (lost == PZ_NONE ? 0 : weights[lost].each[lane]);
        }
        potentials->gains[i].each[lane] = (int16_t)gain;
        keeps_rate &= gain <= (int64_t)potentials->rates[lane] * action->cost;
    }
    int least = INT16_MAX;
    for (size_t i = 0; i < task->goal_count; i++) {
        int sum = 0;
        PZ_FOR_CONDITIONS (condition, &task->goals[i])
            if (condition->kind == PZ_IF_EQUAL)
                sum += weights[pz_fact(task, condition->variable, condition->operand)].each[lane];
        least = sum < least ? sum : least;
    }
    potentials->at_goal.each[lane] = (int16_t)least;
    return keeps_rate;
}

static bool adopt(pz_potentials *potentials, const double *solution, bool is_pagoda,
                  const uint64_t *state)
{
    size_t lane = potentials->count;
    pz_cost before = pz_potentials_estimate(potentials, state);
    uint32_t parts = 1;
    while (parts <= MOST_PARTS && !round_weights(potentials, solution, parts))
        parts++;
    potentials->rates[lane] = is_pagoda ? 0 : parts;
    if (parts <= MOST_PARTS && complete_lane(potentials)) {
        potentials->count++;
        if (pz_potentials_estimate(potentials, state) > before)
            return true;
    }
    potentials->count = lane;
    for (size_t fact = 0; fact < potentials->task->fact_count; fact++)
        potentials->weights[fact].each[lane] = 0;
    complete_lane(potentials);
    return false;
}

bool pz_potentials_learn(pz_potentials *potentials, const uint64_t *state, bool only_dead_ends,
                         uint64_t *work)
{
    const pz_task *task = potentials->task;
    pz_arena scratch = { .memory = task->arena.memory };
    if (!potentials->weights)
        potentials->weights = pz_memory_alloc(scratch.memory, task->fact_count, sizeof(pz_sums));
    if (!potentials->gains)
        potentials->gains = pz_memory_alloc(scratch.memory, task->action_count, sizeof(pz_sums));
    pz_tableau program;
    double *solution = pz_arena_alloc(&scratch, task->fact_count + 1, sizeof *solution);
    bool learnt = false;
    if (potentials->weights && potentials->gains && potentials->count < PZ_MOST_POTENTIALS &&
        solution &&
        pz_tableau_init(&program, task->action_count + task->goal_count, task->fact_count + 1,
                        &scratch)) {
        pose(&program, task, state);
        pz_tableau_outcome outcome = pz_tableau_solve(&program, solution, work);
        if (outcome == PZ_TABLEAU_UNBOUNDED || (outcome == PZ_TABLEAU_OPTIMAL && !only_dead_ends))
            learnt = adopt(potentials, solution, outcome == PZ_TABLEAU_UNBOUNDED, state);
    }
    pz_arena_free(&scratch);
    return learnt;
}

void pz_potentials_surplus(const pz_potentials *potentials, const uint64_t *state, pz_sums *surplus)
{
    const pz_task *task = potentials->task;
    pz_sums sum;
    for (size_t i = 0; i < PZ_SUM_OCTETS; i++)
        sum.octets[i] = -potentials->at_goal.octets[i];
    for (uint32_t variable = 0; potentials->count > 0 && variable < task->variable_count;
         variable++) {
        const pz_sums *weights =
            &potentials->weights[pz_fact(task, variable, pz_state_get(task, state, variable))];
#pragma GCC unroll 4
        for (size_t i = 0; i < PZ_SUM_OCTETS; i++)
            sum.octets[i] += weights->octets[i];
    }
    *surplus = sum;
}

pz_cost pz_potentials_estimate(const pz_potentials *potentials, const uint64_t *state)
{
    pz_sums surplus;
    pz_cost best = 0;
    pz_potentials_surplus(potentials, state, &surplus);
    for (size_t lane = 0; lane < potentials->count; lane++) {
        uint32_t lack = surplus.each[lane] < 0 ? (uint32_t)-surplus.each[lane] : 0,
                 rate = potentials->rates[lane];
        if (lack > 0 && rate == 0)
            return PZ_DEAD_END;
        if (lack > best * rate)
            best = (lack + rate - 1) / rate;
    }
    return best;
}
