#include "model/derived/gaps/gaps.h"

#include <stdlib.h>

enum { MOST_GOALS = 256, MOST_BONDS = 4096, MOST_MEETINGS = 1 << 22 };

static void read_goal(const pz_task *task, const pz_action *goal, uint32_t *values)
{
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        values[variable] = task->sizes[variable] > 1 ? pz_action_requires(goal, variable) : 0;
}

bool pz_gaps_unpack_goal(const pz_gaps *gaps, const pz_action *goal, pz_piece_name *pieces)
{
    uint32_t values[PZ_MOST_PLACES];
    read_goal(gaps->task, goal, values);
    return pz_pieces_name(&gaps->pieces, values, pieces);
}

static pz_bond bond_between(const pz_gaps *gaps, pz_piece_name a, pz_piece_name b)
{
    return gaps->chain.is_directed || a < b ? (pz_bond){ a, b } : (pz_bond){ b, a };
}

static int compare_bonds(const void *first, const void *second)
{
    const pz_bond *x = first, *y = second;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

uint32_t pz_gaps_bond_of(const pz_gaps *gaps, pz_piece_name a, pz_piece_name b)
{
    pz_bond sought = bond_between(gaps, a, b);
    const pz_bond *found =
        bsearch(&sought, gaps->bonds, gaps->bond_count, sizeof sought, compare_bonds);
    return found ? (uint32_t)(found - gaps->bonds) : PZ_NONE;
}

/* Appends the bonds of a goal. Those that repeat are numbered in `wanted`. */
static size_t list_goal_bonds(const pz_gaps *gaps, const pz_action *goal, pz_bond *bonds)
{
    pz_piece_name pieces[PZ_MOST_PLACES];
    size_t count = 0;
    pz_gaps_unpack_goal(gaps, goal, pieces);
    for (const pz_pair *pair = gaps->chain.pairs; pair < gaps->chain.pairs + gaps->chain.count;
         pair++) {
        if (pieces[pair->a] == PZ_NO_PIECE || pieces[pair->b] == PZ_NO_PIECE)
            continue;
        pz_bond *bond = &bonds[count++];
        *bond = bond_between(gaps, pieces[pair->a], pieces[pair->b]);
        for (const pz_bond *other = bonds; other <= bond; other++)
            bond->wanted += compare_bonds(other, bond) == 0;
    }
    return count;
}

/* False if they bound nothing. */
static bool list_bonds(pz_gaps *gaps)
{
    const pz_task *task = gaps->task;
    pz_bond *bonds = PZ_ARENA_NEW(&gaps->arena, gaps->bonds, task->goal_count * gaps->chain.count);
    size_t listed = 0, count = 0;
    gaps->wanted = SIZE_MAX;
    for (size_t i = 0; bonds && i < task->goal_count; i++) {
        size_t own = list_goal_bonds(gaps, &task->goals[i], bonds + listed);
        gaps->wanted = own < gaps->wanted ? own : gaps->wanted;
        listed += own;
    }
    if (listed > 0)
        qsort(bonds, listed, sizeof *bonds, compare_bonds);
    for (size_t i = 0; i < listed; i++)
        if (count == 0 || compare_bonds(&bonds[count - 1], &bonds[i]) != 0)
            bonds[count++] = bonds[i];
        else if (bonds[i].wanted > bonds[count - 1].wanted)
            bonds[count - 1] = bonds[i];
    gaps->bond_count = count;
    return count > 0 && count <= MOST_BONDS && gaps->wanted > gaps->chain.most_parted;
}

static void list_meetings(pz_gaps *gaps)
{
    const pz_chain *chain = &gaps->chain;
    size_t width = gaps->groups * PZ_ACTION_GROUP;
    for (size_t i = 0; i < gaps->task->action_count; i++) {
        const uint8_t *from = gaps->pieces.actions[i].sources,
                      *to = gaps->pieces.actions[i].targets;
        gaps->rewirings[i] = (pz_rewiring){ chain->pairs[0], chain->pairs[0] };
        for (const pz_pair *pair = chain->pairs; pair < chain->pairs + chain->count; pair++) {
            uint8_t a = from[pair->a], b = from[pair->b];
            gaps->meetings[(a * gaps->places + b) * width + i] = 1;
            gaps->meetings[(b * gaps->places + a) * width + i] = !chain->is_directed;
            if (!chain->linked[a][b])
                gaps->rewirings[i].joined = (pz_pair){ a, b };
            if (!chain->linked[to[pair->a]][to[pair->b]])
                gaps->rewirings[i].parted = *pair;
        }
    }
}

/* The place in the most newly joined pairs that hold no hub yet, or PZ_NONE if there are none. */
static uint32_t next_hub(const pz_gaps *gaps)
{
    size_t counts[PZ_MOST_PLACES] = { 0 };
    for (size_t i = 0; i < gaps->task->action_count; i++) {
        pz_pair pair = gaps->rewirings[i].joined;
        bool lacks_hub = !gaps->chain.linked[pair.a][pair.b] &&
                         !memchr(gaps->hubs, pair.a, gaps->hub_count) &&
                         !memchr(gaps->hubs, pair.b, gaps->hub_count);
        counts[pair.a] += lacks_hub;
        counts[pair.b] += lacks_hub;
    }
    uint32_t best = 0;
    for (uint32_t place = 0; place < gaps->places; place++)
        best = counts[place] > counts[best] ? place : best;
    return counts[best] ? best : PZ_NONE;
}

static void find_hubs(pz_gaps *gaps)
{
    for (uint32_t hub; gaps->chain.most_parted == 1 && (hub = next_hub(gaps)) != PZ_NONE;) {
        if (gaps->hub_count == PZ_MOST_HUBS ||
            !PZ_ARENA_NEW(&gaps->arena, gaps->joining[gaps->hub_count],
                          gaps->places * gaps->groups)) {
            gaps->hub_count = 0;
            return;
        }
        for (size_t i = 0; i < gaps->task->action_count; i++) {
            pz_pair pair = gaps->rewirings[i].joined;
            if (pair.a == hub || pair.b == hub)
                pz_bit_set(gaps->joining[gaps->hub_count] + (pair.a + pair.b - hub) * gaps->groups,
                           i);
        }
        gaps->hubs[gaps->hub_count++] = (uint8_t)hub;
    }
}

static void find_inverses(pz_gaps *gaps)
{
    size_t count = gaps->task->action_count;
    if (gaps->task->goal_count == 1)
        PZ_ARENA_NEW(&gaps->arena, gaps->inverses, count);
    for (size_t i = 0; gaps->inverses && i < count; i++) {
        uint16_t *other = &gaps->inverses[i];
        while (*other < count && memcmp(gaps->pieces.actions[*other].sources,
                                        gaps->pieces.actions[i].targets, gaps->places) != 0)
            ++*other;
        if (*other == count)
            gaps->inverses = NULL;
    }
}

static bool derive(pz_gaps *gaps)
{
    const pz_task *task = gaps->task;
    size_t meetings = gaps->places * gaps->places * gaps->groups * PZ_ACTION_GROUP;
    uint32_t values[PZ_MOST_PLACES];
    read_goal(task, task->goals, values);
    if (meetings > MOST_MEETINGS || !pz_pieces_find(&gaps->pieces, task, values, &gaps->arena) ||
        !pz_chain_find(&gaps->chain, &gaps->pieces))
        return false;
    PZ_ARENA_NEW(&gaps->arena, gaps->meetings, meetings);
    PZ_ARENA_NEW(&gaps->arena, gaps->rewirings, task->action_count);
    for (size_t side = 0; side < 2; side++)
        PZ_ARENA_NEW(&gaps->arena, gaps->followers[side], (task->action_count + 1) * gaps->groups);
    if (!list_bonds(gaps) || gaps->arena.failed)
        return false;
    list_meetings(gaps);
    find_hubs(gaps);
    find_inverses(gaps);
    return true;
}

pz_gaps *pz_gaps_derive(const pz_task *task)
{
    if (!task->copies || task->variable_count + PZ_ANCHORS > PZ_MOST_PLACES ||
        task->goal_count == 0 || task->goal_count > MOST_GOALS || task->least_cost == 0)
        return NULL;
    pz_gaps *gaps = pz_memory_alloc(task->arena.memory, 1, sizeof *gaps);
    if (!gaps)
        return NULL;
    gaps->task = task;
    gaps->places = task->variable_count + PZ_ANCHORS;
    gaps->groups = pz_words_for(task->action_count);
    gaps->arena.memory = task->arena.memory;
    if (derive(gaps))
        return gaps;
    pz_gaps_free(gaps);
    return NULL;
}

void pz_gaps_free(pz_gaps *gaps)
{
    if (gaps)
        pz_arena_free(&gaps->arena);
    pz_memory_free(gaps);
}

void pz_gaps_prune(pz_gaps *gaps, const pz_move_pruning *pruning)
{
    const pz_task *task = gaps->task;
    const uint16_t *inverses = gaps->inverses;
    for (size_t last = 0, none = task->action_count; last <= none; last++)
        for (size_t next = 0; next < none; next++) {
            if (pz_may_follow(pruning, task, last, next))
                pz_bit_set(gaps->followers[0] + last * gaps->groups, next);
            if (inverses &&
                (last == none || pz_may_follow(pruning, task, inverses[next], inverses[last])))
                pz_bit_set(gaps->followers[1] + last * gaps->groups, next);
        }
}

size_t pz_gaps_count_bonds(const pz_gaps *gaps, const pz_piece_name *pieces)
{
    uint8_t seen[MOST_BONDS];
    size_t count = 0;
    memset(seen, 0, gaps->bond_count);
    for (const pz_pair *pair = gaps->chain.pairs; pair < gaps->chain.pairs + gaps->chain.count;
         pair++) {
        uint32_t bond = pz_gaps_bond_of(gaps, pieces[pair->a], pieces[pair->b]);
        count += bond != PZ_NONE && seen[bond]++ < gaps->bonds[bond].wanted;
    }
    return count;
}

uint64_t pz_gaps_estimate(const pz_gaps *gaps, const uint64_t *state)
{
    pz_piece_name pieces[PZ_MOST_PLACES];
    pz_pieces_unpack(&gaps->pieces, state, pieces);
    size_t count = pz_gaps_count_bonds(gaps, pieces), parted = gaps->chain.most_parted;
    return count < gaps->wanted
               ? (gaps->wanted - count + parted - 1) / parted * gaps->task->least_cost
               : 0;
}
