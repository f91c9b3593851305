#include "connectivity.h"

static int margin(const pz_level *level)
{
    return level->stride + 1;
}

barriers lay_out_barriers(const pz_level *level, arena *from)
{
    size_t padded = (size_t)level->cells + 2 * (size_t)margin(level);
    uint16_t *labels = arena_take(from, padded, sizeof *labels);
    barriers sets = { .label = labels ? labels + margin(level) : NULL };
    sets.boxes = arena_take(from, 1, set_size(level));
    sets.others = arena_take(from, 1, set_size(level));
    sets.region = arena_take(from, 1, set_size(level));
    sets.parent = arena_take(from, padded + 1, sizeof *sets.parent);
    return sets;
}

static inline int root_of(const barriers *sets, int label)
{
    while (sets->parent[label] != label)
        label = sets->parent[label] = sets->parent[sets->parent[label]];
    return label;
}

/* The lesser root stays, so a set holds a wall exactly if its root is a wall's label. */
static inline int unite(barriers *sets, int root, int other_root)
{
    int lesser = root < other_root ? root : other_root;
    sets->parent[root] = sets->parent[other_root] = (uint16_t)lesser;
    return lesser;
}

/* Joins each wall cell to the four that come before it, then numbers the sets from 1. */
static void label_walls(const pz_level *level, barriers *sets)
{
    int padded = level->cells + 2 * margin(level);
    uint16_t *label = sets->label - margin(level);
    const int earlier[] = { 1, level->stride - 1, level->stride, level->stride + 1 };
    for (int place = 0; place < padded; place++) {
        int cell = place - margin(level);
        if (cell >= 0 && cell < level->cells && has_cell(level->floor, cell))
            continue;
        int root = label[place] = sets->parent[place + 1] = (uint16_t)(place + 1);
        for (size_t i = 0; i < sizeof earlier / sizeof *earlier; i++)
            if (place >= earlier[i] && label[place - earlier[i]])
                root = unite(sets, root, root_of(sets, label[place - earlier[i]]));
    }
    for (int place = 0; place < padded; place++)
        if (label[place]) {
            int first = root_of(sets, place + 1) - 1;
            label[place] = first == place ? (uint16_t)++sets->wall_count : label[first];
        }
}

static const pz_direction clockwise[] = { PZ_UP, PZ_RIGHT, PZ_DOWN, PZ_LEFT };

/* Going clockwise round a cell, each stretch of barrier begins after a free side. */
typedef struct surroundings {
    int sides[PZ_DIRECTIONS];
    int stretches[PZ_DIRECTIONS]; /* the label of the one that begins after each side, or 0 */
} surroundings;

static inline surroundings look_around(const uint16_t *here, int stride)
{
    surroundings round = { .sides = { here[-stride], here[1], here[stride], here[-1] } };
    const int corners[] = { here[1 - stride], here[1 + stride], here[stride - 1],
                            here[-stride - 1] };
#pragma GCC unroll 4
    for (int side = 0; side < PZ_DIRECTIONS; side++) {
        int next = round.sides[(side + 1) % PZ_DIRECTIONS];
        round.stretches[side] = (next ? next : corners[side]) & -!round.sides[side];
    }
    return round;
}

static inline bool is_enclosed(const surroundings *round)
{
    return round->sides[0] && round->sides[1] && round->sides[2] && round->sides[3];
}

/* Returns the set that the cell is then in, or 0 if it touches none. */
static inline int add_barrier(const uint16_t *here, int stride, barriers *sets, connectivity *cut)
{
    surroundings round = look_around(here, stride);
    if (is_enclosed(&round)) {
        cut->regions--;
        return round.sides[0];
    }
    int joined = 0;
#pragma GCC unroll 4
    for (int side = 0; side < PZ_DIRECTIONS; side++) {
        if (!round.stretches[side])
            continue;
        int root = root_of(sets, round.stretches[side]);
        if (joined == root) {
            cut->regions++;
        } else if (joined) {
            cut->closed_loops += joined <= sets->wall_count && root <= sets->wall_count;
            root = unite(sets, joined, root);
        }
        joined = root;
    }
    return joined;
}

void join_barriers(const pz_level *level, const uint64_t *boxes, barriers *sets)
{
    if (!sets->wall_count)
        label_walls(level, sets);
    FOR_CELLS (box, level, sets->boxes)
        sets->label[box] = 0;
    memcpy(sets->boxes, boxes, set_size(level));
    memset(sets->region, 0, set_size(level));
    int labels = sets->wall_count;
    for (int label = 1; label <= labels; label++)
        sets->parent[label] = (uint16_t)label;

    connectivity cut = { .regions = 1 };
    FOR_CELLS (box, level, boxes) {
        int joined = add_barrier(&sets->label[box], level->stride, sets, &cut);
        sets->parent[labels + 1] = (uint16_t)(labels + 1);
        sets->label[box] = (uint16_t)(joined ? joined : ++labels);
    }
    /* A parent is the lesser label, so one pass points every label at its root. */
    for (int label = 1; label <= labels; label++)
        sets->parent[label] = sets->parent[sets->parent[label]];
    sets->cut = cut;
}

/* As add_barrier counts, but with the sets left as they are. */
static connectivity with_box(const pz_level *level, const barriers *sets, int box)
{
    surroundings round = look_around(&sets->label[box], level->stride);
    connectivity cut = sets->cut;
    int roots[PZ_DIRECTIONS], walls = 0;
    cut.regions -= is_enclosed(&round);
#pragma GCC unroll 4
    for (int side = 0; side < PZ_DIRECTIONS; side++) {
        int root = roots[side] = sets->parent[round.stretches[side]];
        bool recurs = false;
#pragma GCC unroll 4
        for (int earlier = 0; earlier < side; earlier++)
            recurs |= roots[earlier] == root;
        cut.regions += (root != 0) & recurs;
        walls += (root != 0) & !recurs & (root <= sets->wall_count);
    }
    cut.closed_loops += walls - (walls > 0);
    return cut;
}

connectivity measure_connectivity(const pz_level *level, const uint64_t *state,
                                  const uint64_t *parent, barriers *sets)
{
    int moved = NO_CELL;
    for (int word = 0; word < level->words; word++) {
        sets->others[word] = state[word] & level->floor[word];
        if (sets->others[word] & ~parent[word])
            moved = word * 64 + __builtin_ctzll(sets->others[word] & ~parent[word]);
    }
    if (moved != NO_CELL)
        remove_cell(sets->others, moved);
    if (!sets->wall_count || !same_set(level, sets->others, sets->boxes))
        join_barriers(level, sets->others, sets);
    return moved == NO_CELL ? sets->cut : with_box(level, sets, moved);
}

/* Two sides are apart if one barrier touches the box on both ways round from one to the other. */
box_sides sides_around(const pz_level *level, const barriers *sets, int box, pz_direction side)
{
    static const uint8_t place_of[] = { [PZ_UP] = 0, [PZ_RIGHT] = 1, [PZ_DOWN] = 2, [PZ_LEFT] = 3 };
    surroundings round = look_around(&sets->label[box], level->stride);
    int roots[PZ_DIRECTIONS];
#pragma GCC unroll 4
    for (int turn = 0; turn < PZ_DIRECTIONS; turn++)
        roots[turn] = sets->parent[round.stretches[(place_of[side] + turn) & 3]];

    unsigned apart = 0; /* by turns from `side` */
#pragma GCC unroll 4
    for (int last = 1; last < PZ_DIRECTIONS; last++)
#pragma GCC unroll 4
        for (int first = 0; first < last; first++)
            apart |= ((roots[first] == roots[last]) & (roots[last] != 0)) *
                     ((2U << last) - (2U << first));

    box_sides found = { .is_cut = apart != 0 };
#pragma GCC unroll 4
    for (int turn = 0; turn < PZ_DIRECTIONS; turn++) {
        int place = (place_of[side] + turn) & 3;
        unsigned is_open = !round.sides[place];
        found.reached |= (uint8_t)((is_open & ~apart >> turn) << clockwise[place]);
    }
    return found;
}
