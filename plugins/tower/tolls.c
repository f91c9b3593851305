/* Splitting the solutions into classes, by asking which obstacles can be done without. */
#include "tolls.h"

#include <puzzle/random.h>

/* The positions that one level may look at. After that, it assumes that they can be won. Hardly any
 * level gets that far, so a test builds the game with fewer. */
#ifndef TOLL_EFFORT
#define TOLL_EFFORT (1 << 17)
#endif
enum { MAX_MEMORY_BITS = 16 };

typedef struct inquiry {
    const pz_level *level;
    const tower_routes *routes;
    int effort;
    /* Some positions that are known to be lost, by hash. */
    uint64_t *lost;
    size_t lost_mask;
    /* After a success, obstacles among which a solution needs no others. */
    element_set witness;
} inquiry;

/* Whether the princess can be reached by way of `open` nodes, once those of `taken` are gone and
 * those of `beside` are within reach. When steps are free, it never hurts to pick up all there is,
 * and never helps to pay for an obstacle with nothing new behind it. */
static bool can_win_from(inquiry *ask, node_set open, node_set taken, node_set beside)
{
    const pz_level *level = ask->level;
    for (node_set loot; (loot = beside & level->pickups & ~taken); taken |= loot)
        beside |= neighbours_of(ask->routes, loot);
    if (beside & only(ask->routes->princess)) {
        ask->witness = taken & level->obstacles;
        return true;
    }
    uint64_t position = (uint64_t)open << MAX_NODES | taken;
    uint64_t *lost = &ask->lost[pz_mix(position) & ask->lost_mask];
    if (*lost == position)
        return false;
    if (ask->effort == 0) {
        ask->witness = open & level->obstacles;
        return true;
    }
    ask->effort--;

    for (element_set rest = beside & open & ~taken; rest; rest &= rest - 1) {
        node_set behind = ask->routes->from[lowest(rest)].neighbours & open & ~beside;
        element_set gone = taken | only(lowest(rest));
        if (behind && can_afford(&level->ledger, gone) &&
            can_win_from(ask, open, gone, beside | behind))
            return true;
    }
    *lost = position;
    return false;
}

static bool can_win(inquiry *ask, node_set open)
{
    return can_win_from(ask, open, 0, ask->routes->from[ask->routes->start].neighbours);
}

/* Leaves out of `open` what lies behind obstacles that the hero cannot pay for on top of `paid`,
 * even with all the loot. */
static node_set within_means(const inquiry *ask, element_set paid, node_set open)
{
    const pz_level *level = ask->level;
    for (node_set before = 0; open != before;) {
        before = open;
        element_set best_case = paid | (open & level->pickups);
        for (element_set rest = open & level->obstacles; rest; rest &= rest - 1)
            if (!can_afford(&level->ledger, best_case | only(lowest(rest))))
                open ^= only(lowest(rest));
        open = tower_flood(ask->routes, open);
    }
    return open;
}

/* Draws what follows from a class's `paid` and `open`. False if it has no solution. */
static bool narrow(inquiry *ask, toll *one)
{
    if (!can_win(ask, one->open))
        return false;
    for (element_set suspects = ask->witness & ~one->paid; suspects; suspects &= ~one->paid) {
        element_set obstacle = only(lowest(suspects));
        if (can_win(ask, one->open ^ obstacle))
            suspects &= ask->witness;
        else
            one->paid |= obstacle;
    }
    one->open = within_means(ask, one->paid, one->open);
    node_set needed = one->paid | only(ask->routes->princess);
    if (needed & ~one->open)
        return false;
    node_lengths walks[MAX_NODES];
    tower_measure_walks(ask->routes, one->open, walks);
    one->last_walk = walks[ask->routes->princess];
    return true;
}

/* The nodes on one shortest walk from the start. */
static node_set direct_walk(const tower_routes *routes, const toll *one)
{
    const int16_t *left = one->last_walk.to;
    node_set walk = 0;
    for (int node = routes->start; node != routes->princess; walk |= only(node)) {
        const junction *roads = &routes->from[node];
        node_set next = roads->neighbours & one->open;
        while (roads->length.to[lowest(next)] + left[lowest(next)] != left[node])
            next &= next - 1;
        node = lowest(next);
    }
    return walk;
}

/* A door before any monster, and a strong monster before a weak one. */
static element_set dearest(const pz_level *level, element_set obstacles)
{
    const tower_element *elements = level->plan.elements;
    int best = lowest(obstacles);
    for (; obstacles && elements[best].kind != DOOR; obstacles &= obstacles - 1) {
        const tower_element *other = &elements[lowest(obstacles)];
        if (other->kind == DOOR || other->amount > elements[best].amount)
            best = lowest(obstacles);
    }
    return only(best);
}

/* Obstacles that the class's bounds get past without paying for them. */
static element_set unpaid(inquiry *ask, const toll *one)
{
    element_set found = direct_walk(ask->routes, one) & ask->level->obstacles & ~one->paid;
    if (!found && can_win(ask, one->open))
        found = ask->witness & ~one->paid;
    return found;
}

/* Each split sets the solutions that pass an obstacle apart from those that do not. Classes take
 * turns, so that one of them does not use up the room. */
static void split(inquiry *ask, tower_tolls *tolls)
{
    for (int settled = 0; settled < tolls->count && tolls->count < MAX_TOLLS;) {
        toll passing = tolls->of[settled], avoiding = passing;
        element_set choices = unpaid(ask, &passing);
        if (!choices) {
            settled++;
            continue;
        }
        tolls->count--;
        memmove(&tolls->of[settled], &tolls->of[settled + 1],
                (size_t)(tolls->count - settled) * sizeof(toll));
        element_set obstacle = dearest(ask->level, choices);
        passing.paid |= obstacle;
        avoiding.open ^= obstacle;
        if (narrow(ask, &passing))
            tolls->of[tolls->count++] = passing;
        if (narrow(ask, &avoiding))
            tolls->of[tolls->count++] = avoiding;
    }
}

void tower_find_tolls(tower_tolls *tolls, const pz_level *level, pz_host *host)
{
    int bits = __builtin_popcount(level->obstacles);
    size_t slots = (size_t)1 << (bits < MAX_MEMORY_BITS ? bits : MAX_MEMORY_BITS);
    inquiry ask = { .level = level,
                    .routes = level->routes,
                    .effort = TOLL_EFFORT,
                    .lost = pz_alloc(host, slots, sizeof *ask.lost),
                    .lost_mask = slots - 1 };
    tolls->of[0] = (toll){ .open = level->routes->targets };
    tolls->count = narrow(&ask, &tolls->of[0]);
    split(&ask, tolls);
    pz_release(host, ask.lost);
}
