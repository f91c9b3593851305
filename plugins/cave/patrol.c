/* Finding the monsters' lanes, and what is in sight near a place without asking every monster. */
#include "patrol.h"

static bool is_vertical(const cave_monster *monster)
{
    return pz_row_step(monster->facing) != 0;
}

/* Lines are numbered rows first, then columns. */
static int line_of(const pz_level *level, const cave_monster *monster)
{
    return is_vertical(monster) ? level->rows + monster->at.col : monster->at.row;
}

static int place_on_line(const pz_level *level, const cave_monster *monster)
{
    (void)level;
    return is_vertical(monster) ? monster->at.row : monster->at.col;
}

/* A stable counting sort by a key that is less than rows + cols. It leaves in `first` where the
 * monsters of each key start. */
static inline void sort_by(int (*key)(const pz_level *, const cave_monster *),
                           const pz_level *level, const cave_monster *from, cave_monster *to,
                           int *first)
{
    int keys = level->rows + level->cols;
    memset(first, 0, (size_t)(keys + 1) * sizeof *first);
    for (int i = 0; i < level->monster_count; i++)
        first[key(level, &from[i])]++;
    for (int i = 1; i <= keys; i++)
        first[i] += first[i - 1];
    for (int i = level->monster_count - 1; i >= 0; i--)
        to[--first[key(level, &from[i])]] = from[i];
}

static cave_patrol find_lane(const pz_level *level, const cave_monster *monster)
{
    bool vertical = is_vertical(monster);
    const char *here = &level->map[cave_cell(level, monster->at)];
    ptrdiff_t stride = vertical ? cave_width(level) : 1;
    int before = 0, after = 0;
    while (here[-(before + 1) * stride] != CAVE_WALL)
        before++;
    while (here[(after + 1) * stride] != CAVE_WALL)
        after++;
    return (cave_patrol){ .row = (uint16_t)(monster->at.row - (vertical ? before : 0)),
                          .col = (uint16_t)(monster->at.col - (vertical ? 0 : before)),
                          .length = (uint16_t)(before + 1 + after),
                          .vertical = vertical };
}

/* How far the monster stands from the lane's first cell, if it is on the same line. */
static int along_lane(const cave_patrol *lane, const cave_monster *monster)
{
    return monster->at.row - lane->row + monster->at.col - lane->col;
}

void cave_find_patrols(pz_level *level, pz_host *host)
{
    size_t count = (size_t)level->monster_count;
    level->patrols = pz_alloc(host, count, sizeof *level->patrols);
    level->first_on_line = pz_alloc(host, (size_t)(level->rows + level->cols) + 1, sizeof(int));

    /* Sorted, the monsters of a lane come together, so no lane is measured twice. */
    cave_monster *sorted = pz_alloc(host, 2 * count, sizeof *sorted);
    sort_by(place_on_line, level, level->monsters, sorted + count, level->first_on_line);
    sort_by(line_of, level, sorted + count, sorted, level->first_on_line);

    cave_patrol patrol = { 0 };
    for (size_t i = 0; i < count; i++) {
        const cave_monster *monster = &sorted[i];
        bool starts_line = (size_t)level->first_on_line[line_of(level, monster)] == i;
        if (starts_line || along_lane(&patrol, monster) >= patrol.length)
            patrol = find_lane(level, monster);
        int along = along_lane(&patrol, monster);
        bool returning = monster->facing == PZ_UP || monster->facing == PZ_LEFT;
        patrol.phase = (uint16_t)(returning ? 2 * patrol.length - 1 - along : along);
        level->patrols[i] = patrol;
    }
    pz_release(host, sorted);
}

typedef struct patrol_range {
    const cave_patrol *first, *end;
} patrol_range;

/* The patrols, along columns or along rows, that pass within sight of the lines of a square. */
static patrol_range patrols_near(const pz_level *level, bool vertical, cave_spot corner, int side)
{
    const int *first = level->first_on_line + (vertical ? level->rows : 0);
    int lines = vertical ? level->cols : level->rows;
    int low = (vertical ? corner.col : corner.row) - CAVE_SIGHT;
    int high = low + side + 2 * CAVE_SIGHT;
    return (patrol_range){ level->patrols + first[low < 0 ? 0 : low],
                           level->patrols + first[high > lines ? lines : high] };
}

const cave_patrol *cave_watcher(const pz_level *level, cave_spot spot, uint64_t second)
{
    for (int vertical = 0; vertical <= 1; vertical++) {
        patrol_range near = patrols_near(level, vertical, spot, 1);
        for (const cave_patrol *patrol = near.first; patrol < near.end; patrol++)
            if (cave_sees(cave_monster_at(patrol, second), spot))
                return patrol;
    }
    return NULL;
}

static uint64_t cone_in_square(cave_monster monster, cave_spot corner)
{
    static const uint8_t cones[PZ_DIRECTIONS][CAVE_CONE_SIDE] = {
        { CAVE_CONE_UP }, { CAVE_CONE_DOWN }, { CAVE_CONE_LEFT }, { CAVE_CONE_RIGHT }
    };
    int top = monster.at.row - CAVE_SIGHT - corner.row;
    int left = monster.at.col - CAVE_SIGHT - corner.col;
    if (top <= -CAVE_CONE_SIDE || top >= CAVE_SQUARE_SIDE || left <= -CAVE_CONE_SIDE ||
        left >= CAVE_SQUARE_SIDE)
        return 0;

    uint64_t sight = 0;
    for (int i = 0; i < CAVE_CONE_SIDE; i++) {
        uint64_t cells = cones[monster.facing][i];
        uint8_t inside = (uint8_t)(cells << (left + CAVE_CONE_SIDE) >> CAVE_CONE_SIDE);
        if (top + i >= 0 && top + i < CAVE_SQUARE_SIDE)
            sight |= (uint64_t)inside << (top + i) * CAVE_SQUARE_SIDE;
    }
    return sight;
}

uint64_t cave_sight_in_square(const pz_level *level, cave_spot corner, uint64_t second)
{
    uint64_t sight = 0;
    for (int vertical = 0; vertical <= 1; vertical++) {
        patrol_range near = patrols_near(level, vertical, corner, CAVE_SQUARE_SIDE);
        for (const cave_patrol *patrol = near.first; patrol < near.end; patrol++)
            sight |= cone_in_square(cave_monster_at(patrol, second), corner);
    }
    return sight;
}

uint64_t cave_joint_period(const pz_level *level, uint64_t period, const cave_patrol *patrol)
{
    if (!period)
        return 0;
    uint32_t own = 2 * (uint32_t)patrol->length, divisor = own;
    for (uint32_t rest = (uint32_t)(period % own); rest;) {
        uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    period *= own / divisor;
    return period > level->horizon ? 0 : period;
}
