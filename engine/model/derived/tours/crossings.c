#include "model/derived/tours/crossings.h"

#define BIT(number) ((uint64_t)1 << (number))

/* Places are joined into ever larger clusters, each named for its first place. */
typedef struct clustering {
    uint64_t names;
    uint64_t members[PZ_MOST_STOPS];
    /* The least that is left, after the cuts so far, of any way between two clusters. In halves. */
    int64_t slack[PZ_MOST_STOPS][PZ_MOST_STOPS];
} clustering;

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* In a tree, this is the length of the branch that leads to the cluster alone. */
static int64_t stalk_of(const clustering *self, size_t name)
{
    const int64_t *own = self->slack[name];
    int64_t stalk = INT64_MAX;
    PZ_FOR_BITS (a, self->names & ~BIT(name))
        PZ_FOR_BITS (b, self->names & ~BIT(name) & -BIT(a))
            stalk = least(stalk, a == b ? own[a] : (own[a] + own[b] - self->slack[a][b]) / 2);
    return stalk == INT64_MAX ? 0 : stalk;
}

static void cut_round(pz_crossings *bound, clustering *self, size_t name)
{
    pz_cut cut = { self->members[name], 0, stalk_of(self, name) };
    if (cut.width <= 0)
        return;
    PZ_FOR_BITS (other, self->names & ~BIT(name))
        self->slack[other][name] = self->slack[name][other] -= cut.width;
    PZ_FOR_BITS (i, bound->sited)
        cut.subgoals |= (cut.places >> bound->precedence.sites[i] & 1) << i;
    bound->cuts[bound->cut_count++] = cut;
}

/* Returns the name of the new cluster. */
static size_t join_nearest(clustering *self)
{
    size_t first = 0, second = 0;
    PZ_FOR_BITS (a, self->names)
        PZ_FOR_BITS (b, self->names & -BIT(a) & ~BIT(a))
            if (first == second || self->slack[a][b] < self->slack[first][second]) {
                first = a;
                second = b;
            }
    self->names &= ~BIT(second);
    self->members[first] |= self->members[second];
    PZ_FOR_BITS (other, self->names & ~BIT(first))
        self->slack[other][first] = self->slack[first][other] =
            least(self->slack[first][other], self->slack[second][other]);
    return first;
}

static void find_cuts(pz_crossings *bound)
{
    const pz_tours *tours = bound->tours;
    size_t places = tours->task->sizes[tours->walker];
    clustering self = { UINT64_MAX >> (64 - places) };
    for (size_t a = 0; a < places; a++) {
        self.members[a] = BIT(a);
        for (size_t b = 0; b < places; b++)
            self.slack[a][b] = 2 * least(tours->apart[a][b], tours->apart[b][a]);
    }
    for (size_t place = 0; place < places; place++)
        cut_round(bound, &self, place);
    for (size_t clusters = places; clusters > 2; clusters--)
        cut_round(bound, &self, join_nearest(&self));
}

void pz_crossings_init(pz_crossings *bound, const pz_tours *tours, const pz_precedence *precedence)
{
    *bound = (pz_crossings){ tours, *precedence };
    PZ_FOR_BITS (i, precedence->needed)
        bound->sited |= (uint64_t)(precedence->sites[i] != PZ_NONE) << i;
    PZ_FOR_BITS (i, bound->sited) {
        bound->precedence.waiting[i] &= bound->sited;
        bound->awaited |= (uint64_t)(bound->precedence.waiting[i] != 0) << i;
    }
    find_cuts(bound);
}

static uint64_t waiting_for(const pz_crossings *bound, uint64_t subgoals)
{
    uint64_t waiting = 0;
    PZ_FOR_BITS (subgoal, subgoals & bound->awaited)
        waiting |= bound->precedence.waiting[subgoal];
    return waiting;
}

/* Does all that can be done on each side in turn. `side` holds the subgoals on the walker's side,
 * at the start and then at the end. -1 if some subgoals wait for each other. */
static int count_crossings(const pz_crossings *bound, uint64_t left, uint64_t *side)
{
    for (int crossings = 0;; crossings++, *side = ~*side) {
        uint64_t done = left & *side & ~waiting_for(bound, left & ~*side);
        if (!done && crossings > 0)
            return -1;
        if (!(left &= ~done))
            return crossings;
    }
}

/* A cut is crossed once more if the last subgoal is on the other side from where that count ends.
 */
pz_cost pz_crossings_estimate(const pz_crossings *bound, const uint64_t *state)
{
    const pz_tours *tours = bound->tours;
    uint32_t place = pz_state_get(tours->task, state, tours->walker);
    uint64_t left = pz_subgoals_left(tours, state) & bound->sited, last = 0;
    if (!left)
        return (pz_cost)tours->to_finish[place];
    int64_t total = 0, ending[PZ_MOST_SUBGOALS], cheapest = INT64_MAX;
    PZ_FOR_BITS (subgoal, left) {
        last |= (uint64_t) !(bound->precedence.waiting[subgoal] & left) << subgoal;
        total += 2 * tours->surcharges[subgoal];
        ending[subgoal] = 2 * tours->to_finish[bound->precedence.sites[subgoal]];
    }
    for (const pz_cut *cut = bound->cuts; cut < bound->cuts + bound->cut_count; cut++) {
        uint64_t side = cut->places >> place & 1 ? cut->subgoals : ~cut->subgoals;
        int crossings = count_crossings(bound, left, &side);
        if (crossings < 0)
            return PZ_DEAD_END;
        total += cut->width * crossings;
        bool ends_inside = side == cut->subgoals;
        total += ends_inside ? cut->width : 0;
        PZ_FOR_BITS (subgoal, last & cut->subgoals)
            ending[subgoal] += ends_inside ? -cut->width : cut->width;
    }
    PZ_FOR_BITS (subgoal, last)
        cheapest = least(cheapest, ending[subgoal]);
    return last ? (pz_cost)(total + cheapest + 1) / 2 : PZ_DEAD_END;
}
