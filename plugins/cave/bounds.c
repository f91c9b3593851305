/* What the strategies that go state by state can use: a lower bound, ranks and dominance. */
#include "patrol.h"

#include <puzzle/ext/dominance.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/ranking.h>

bool cave_prepare_distances(pz_level *level, pz_host *host)
{
    size_t cells = cave_map_size(level), head = 0, tail = 0;
    uint32_t *distances = pz_alloc(host, cells, sizeof *distances);
    int *queue = pz_alloc(host, cells, sizeof *queue);
    for (size_t cell = 0; cell < cells; cell++)
        distances[cell] = CAVE_UNREACHABLE;

    queue[tail++] = cave_cell(level, level->exit);
    distances[queue[0]] = 0;
    while (head < tail) {
        int cell = queue[head++];
        for (pz_direction direction = 0; direction < PZ_DIRECTIONS; direction++) {
            int next = cell + pz_cell_step(direction, cave_width(level));
            if (level->map[next] != CAVE_WALL && distances[next] == CAVE_UNREACHABLE) {
                distances[next] = distances[cell] + 1;
                queue[tail++] = next;
            }
        }
    }
    pz_release(host, queue);
    level->distances = distances;
    return true;
}

static pz_cost estimate(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    uint32_t distance = level->distances[cave_cell(level, cave_hero(state))];
    if (distance == CAVE_UNREACHABLE || cave_second(state) + distance > level->horizon)
        return PZ_DEAD_END;
    return distance;
}

const pz_heuristic cave_heuristic = { .estimate = estimate, .consistent = true };

static uint64_t index_of(const pz_level *level, cave_spot hero, uint64_t second)
{
    return (second * (uint64_t)level->rows + (uint64_t)hero.row) * (uint64_t)level->cols +
           (uint64_t)hero.col;
}

/* A state fits a word, so only the very largest size wraps round, to 0: "too many". */
static uint64_t count_ranks(const pz_level *level)
{
    return index_of(level, (cave_spot){ 0, 0 }, level->horizon + 1);
}

static void rank(const pz_level *level, const void *states, size_t count, uint64_t *restrict ranks)
{
    const cave_state *state = states;
    for (size_t i = 0; i < count; i++)
        ranks[i] = index_of(level, cave_hero(&state[i]), cave_second(&state[i]));
}

const pz_ranking cave_ranking = { .size = count_ranks, .rank = rank };

bool cave_prepare_period(pz_level *level, pz_host *host)
{
    (void)host;
    level->period = 1;
    for (int i = 0; i < level->monster_count; i++)
        level->period = cave_joint_period(level, level->period, &level->patrols[i]);
    return level->period != 0;
}

/* A whole period later the cave is as it was, and the hero has less time left. */
static uint64_t group(const pz_level *level, const void *state)
{
    return index_of(level, cave_hero(state), cave_second(state) % level->period);
}

static bool dominates(const pz_level *level, const void *better, const void *worse)
{
    (void)level;
    return cave_second(better) <= cave_second(worse);
}

const pz_dominance cave_dominance = { .group = group, .dominates = dominates };
