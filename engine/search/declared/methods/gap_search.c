/* IDA* on the gap bound, where all actions cost the same. A state is an array of bytes, and what an
 * action does to the gaps is known before it is taken. Mostly only an action that closes a gap will
 * do. Where there are hubs, those are found from where the right neighbours lie; otherwise all
 * actions are judged at once.
 *
 * A solution of the inverse permutation, reversed and inverted, solves the state. So where the case
 * is two-sided a solution can be built from either end, and each state extends the end that offers
 * fewer choices (Zahavi and others, 2008). */
#include "search/declared/instance.h"
#include "search/declared/methods/gap_kernels.h"

#include <stdalign.h>

enum { NODE_WORK = 45 /* in rough nanoseconds */ };

/* An action that waits to be taken. */
typedef struct choice {
    uint32_t depth; /* of the state that it leads to */
    uint16_t action;
    uint8_t side, bonds;
} choice;

/* Side 0 has the piece at each place, and side 1 the place of each piece. */
typedef struct arrangement {
    alignas(PZ_CHUNK) uint8_t sides[2][PZ_MOST_PLACES];
    /* Under PZ_BY_COUNTS: how many more of each bond would count. */
    int8_t lacking[1 + PZ_MOST_COUNTED_BONDS];
    uint16_t last[2]; /* the last action on each side; the number of actions if there is none */
    uint8_t side;     /* of the action that led here */
} arrangement;

typedef struct gap_search {
    const pz_gaps *gaps;
    pz_gap_case start;
    uint8_t first_bonds;
    size_t moves; /* that this pass allows */
    arrangement *path;
    choice *waiting, *top;
    size_t path_capacity, waiting_capacity;
    uint32_t *rows; /* by couple */
    size_t depth;   /* of the goal, once it is found */
} gap_search;

/* What the inner loop is compiled for. */
typedef struct variant {
    pz_gap_kernels kernels;
    size_t chunks, groups;
    pz_gap_tactic tactic;
} variant;

PZ_BY_WORDS choice *offer_by_hubs(const gap_search *self, choice *top, choice at, uint8_t side,
                                  int least, size_t groups)
{
    const pz_gaps *gaps = self->gaps;
    const pz_gap_case *start = &self->start;
    const arrangement *here = &self->path[at.depth];
    const uint8_t *pieces = here->sides[side], *places = here->sides[!side];
    for (size_t group = 0; group < groups; group++) {
        uint64_t actions = least > at.bonds ? 0 : UINT64_MAX;
        for (size_t hub = 0; hub < gaps->hub_count; hub++) {
            const uint8_t *partners = start->partners[pieces[gaps->hubs[hub]]];
            actions |= gaps->joining[hub][places[partners[0]] * groups + group] |
                       gaps->joining[hub][places[partners[1]] * groups + group];
        }
        for (actions &= gaps->followers[side][here->last[side] * groups + group]; actions;
             actions &= actions - 1) {
            size_t action = group * PZ_ACTION_GROUP + (size_t)__builtin_ctzll(actions);
            pz_rewiring change = gaps->rewirings[action];
            int after = at.bonds +
                        start->bond_of[pieces[change.joined.a]][pieces[change.joined.b]] -
                        start->bond_of[pieces[change.parted.a]][pieces[change.parted.b]];
            *top = (choice){ at.depth + 1, (uint16_t)action, side, (uint8_t)after };
            top += after >= least;
        }
    }
    return top;
}

/* The case is one-sided. The count for no bond is always negative. */
PZ_BY_WORDS choice *offer_by_counts(const gap_search *self, choice *top, choice at, int least,
                                    size_t groups)
{
    const pz_gaps *gaps = self->gaps;
    const pz_gap_case *start = &self->start;
    const arrangement *here = &self->path[at.depth];
    const uint8_t *pieces = here->sides[0], *places = here->sides[1];
    for (size_t group = 0; group < groups; group++) {
        uint64_t actions = least > at.bonds ? 0 : UINT64_MAX;
        for (size_t hub = 0; hub < gaps->hub_count; hub++) {
            uint8_t piece = pieces[gaps->hubs[hub]];
            for (size_t i = 0; i < start->partner_count[piece]; i++) {
                uint8_t partner = start->partners[piece][i];
                bool is_wanted = (here->lacking[start->bond_of[piece][partner]] > 0) |
                                 (here->lacking[start->bond_of[partner][piece]] > 0);
                actions |=
                    gaps->joining[hub][places[partner] * groups + group] & -(uint64_t)is_wanted;
            }
        }
        for (actions &= gaps->followers[0][here->last[0] * groups + group]; actions;
             actions &= actions - 1) {
            size_t action = group * PZ_ACTION_GROUP + (size_t)__builtin_ctzll(actions);
            pz_rewiring change = gaps->rewirings[action];
            uint8_t joined = start->bond_of[pieces[change.joined.a]][pieces[change.joined.b]];
            uint8_t parted = start->bond_of[pieces[change.parted.a]][pieces[change.parted.b]];
            int after = at.bonds + ((here->lacking[joined] > 0) - (here->lacking[parted] >= 0)) *
                                       (joined != parted);
            *top = (choice){ at.depth + 1, (uint16_t)action, 0, (uint8_t)after };
            top += after >= least;
        }
    }
    return top;
}

PZ_BY_WORDS choice *offer_by_tally(const gap_search *self, choice *top, choice at, uint8_t side,
                                   int least, variant is)
{
    const pz_gaps *gaps = self->gaps;
    const arrangement *here = &self->path[at.depth];
    const uint64_t *followers = gaps->followers[side] + here->last[side] * is.groups;
    const pz_couple *couples = self->start.couples.items;
    const uint8_t *places = here->sides[!side];
    uint32_t *restrict rows = self->rows;
    for (size_t i = 0, count = self->start.couples.count, size = gaps->places; i < count; i++)
        rows[i] = (uint32_t)((places[couples[i].pieces.a] * size + places[couples[i].pieces.b]) *
                             is.groups * PZ_ACTION_GROUP);
    for (size_t first = 0; first < gaps->task->action_count; first += PZ_TALLY) {
        uint8_t bonds[PZ_TALLY];
        uint32_t actions =
            (uint32_t)(followers[first / PZ_ACTION_GROUP] >> first % PZ_ACTION_GROUP);
        for (actions &= is.kernels.tally(&self->start, gaps->meetings + first, rows,
                                         least > 0 ? (uint8_t)least : 0, bonds);
             actions; actions &= actions - 1) {
            size_t action = (size_t)__builtin_ctz(actions);
            *top++ = (choice){ at.depth + 1, (uint16_t)(first + action), side, bonds[action] };
        }
    }
    return top;
}

/* Stacks the actions of one side that leave at least `least` bonds. */
PZ_BY_WORDS choice *offer_side(const gap_search *self, choice *top, choice at, uint8_t side,
                               int least, variant is)
{
    if (is.tactic == PZ_BY_HUBS)
        return offer_by_hubs(self, top, at, side, least, is.groups);
    return is.tactic == PZ_BY_COUNTS ? offer_by_counts(self, top, at, least, is.groups)
                                     : offer_by_tally(self, top, at, side, least, is);
}

/* Puts the actions that leave the most bonds on top. */
static void sort_choices(choice *first, choice *end, int most, int fewest)
{
    for (; most > fewest; most--)
        for (choice *each = end; each-- > first;) {
            choice moved = *each;
            *each = end[-1];
            end[-1] = moved;
            end -= moved.bonds == most;
        }
}

/* Stacks the actions after which the gaps can still be closed in time. It takes the side on which
 * fewer actions close gaps, as those have the largest subtrees. */
PZ_BY_WORDS choice *offer(const gap_search *self, choice *first, choice at, variant is)
{
    int parted = is.tactic != PZ_BY_TALLY ? 1 : (int)self->gaps->chain.most_parted;
    int least = (int)self->gaps->wanted - parted * (int)(self->moves - at.depth - 1);
    int closing = self->start.is_two_sided && least <= at.bonds ? at.bonds + 1 : least;
    uint8_t side = 0;
    choice *top = offer_side(self, first, at, side, closing, is);
    if (self->start.is_two_sided && top > first) {
        size_t count = (size_t)(offer_side(self, top, at, 1, closing, is) - top);
        if ((side = count < (size_t)(top - first))) {
            for (size_t i = 0; i < count; i++)
                first[i] = top[i];
            top = first + count;
        }
    }
    if (closing > least)
        top = offer_side(self, first, at, side, least, is);
    if (least < at.bonds + parted)
        sort_choices(first, top, at.bonds + parted,
                     least > at.bonds - parted ? least : at.bonds - parted);
    return top;
}

PZ_BY_WORDS void take(const gap_search *self, choice at, variant is)
{
    arrangement *here = &self->path[at.depth];
    const arrangement *before = here - 1;
    const pz_permutation *action = &self->gaps->pieces.actions[at.action];
    is.kernels.permute(before->sides[at.side], action->sources, here->sides[at.side], is.chunks);
    is.kernels.permute(action->targets, before->sides[!at.side], here->sides[!at.side], is.chunks);
    here->last[at.side] = at.action;
    here->last[!at.side] = before->last[!at.side];
    here->side = at.side;
    if (is.tactic != PZ_BY_COUNTS)
        return;
    const uint8_t *pieces = before->sides[0];
    pz_rewiring change = self->gaps->rewirings[at.action];
    memcpy(here->lacking, before->lacking, sizeof here->lacking);
    here->lacking[self->start.bond_of[pieces[change.joined.a]][pieces[change.joined.b]]]--;
    here->lacking[self->start.bond_of[pieces[change.parted.a]][pieces[change.parted.b]]]++;
    here->lacking[0] = -1;
}

/* Visits up to `count` states, and returns how many. */
PZ_BY_WORDS uint64_t descend(gap_search *self, uint64_t count, variant is)
{
    choice *top = self->top;
    uint64_t visited = 0;
    for (; top > self->waiting && visited < count; visited++) {
        choice at = *--top;
        if (at.depth > 0)
            take(self, at, is);
        if (at.bonds >= self->gaps->wanted &&
            pz_gap_case_is_solved(&self->start, self->path[at.depth].sides[0])) {
            self->depth = at.depth;
            break;
        }
        if (at.depth < self->moves)
            top = offer(self, top, at, is);
    }
    self->top = top;
    return visited;
}

static variant variant_of(const gap_search *self, pz_gap_kernels kernels)
{
    return (variant){ kernels, (self->gaps->places + PZ_CHUNK - 1) / PZ_CHUNK, self->gaps->groups,
                      self->start.tactic };
}

static uint64_t descend_plainly(gap_search *self, uint64_t count)
{
    return descend(self, count,
                   variant_of(self, (pz_gap_kernels){ pz_permute_plainly, pz_tally_plainly }));
}

#if defined(__x86_64__)
PZ_WITH_VECTORS static uint64_t descend_by_vectors(gap_search *self, uint64_t count)
{
    const pz_gap_kernels kernels = { pz_permute_by_vectors, pz_tally_by_vectors };
    variant is = variant_of(self, kernels);
    if (is.tactic == PZ_BY_HUBS && is.chunks <= 2 && is.groups == 1)
        return descend(self, count, (variant){ kernels, 2, 1, PZ_BY_HUBS });
    if (is.tactic == PZ_BY_HUBS)
        return descend(self, count, (variant){ kernels, is.chunks, is.groups, PZ_BY_HUBS });
    if (is.tactic == PZ_BY_COUNTS)
        return descend(self, count, (variant){ kernels, is.chunks, is.groups, PZ_BY_COUNTS });
    if (is.chunks == 1)
        return descend(self, count, (variant){ kernels, 1, is.groups, PZ_BY_TALLY });
    return descend(self, count, (variant){ kernels, is.chunks, is.groups, PZ_BY_TALLY });
}
#else
#define descend_by_vectors descend_plainly
#endif

static bool begin_pass(pz_run *run)
{
    gap_search *self = run->state;
    const pz_task *task = run->instance->task;
    pz_budget *budget = run->instance->search->budget;
    if (!pz_budget_reserve(budget, &self->path, &self->path_capacity, self->moves + 1,
                           sizeof *self->path) ||
        !pz_budget_reserve(budget, &self->waiting, &self->waiting_capacity,
                           (self->moves + 1) * task->action_count + 2, sizeof *self->waiting))
        return false;
    self->top = self->waiting;
    *self->top++ = (choice){ .bonds = self->first_bonds };
    run->bound = self->moves * task->least_cost;
    return true;
}

static pz_run_status conclude(pz_run *run)
{
    gap_search *self = run->state;
    const pz_action *actions = run->instance->task->actions;
    pz_search *search = run->instance->search;
    pz_path *path = &search->result->path;
    if (!pz_budget_reserve(search->budget, &path->moves, &path->capacity, self->depth,
                           sizeof *path->moves))
        return PZ_STOPPED;
    path->length = self->depth;
    pz_move *front = path->moves, *back = path->moves + path->length;
    for (const arrangement *step = self->path + 1; step <= self->path + self->depth; step++)
        if (step->side == 0)
            *front++ = actions[step->last[0]].origin;
        else
            *--back = actions[self->gaps->inverses[step->last[1]]].origin;
    return PZ_FOUND;
}

static uint64_t node_work(const gap_search *self)
{
    size_t tallies = self->gaps->task->action_count / PZ_TALLY + 2;
    return NODE_WORK +
           (self->start.tactic == PZ_BY_TALLY ? self->start.couples.count * tallies : 0);
}

static pz_run_status advance(pz_run *run, uint64_t limit)
{
    enum { MOST_AT_ONCE = 1024 };
    gap_search *self = run->state;
    const pz_task *task = run->instance->task;
    bool has_vectors = run->instance->search->space.query.puzzle->setup->cpu & PZ_CPU_AVX2;
    while (run->work < limit) {
        uint64_t count = (limit - run->work) / node_work(self) + 1;
        count = (has_vectors ? descend_by_vectors
                             : descend_plainly)(self, count < MOST_AT_ONCE ? count : MOST_AT_ONCE);
        run->work += count * node_work(self);
        if (!pz_instance_spend(run->instance, count, count))
            return PZ_STOPPED;
        if (self->depth > 0)
            return conclude(run);
        run->instance->savings[PZ_SAVED_BY_GAPS] += count * (task->action_count - 1);
        if (self->top == self->waiting && (self->moves++, !begin_pass(run)))
            return PZ_STOPPED;
    }
    return PZ_UNFINISHED;
}

static void count_lacking(const pz_gap_case *start, arrangement *first)
{
    const pz_gaps *gaps = start->gaps;
    for (size_t i = 0; i < gaps->bond_count; i++)
        first->lacking[1 + i] = (int8_t)gaps->bonds[i].wanted;
    for (const pz_pair *pair = gaps->chain.pairs; pair < gaps->chain.pairs + gaps->chain.count;
         pair++)
        first->lacking[start->bond_of[start->numbers[pair->a]][start->numbers[pair->b]]]--;
    first->lacking[0] = -1;
}

static bool begin(pz_run *run)
{
    gap_search *self = run->state;
    const pz_instance *instance = run->instance;
    pz_budget *budget = instance->search->budget;
    const pz_gaps *gaps = self->gaps = instance->derivation->gaps;
    pz_piece_name pieces[PZ_MOST_PLACES];
    pz_pieces_unpack(&gaps->pieces, instance->roots.items, pieces);
    self->first_bonds = (uint8_t)pz_gaps_count_bonds(gaps, pieces);
    self->moves = pz_gaps_estimate(gaps, instance->roots.items) / instance->task->least_cost;
    if (!pz_gap_case_init(&self->start, gaps, instance->roots.items, budget) ||
        !(self->rows = pz_budget_alloc(budget, self->start.couples.count, sizeof *self->rows)) ||
        !pz_budget_reserve(budget, &self->path, &self->path_capacity, self->moves + 3,
                           sizeof *self->path))
        return false;
    uint16_t none = (uint16_t)instance->task->action_count;
    self->path[0] = (arrangement){ .last = { none, none } };
    for (uint8_t place = 0; place < gaps->places; place++) {
        self->path[0].sides[0][place] = self->start.numbers[place];
        self->path[0].sides[1][self->start.numbers[place]] = place;
    }
    if (self->start.tactic == PZ_BY_COUNTS)
        count_lacking(&self->start, self->path);
    return begin_pass(run);
}

static void end(pz_run *run)
{
    gap_search *self = run->state;
    pz_memory_free(self->start.couples.items);
    pz_memory_free(self->rows);
    pz_memory_free(self->path);
    pz_memory_free(self->waiting);
}

static bool is_ready(pz_instance *instance)
{
    return instance->derivation->gaps &&
           instance->task->least_cost == instance->task->greatest_cost;
}

const pz_task_method pz_gap_method = {
    .strategy = "idastar",
    .why = "each move parts few neighbours, so the gaps between them bound the cost",
    .state_size = sizeof(gap_search),
    .is_ready = is_ready,
    .begin = begin,
    .advance = advance,
    .end = end,
};
