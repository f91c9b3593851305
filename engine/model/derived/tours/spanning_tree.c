#include "model/derived/tours/spanning_tree.h"

#include <puzzle/random.h>

/* A cost carries a number in its low bits, so that the least of several tells which that is. */
enum { TUNING_ROUNDS = 60, NUMBER = PZ_MOST_SUBGOALS - 1 };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The cheapest of the ways into, or out of, the subgoals, with its penalty. Counts it in `degrees`.
 */
static int64_t cheapest_end(const pz_spanning *bound, const int64_t *ways, uint64_t left,
                            int *degrees)
{
    int64_t best = INT64_MAX;
    size_t chosen = 0;
    PZ_FOR_BITS (subgoal, left) {
        int64_t cost = ways[subgoal] + bound->penalties[subgoal];
        chosen = cost < best ? subgoal : chosen;
        best = least(best, cost);
    }
    degrees[chosen]++;
    return best;
}

/* A least spanning tree, by Prim's method, and the way from it to the finish. A path meets each
 * subgoal twice, so two penalties are paid back for each. */
static int64_t tree_cost(const pz_spanning *bound, uint64_t left, int *degrees)
{
    int64_t total = cheapest_end(bound, bound->tours->after_subgoal, left, degrees);
    int64_t links[PZ_MOST_SUBGOALS]; /* the best of each that is outside, to the tree */
    uint8_t outside[PZ_MOST_SUBGOALS];
    size_t count = 0;
    PZ_FOR_BITS (subgoal, left) {
        total -= 2 * bound->penalties[subgoal];
        links[count] = INT64_MAX;
        outside[count++] = (uint8_t)subgoal;
    }
    for (uint8_t last = count ? outside[--count] : 0; count > 0;) {
        int64_t cheapest = INT64_MAX;
        for (size_t i = 0; i < count; i++) {
            links[i] = least(links[i], bound->links[last][outside[i]]);
            cheapest = least(cheapest, (links[i] & ~NUMBER) | (int64_t)i);
        }
        size_t best = (size_t)(cheapest & NUMBER);
        total += (cheapest & ~NUMBER) / PZ_MOST_SUBGOALS;
        degrees[last = outside[best]]++;
        degrees[links[best] & NUMBER]++;
        outside[best] = outside[--count];
        links[best] = links[count];
    }
    return total;
}

static void set_links(pz_spanning *bound)
{
    const pz_tours *tours = bound->tours;
    for (size_t a = 0; a < tours->subgoal_count; a++)
        for (size_t b = 0; b < tours->subgoal_count; b++)
            bound->links[a][b] = (least(tours->between[a][b], tours->between[b][a]) +
                                  bound->penalties[a] + bound->penalties[b]) *
                                     PZ_MOST_SUBGOALS +
                                 (int64_t)a;
}

/* Raises the penalty of each subgoal that the tree meets more than twice, and lowers that of each
 * leaf.
 */
void pz_spanning_init(pz_spanning *bound, const pz_tours *tours, uint64_t needed,
                      const uint64_t *state)
{
    const int64_t *ways = tours->to_subgoal[pz_state_get(tours->task, state, tours->walker)];
    uint64_t left = pz_subgoals_left(tours, state) & needed;
    int64_t best = 0, best_penalties[PZ_MOST_SUBGOALS] = { 0 }, step = 0;
    bound->tours = tours;
    bound->needed = needed;
    for (int round = 0; left && round < TUNING_ROUNDS; round++) {
        int degrees[PZ_MOST_SUBGOALS] = { 0 };
        set_links(bound);
        int64_t cost = tree_cost(bound, left, degrees) + cheapest_end(bound, ways, left, degrees);
        if (cost > best) {
            best = cost;
            memcpy(best_penalties, bound->penalties, sizeof best_penalties);
        }
        step = round == 0 ? cost / __builtin_popcountll(left) / 4 : step * 15 / 16;
        PZ_FOR_BITS (subgoal, left)
            bound->penalties[subgoal] += (step + 1) * (degrees[subgoal] - 2);
    }
    memcpy(bound->penalties, best_penalties, sizeof best_penalties);
    set_links(bound);
}

pz_cost pz_spanning_estimate(pz_spanning *bound, const uint64_t *state)
{
    const pz_tours *tours = bound->tours;
    uint32_t place = pz_state_get(tours->task, state, tours->walker);
    uint64_t left = pz_subgoals_left(tours, state) & bound->needed;
    if (left == 0)
        return (pz_cost)tours->to_finish[place];
    int degrees[PZ_MOST_SUBGOALS] = { 0 };
    size_t slot = pz_mix(left) % PZ_TREES_KEPT;
    if (bound->trees[slot].left != left) {
        bound->trees[slot].left = left;
        bound->trees[slot].cost = tree_cost(bound, left, degrees);
    }
    int64_t cost =
        bound->trees[slot].cost + cheapest_end(bound, tours->to_subgoal[place], left, degrees);
    return cost > 0 ? (pz_cost)cost : 0;
}
