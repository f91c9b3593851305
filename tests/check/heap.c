/* A game whose level is any map of letters, and is won in one move. BETWEEN parts its levels. */
#include <puzzle/ext/editing.h>

#ifndef BETWEEN
#define BETWEEN "\n"
#endif

struct pz_level {
    pz_grid map;
};

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->map.symbols = "abc";
    pz_read_grid(host, &level->map);
    return level;
}

static void shape(const pz_level *level, pz_shape *shape)
{
    (void)level;
    *shape = (pz_shape){ .state_size = sizeof(bool), .max_successors = 1 };
}

static void initial(const pz_level *level, void *won)
{
    (void)level;
    *(bool *)won = false;
}

static bool is_goal(const pz_level *level, const void *won)
{
    (void)level;
    return *(const bool *)won;
}

static void successors(const pz_level *level, const void *won, pz_successors *out)
{
    if (!is_goal(level, won))
        *(bool *)pz_emit(out, 0, 1) = true;
}

static void write_level(const pz_level *level, const bool *removed, pz_host *host)
{
    (void)removed;
    pz_print_grid(host, level->map.cells, level->map.rows, level->map.cols);
}

static void invent(const pz_recipe *recipe, pz_random *random, pz_host *host)
{
    (void)recipe;
    char cells[] = { 'a', 'b', 'c' };
    pz_random_shuffle(random, cells, sizeof cells, 1);
    pz_print_grid(host, cells, sizeof cells, 1);
}

static const pz_editing editing = { write_level, .between_levels = BETWEEN, .invent = invent };
static const pz_extension extensions[] = { { PZ_EXT_EDITING, &editing }, { 0 } };

PZ_GAME = { .version = PZ_INTERFACE_VERSION,
            .name = "heap",
            .read = read_level,
            .shape = shape,
            .initial = initial,
            .is_goal = is_goal,
            .successors = successors,
            .move_letters = "W",
            .extensions = extensions };
