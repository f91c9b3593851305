/* Exact values, by value iteration over every reachable state. Between two full steps come many
 * cheap ones that keep the choices fixed (modified policy iteration; Puterman and Shin, 1978).
 *
 * The error bound rests on the last full step alone. Let it change no value V by more than r, and
 * let every turn cost at least c > r. Then a step would not lower V c/(c + r), nor raise
 * V c/(c - r), so the true values lie between the two. */
#include "chance/process.h"

#include <float.h>

enum { CHEAP_STEPS = 30, STATES_BETWEEN_POLLS = 4096 };

/* The most that rounding may hide in one step, as a share of the largest value. */
#define ROUNDING (256 * DBL_EPSILON)

typedef struct transition {
    double chance;
    pz_id to;
} transition;

/* What the best choices make of one state's turn. */
typedef struct plan {
    double cost;
    double stay; /* the chance of ending where it began */
    size_t end_of_transitions;
} plan;

typedef struct solver {
    pz_process process;
    pz_outlook outlook;
    double *values;
    plan *plans;
    transition *transitions;
    size_t transition_count, transition_capacity;
} solver;

/* Adds the ends that best play reaches from `node`, where it gets with probability `chance`. */
static void follow(solver *self, pz_id id, size_t node, double chance)
{
    const pz_process_state *state = &self->process.states[id];
    const pz_turn_node *at = &self->process.nodes[state->first_node + node];
    chance *= at->chance;
    if (at->fork == PZ_FORK_CHOICE) {
        follow(self, id, at->first + pz_turn_best(at, self->outlook.values), chance);
    } else if (at->fork == PZ_FORK_ROLL) {
        for (size_t child = 0; child < at->children; child++)
            follow(self, id, at->first + child, chance);
    } else {
        pz_id to = self->process.ends[state->first_end + at->first];
        self->plans[id].cost += chance * at->cost;
        if (to == id)
            self->plans[id].stay += chance;
        else
            self->transitions[self->transition_count++] = (transition){ chance, to };
    }
}

/* Makes the best plan for a state, and returns the value that it has after one step. */
static double improve(solver *self, pz_id id)
{
    const pz_process *process = &self->process;
    const pz_process_state *state = &process->states[id];
    double *values = self->outlook.values, *end_values = values + state->node_count;
    for (size_t end = 0; end < state->end_count; end++)
        end_values[end] = self->values[process->ends[state->first_end + end]];
    pz_turn_evaluate(process->nodes + state->first_node, state->node_count, end_values, values);
    follow(self, id, 0, 1);
    return values[0];
}

/* Renews every plan and leaves the values alone. `*change` is the most by which a step would move
 * one, and `*noise` what rounding may add to that. */
static bool full_step(solver *self, pz_budget *budget, double *change, double *noise)
{
    double largest = 0;
    *change = 0;
    self->transition_count = 0;
    for (pz_id id = 0; id < self->process.store.count; id++) {
        size_t ends = self->process.states[id].end_count;
        if ((id % STATES_BETWEEN_POLLS == 0 && !pz_budget_poll(budget)) ||
            !pz_budget_reserve(budget, &self->transitions, &self->transition_capacity,
                               self->transition_count + ends, sizeof *self->transitions))
            return false;
        self->plans[id] = (plan){ 0 };
        double value = ends ? improve(self, id) : 0;
        self->plans[id].end_of_transitions = self->transition_count;
        double distance = __builtin_fabs(value - self->values[id]);
        *change = distance > *change ? distance : *change;
        largest = value > largest ? value : largest;
    }
    *noise = largest * ROUNDING;
    return true;
}

/* In place and from the last state to the first, which is the way that values spread. */
static bool cheap_step(solver *self, pz_budget *budget)
{
    for (size_t id = self->process.store.count; id-- > 0;) {
        if (id % STATES_BETWEEN_POLLS == 0 && !pz_budget_poll(budget))
            return false;
        const plan *own = &self->plans[id];
        size_t first = id ? own[-1].end_of_transitions : 0;
        double value = own->cost;
        for (size_t i = first; i < own->end_of_transitions; i++)
            value += self->transitions[i].chance * self->values[self->transitions[i].to];
        bool leaves = first < own->end_of_transitions && own->stay < 1;
        self->values[id] = leaves ? value / (1 - own->stay) : value + self->values[id];
    }
    return true;
}

static bool iterate(pz_player *player)
{
    solver *self = player->workspace;
    pz_budget *budget = player->space.query.budget;
    double change, noise;
    while (full_step(self, budget, &change, &noise)) {
        double residual = change + noise, margin = self->process.least_cost - residual;
        player->expected = self->values[0];
        player->error_bound = margin > 0 ? self->values[0] * residual / margin : DBL_MAX;
        if (player->error_bound <= player->settings->tolerance || change <= noise)
            return player->has_expected = true;
        for (int step = 0; step < CHEAP_STEPS; step++)
            if (!cheap_step(self, budget))
                return false;
    }
    return false;
}

static bool prepare(pz_player *player)
{
    solver *self = player->workspace;
    pz_budget *budget = player->space.query.budget;
    if (!pz_process_build(&self->process, player, &self->outlook))
        return false;
    self->values = pz_budget_alloc(budget, self->process.store.count, sizeof *self->values);
    self->plans = pz_budget_alloc(budget, self->process.store.count, sizeof *self->plans);
    return (self->values && self->plans && iterate(player)) || pz_player_stopped(player);
}

static void finish(pz_player *player)
{
    solver *self = player->workspace;
    pz_process_free(&self->process);
    pz_outlook_free(&self->outlook);
    pz_memory_free(self->values);
    pz_memory_free(self->plans);
    pz_memory_free(self->transitions);
}

static bool choose(pz_player *player, const pz_walker *walker, size_t *index)
{
    solver *self = player->workspace;
    pz_outlook *outlook = &self->outlook;
    if (!pz_outlook_open(outlook, player, walker->state))
        return false;
    for (size_t end = 0; end < outlook->turn.end_count; end++) {
        pz_id id = pz_store_find(&self->process.store, pz_turn_end(&outlook->turn, end));
        if (id == PZ_NO_ID)
            return pz_chance_blame(player->space.query, "a state's successors have changed");
        outlook->end_values[end] = self->values[id];
    }
    pz_outlook_evaluate(outlook);
    *index = pz_turn_best(outlook->turn.nodes, outlook->values);
    return true;
}

const pz_chance_strategy pz_exact = {
    .name = "exact",
    .summary = "with dice: the best play and its expected cost, from every reachable state",
    .workspace_size = sizeof(solver),
    .prepare = prepare,
    .finish = finish,
    .choose = choose,
};
