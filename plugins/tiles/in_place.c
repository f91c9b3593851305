/* Working boards, whose estimate follows each move: Manhattan distance, or the pattern databases
 * once the engine lends them. No loop here has a branch that depends on a board. */
#include "atlas.h"

enum { SPOT_BITS = 32, COPY_UNIT = 16 };

/* With a database, a standing for each group comes after the tiles. A choice's note is then the new
 * spot of the tile's group in each view. */
typedef struct position {
    uint16_t sums[VIEWS]; /* or the Manhattan distance, in the first */
    uint8_t blank, last_move;
    uint8_t tiles[];
} position;

typedef struct standing {
    spot place;
    uint32_t distance;
} standing;

/* A move of one position in a batch. */
typedef struct candidate {
    uint8_t parent;
    way_out way;
} candidate;

enum { MAX_CANDIDATES = PZ_MAX_BATCH * PZ_DIRECTIONS };
_Static_assert(PZ_MAX_BATCH <= UINT8_MAX, "a parent fits in a byte");

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t standings_offset(const pz_level *level)
{
    return round_up(sizeof(position) + (size_t)level->cells, sizeof(standing));
}

static size_t position_size(const pz_level *level, const pz_database *database)
{
    size_t groups = database ? database->layout.lookup_count : 0;
    return round_up(standings_offset(level) + groups * sizeof(standing), COPY_UNIT);
}

static const void *at(const void *base, size_t offset)
{
    return (const char *)base + offset;
}

static void enter(const pz_terrain *terrain, const void *state, void *memory)
{
    const pz_database *database = terrain->database;
    position *here = memory;
    tiles_unpack(terrain->level->cells, state, here->tiles);
    here->blank = (uint8_t)tiles_find_blank(here->tiles);
    here->last_move = NO_MOVE;
    if (!database) {
        here->sums[0] = (uint16_t)tiles_manhattan(terrain->level, here->tiles);
        return;
    }
    const pz_atlas *atlas = database->layout.atlas;
    standing *groups = (standing *)((char *)memory + standings_offset(terrain->level));
    spot spots[PZ_MAX_LOOKUPS];
    atlas_locate(atlas, here->tiles, spots);
    for (size_t number = 0; number < atlas->group_count; number++) {
        pz_lookup lookup = database->layout.lookups[number];
        size_t entry = chart_entry(atlas->groups[number].map, spots[number]);
        groups[number] = (standing){ spots[number], database->tables[lookup.pattern][entry] };
        here->sums[lookup.sum] += database->tables[lookup.pattern][entry];
    }
}

static size_t list_candidates(const pz_terrain *terrain, const void *positions, size_t count,
                              candidate *candidates)
{
    const pz_level *level = terrain->level;
    const size_t size = terrain->position_size;
    size_t total = 0;
    for (size_t parent = 0; parent < count; parent++) {
        const position *here = at(positions, parent * size);
        const exits *open = &level->exits[here->blank][here->last_move];
#pragma GCC unroll 4
        for (size_t way = 0; way < PZ_DIRECTIONS; way++)
            candidates[total + way] = (candidate){ (uint8_t)parent, open->ways[way] };
        total += open->count;
    }
    return total;
}

static void offer_by_manhattan(const pz_terrain *terrain, const void *positions,
                               const candidate *candidates, size_t count, pz_offers *offers)
{
    const pz_level *level = terrain->level;
    const size_t size = terrain->position_size;
    pz_offers buffer = *offers; /* a copy can stay in registers */
    for (const candidate *move = candidates; move < candidates + count; move++) {
        const position *here = at(positions, move->parent * size);
        size_t cell = move->way.cell, direction = move->way.direction;
        pz_cost estimate =
            here->sums[0] + (pz_cost)level->change[cell][direction][here->tiles[cell]];
        pz_offer(&buffer, move->parent, (pz_move)direction, 1, estimate, 0);
    }
    *offers = buffer;
}

/* First all reads of the tables are started, and then they are used. */
static void offer_by_patterns(const pz_terrain *terrain, const void *positions,
                              const candidate *candidates, size_t count, pz_offers *offers)
{
    const pz_database *database = terrain->database;
    const pz_atlas *atlas = database->layout.atlas;
    const size_t size = terrain->position_size, offset = standings_offset(terrain->level);
    struct probe {
        const uint8_t *residues;
        size_t entry;
        spot place;
        uint16_t distance, sum;
    } probes[MAX_CANDIDATES][VIEWS];

    for (size_t index = 0; index < count; index++) {
        const position *here = at(positions, candidates[index].parent * size);
        const standing *groups = at(here, offset);
        way_out way = candidates[index].way;
        const role *parts = atlas->roles[here->tiles[way.cell]];
#pragma GCC unroll 2
        for (int view = 0; view < VIEWS; view++) {
            const role *part = &parts[view];
            standing now = groups[part->group];
            spot next =
                chart_move(part->map, now.place, part->member, part->heading[way.direction]);
            struct probe started = { database->residues[part->pattern],
                                     chart_entry(part->map, next), next, (uint16_t)now.distance,
                                     here->sums[view] };
            __builtin_prefetch(pz_residue_of(started.residues, started.entry));
            probes[index][view] = started;
        }
    }

    pz_offers buffer = *offers;
    for (size_t index = 0; index < count; index++) {
        int estimate = 0;
        uint64_t note = 0;
#pragma GCC unroll 2
        for (int view = 0; view < VIEWS; view++) {
            const struct probe *done = &probes[index][view];
            int sum = done->sum + pz_distance_change(done->residues, done->entry, done->distance);
            estimate = sum > estimate ? sum : estimate;
            note |= (uint64_t)done->place << SPOT_BITS * view;
        }
        pz_offer(&buffer, candidates[index].parent, candidates[index].way.direction, 1,
                 (pz_cost)estimate, note);
    }
    *offers = buffer;
}

static void offer(const pz_terrain *terrain, const void *positions, size_t count, pz_offers *offers)
{
    candidate candidates[MAX_CANDIDATES];
    size_t total = list_candidates(terrain, positions, count, candidates);
    if (terrain->database)
        offer_by_patterns(terrain, positions, candidates, total, offers);
    else
        offer_by_manhattan(terrain, positions, candidates, total, offers);
}

/* Returns the tile that moved. */
static inline uint8_t copy_and_slide(const pz_level *level, const position *before, pz_move move,
                                     position *here, size_t size)
{
    size_t blank = before->blank, cell = blank + (size_t)level->steps[move];
    uint8_t tile = before->tiles[cell];
    for (size_t done = 0; done < size; done += COPY_UNIT)
        memcpy((char *)here + done, at(before, done), COPY_UNIT);
    here->tiles[blank] = tile;
    here->tiles[cell] = BLANK;
    here->blank = (uint8_t)cell;
    here->last_move = (uint8_t)move;
    return tile;
}

static inline void move_groups(const pz_database *database, position *here, standing *groups,
                               uint8_t tile, uint64_t note)
{
#pragma GCC unroll 2
    for (int view = 0; view < VIEWS; view++) {
        const role *part = &database->layout.atlas->roles[tile][view];
        standing *now = &groups[part->group];
        spot place = (spot)(note >> SPOT_BITS * view);
        int change = pz_distance_change(database->residues[part->pattern],
                                        chart_entry(part->map, place), now->distance);
        chart_prefetch(part->map, place);
        *now = (standing){ place, now->distance + (uint32_t)change };
        here->sums[view] = (uint16_t)(here->sums[view] + change);
    }
}

static void apply(const pz_terrain *terrain, const void *parents, const pz_choice *choices,
                  size_t count, void *positions)
{
    const pz_level *level = terrain->level;
    const pz_database *database = terrain->database;
    const size_t size = terrain->position_size, offset = standings_offset(level);
    char *memory = positions;
    for (const pz_choice *choice = choices; choice < choices + count; choice++, memory += size) {
        position *here = (position *)memory;
        uint8_t tile =
            copy_and_slide(level, at(parents, choice->parent * size), choice->move, here, size);
        if (database)
            move_groups(database, here, (standing *)(memory + offset), tile, choice->note);
        else
            here->sums[0] = (uint16_t)choice->estimate;
    }
}

static void save(const pz_terrain *terrain, const void *memory, void *state)
{
    const position *here = memory;
    tiles_pack(terrain->level->cells, here->tiles, state);
}

const pz_in_place tiles_in_place = {
    .position_size = position_size,
    .enter = enter,
    .offer = offer,
    .apply = apply,
    .save = save,
};
