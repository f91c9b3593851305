/* Sliding tiles on one working board. The estimate follows each move: Manhattan distance, or the
 * pattern databases once the engine lends them. */
#include "atlas.h"

enum { SPOT_BITS = 32 };

/* Where a group stands, and its distance there. */
typedef struct standing {
    const chart *map;
    const uint8_t *table;
    spot place;
    uint32_t distance;
} standing;

typedef struct position {
    uint8_t tiles[MAX_CELLS]; /* but the blank's cell keeps the last tile that lay on it */
    int blank;
    int steps[PZ_DIRECTIONS];

    /* With a database. A choice's note then holds, for each view, the bits of a spot that flip. */
    const pz_atlas *atlas;
    uint32_t sums[MAX_VIEWS];
    standing groups[PZ_MAX_LOOKUPS];
} position;

/* Each function that takes `views` is compiled for each number of them; 0 is no database. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void offer_moves(const pz_level *level, const position *here, int blank,
                             pz_move last_move, pz_cost estimate, pz_offers *offers, int views)
{
    const exits *ways = &level->exits[blank][last_move];
    pz_offers buffer = *offers; /* a copy can stay in registers */
    for (size_t way = 0, count = ways->count; way < count; way++) {
        unsigned cell = ways->cells[way], tile = here->tiles[cell];
        pz_direction direction = ways->directions[way];
        pz_cost after =
            views ? 0 : estimate + level->distance[tile][blank] - level->distance[tile][cell];
        uint64_t note = 0;
#pragma GCC unroll 2
        for (int view = 0; view < views; view++) {
            const role *part = &here->atlas->roles[tile][view];
            const standing *now = &here->groups[part->group];
            spot next = chart_move(now->map, now->place, part->member,
                                   part->direction_image[pz_opposite(direction)]);
            pz_cost sum =
                here->sums[view] - now->distance + now->table[chart_entry(now->map, next)];
            after = sum > after ? sum : after;
            note |= (uint64_t)(next ^ now->place) << SPOT_BITS * view;
        }
        pz_offer(&buffer, direction, 1, after, note);
    }
    *offers = buffer;
}

/* Moves the blank, for a choice or against it. Returns its new cell. */
SPECIALISED int slide(position *here, pz_direction direction, uint64_t note, int views)
{
    int blank = here->blank + here->steps[direction];
    uint8_t tile = here->tiles[blank];
    here->tiles[here->blank] = tile;
    here->blank = blank;
#pragma GCC unroll 2
    for (int view = 0; view < views; view++) {
        standing *now = &here->groups[here->atlas->roles[tile][view].group];
        now->place ^= (spot)(note >> SPOT_BITS * view);
        uint32_t distance = now->table[chart_entry(now->map, now->place)];
        here->sums[view] += distance - now->distance;
        now->distance = distance;
    }
    return blank;
}

SPECIALISED void play(const pz_level *level, position *here, const pz_choice *choice,
                      pz_offers *offers, int views)
{
    int blank = slide(here, choice->move, choice->note, views);
    offer_moves(level, here, blank, choice->move, choice->estimate, offers, views);
}

/* Out of line, so that Manhattan distance does not pay for its registers. */
__attribute__((noinline)) static void play_with_database(const pz_level *level, position *here,
                                                         const pz_choice *choice, pz_offers *offers)
{
    if (here->atlas->views == 1)
        play(level, here, choice, offers, 1);
    else
        play(level, here, choice, offers, MAX_VIEWS);
}

static void apply(const pz_level *level, void *memory, const pz_choice *choice, pz_offers *offers)
{
    position *here = memory;
    if (here->atlas)
        play_with_database(level, here, choice, offers);
    else
        play(level, here, choice, offers, 0);
}

static void undo(const pz_level *level, void *memory, const pz_choice *choice)
{
    (void)level;
    position *here = memory;
    pz_direction back = pz_opposite(choice->move);
    if (!here->atlas)
        slide(here, back, choice->note, 0);
    else if (here->atlas->views == 1)
        slide(here, back, choice->note, 1);
    else
        slide(here, back, choice->note, MAX_VIEWS);
}

static void consult(position *here, const pz_database *database)
{
    spot spots[PZ_MAX_LOOKUPS];
    here->atlas = database->layout.atlas;
    atlas_locate(here->atlas, here->tiles, spots);
    for (size_t number = 0; number < here->atlas->group_count; number++) {
        pz_lookup lookup = database->layout.lookups[number];
        standing *now = &here->groups[number];
        now->map = here->atlas->groups[number].map;
        now->table = database->tables[lookup.pattern];
        now->place = spots[number];
        now->distance = now->table[chart_entry(now->map, now->place)];
        here->sums[lookup.sum] += now->distance;
    }
}

static void enter(const pz_level *level, void *memory, const void *state,
                  const pz_database *database, pz_offers *offers)
{
    position *here = memory;
    tiles_unpack(level->cells, state, here->tiles);
    here->blank = tiles_find_blank(here->tiles);
    for (pz_direction direction = 0; direction < PZ_DIRECTIONS; direction++)
        here->steps[direction] = pz_cell_step(direction, level->start.cols);
    if (database)
        consult(here, database);
    offer_moves(level, here, here->blank, NO_MOVE, tiles_manhattan(level, state, NULL), offers,
                database ? here->atlas->views : 0);
}

static void save(const pz_level *level, const void *memory, void *state)
{
    const position *here = memory;
    uint8_t tiles[MAX_CELLS];
    memcpy(tiles, here->tiles, sizeof tiles);
    tiles[here->blank] = BLANK;
    tiles_pack(level->cells, tiles, state);
}

static size_t position_size(const pz_level *level)
{
    (void)level;
    return sizeof(position);
}

const pz_in_place tiles_in_place = {
    .position_size = position_size,
    .enter = enter,
    .apply = apply,
    .undo = undo,
    .save = save,
};
