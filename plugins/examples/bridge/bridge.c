/* A party crosses a bridge at night with one torch. Those who cross together walk at the pace of
 * the slowest, so moves differ in cost. A level is one line: the minutes that each walker needs. */
#include <puzzle/ext/heuristic.h>
#include <puzzle/game.h>

enum { MOST_WALKERS = 16 };

/* A bit for each walker. A state is those still on the near side, and a move is those who cross. */
typedef uint32_t group;
#define TORCH ((group)1 << MOST_WALKERS)

typedef struct settings {
    int64_t capacity;
} settings;

struct pz_level {
    int walkers, capacity;
    pz_cost minutes[MOST_WALKERS];
};

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->capacity = (int)((const settings *)host->options)->capacity;
    do {
        if (level->walkers == MOST_WALKERS)
            pz_fail(host, pz_peek(host), "a party has at most %d walkers", MOST_WALKERS);
        level->minutes[level->walkers++] = pz_read_integer(host, "a walker's minutes", 1, 1000000);
    } while (pz_line_goes_on(host));
    pz_end_line(host);
    return level;
}

static group everyone(const pz_level *level)
{
    return ((group)1 << level->walkers) - 1;
}

static pz_cost slowest(const pz_level *level, group walkers)
{
    pz_cost most = 0;
    for (int i = 0; i < level->walkers; i++)
        if (walkers >> i & 1 && level->minutes[i] > most)
            most = level->minutes[i];
    return most;
}

static void describe_shape(const pz_level *level, pz_shape *shape)
{
    shape->state_size = sizeof(group);
    for (group party = everyone(level); party; party--)
        shape->max_successors += __builtin_popcount(party) <= level->capacity;
}

static void initial(const pz_level *level, void *state)
{
    *(group *)state = everyone(level) | TORCH;
}

static bool is_goal(const pz_level *level, const void *state)
{
    return !(*(const group *)state & everyone(level));
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    group near = *(const group *)state;
    group with_torch = (near & TORCH ? near : ~near) & everyone(level);
    for (group party = with_torch; party; party = (party - 1) & with_torch)
        if (__builtin_popcount(party) <= level->capacity)
            *(group *)pz_emit(out, party, slowest(level, party)) = near ^ party ^ TORCH;
}

/* The walkers are A, B, C and so on. */
static void name_move(const pz_level *level, pz_move party, char name[PZ_MOVE_NAME_SIZE])
{
    for (int i = 0; i < level->walkers; i++)
        if (party >> i & 1)
            *name++ = (char)('A' + i);
    *name = '\0';
}

static pz_cost estimate(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    return slowest(level, *(const group *)state);
}

static const pz_heuristic heuristic = { .estimate = estimate, .consistent = true };

static const pz_extension extensions[] = {
    { .name = PZ_EXT_HEURISTIC, .functions = &heuristic },
    { 0 },
};

static const pz_option options[] = {
    { "capacity", PZ_OPTION_INTEGER, offsetof(settings, capacity), .fallback = "2", .min = 1,
      .max = MOST_WALKERS, .help = "how many walkers the bridge bears" },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "bridge",
    .summary = "get everyone over the bridge with one torch",
    .options = options,
    .options_size = sizeof(settings),
    .read = read_level,
    .shape = describe_shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_name = name_move,
    .extensions = extensions,
};
