#include "search/declared/stores/regions.h"

enum {
    SAMPLES = 64,
    MET_ONE_IN = 8,
    SHARE_IF_MET = 2,
    SHARE_OTHERWISE = 32,
    MEMORY_SHARE = 8,
    BYTES_BESIDE_STATE = 32,
    POLL_INTERVAL = 1 << 10,
    WORK_PER_EDGE = 80 /* in rough nanoseconds */
};

/* Once the region is whole, those into one state form a list. */
typedef struct pz_region_edge {
    pz_id from, to;
    uint32_t cost, next;
} region_edge;

void pz_regions_init(pz_regions *regions, const pz_task *task, const pz_orbits *orbits, bool wanted)
{
    *regions = (pz_regions){
        .task = task, .orbits = orbits, .is_final = !wanted, .states = { task->words }
    };
    pthread_mutex_init(&regions->lock, NULL);
}

static void free_region(pz_region *region)
{
    pz_state_set_free(&region->states);
    pz_memory_free(region->distances);
    pz_memory_free(region->next);
}

static void drop_unfinished(pz_regions *regions)
{
    pz_state_set_free(&regions->states);
    pz_memory_free(regions->edges.items);
    memset(&regions->edges, 0, sizeof regions->edges);
    regions->states.words = regions->task->words;
    regions->expanded = 0;
}

void pz_regions_free(pz_regions *regions)
{
    for (size_t i = 0; i < regions->count; i++)
        free_region(&regions->finished[i]);
    drop_unfinished(regions);
    pthread_mutex_destroy(&regions->lock);
}

const pz_region *pz_regions_find(const pz_regions *regions, const uint64_t *state, pz_id *id)
{
    size_t words = regions->task->words;
    uint64_t least[PZ_MAX_STATE_WORDS];
    pz_state_assign(least, state, words);
    pz_orbits_reduce(regions->orbits, least, 1);
    for (size_t i = 0, count = regions->count; i < count; i++)
        if ((*id = pz_state_set_find(&regions->finished[i].states, least,
                                     pz_words_hash(least, words), words)) != PZ_NO_ID)
            return &regions->finished[i];
    return NULL;
}

static pz_id add_state(pz_regions *regions, uint64_t *state)
{
    pz_orbits_reduce(regions->orbits, state, 1);
    return pz_state_set_put(&regions->states, state, regions->task->words);
}

static bool expand_next(pz_regions *regions, uint32_t *legal, pz_budget *budget)
{
    const pz_task *task = regions->task;
    if (!pz_state_set_reserve(&regions->states, task->max_successors, budget) ||
        !pz_budget_reserve(budget, &regions->edges.items, &regions->edges.capacity,
                           regions->edges.count + task->max_successors, sizeof(region_edge)))
        return false;
    pz_id from = regions->expanded++;
    const uint64_t *state = regions->states.states + from * task->words;
    size_t count = pz_task_legal(task, state, legal);
    for (size_t i = 0; i < count; i++) {
        uint64_t child[PZ_MAX_STATE_WORDS];
        pz_task_apply(task, legal[i], state, child, task->words);
        regions->edges.items[regions->edges.count++] =
            (region_edge){ from, add_state(regions, child), task->actions[legal[i]].cost };
    }
    regions->credit -= WORK_PER_EDGE * (int64_t)(count + 1);
    return true;
}

/* Dijkstra's algorithm, back from the goals. `first` is the first edge into each state. */
static bool measure(const pz_regions *regions, pz_region *region, const uint32_t *first,
                    pz_budget *budget)
{
    const pz_task *task = regions->task;
    pz_open_list open = { .budget = budget };
    bool going = true;
    for (pz_id id = 0; going && id < regions->states.count; id++) {
        bool is_goal = pz_task_is_goal(task, regions->states.states + id * task->words);
        region->distances[id] = is_goal ? 0 : PZ_EXHAUSTED;
        region->next[id] = PZ_NO_ID;
        going = !is_goal || pz_open_list_push(&open, 0, 0, id);
    }
    for (pz_cost taken = 1, least; going && (least = pz_open_list_least(&open)) != PZ_EXHAUSTED;
         taken++) {
        pz_id id = pz_open_list_pop(&open);
        going = taken % POLL_INTERVAL != 0 || pz_budget_poll(budget);
        for (uint32_t at = least == region->distances[id] ? first[id] : PZ_NONE;
             going && at != PZ_NONE; at = regions->edges.items[at].next) {
            const region_edge *edge = &regions->edges.items[at];
            if (least + edge->cost >= region->distances[edge->from])
                continue;
            region->distances[edge->from] = least + edge->cost;
            region->next[edge->from] = id;
            going = pz_open_list_push(&open, least + edge->cost, 0, edge->from);
        }
    }
    pz_open_list_free(&open);
    return going;
}

static size_t bytes_of_states(const pz_regions *regions)
{
    return regions->states.count * (regions->task->words * sizeof(uint64_t) + BYTES_BESIDE_STATE);
}

static bool finish_region(pz_regions *regions, pz_budget *budget)
{
    size_t count = regions->states.count;
    pz_region region = { .distances = pz_budget_alloc(budget, count, sizeof *region.distances),
                         .next = pz_budget_alloc(budget, count, sizeof *region.next) };
    uint32_t *first = pz_budget_alloc(budget, count, sizeof *first);
    bool measured = region.distances && region.next && first;
    if (measured) {
        memset(first, 0xff, count * sizeof *first);
        for (uint32_t i = 0; i < regions->edges.count; i++) {
            region_edge *edge = &regions->edges.items[i];
            edge->next = first[edge->to];
            first[edge->to] = i;
        }
        measured = measure(regions, &region, first, budget);
    }
    pz_memory_free(first);
    if (!measured) {
        free_region(&region);
        return false;
    }
    regions->bytes += bytes_of_states(regions);
    region.states = regions->states;
    regions->states = (pz_state_set){ 0 };
    regions->finished[regions->count] = region;
    regions->is_final = ++regions->count == PZ_MOST_REGIONS;
    drop_unfinished(regions);
    return true;
}

static bool is_too_large(const pz_regions *regions, const pz_memory *memory)
{
    size_t bytes =
        regions->bytes + bytes_of_states(regions) + regions->edges.count * sizeof(region_edge);
    return bytes > memory->limit / MEMORY_SHARE || regions->edges.count > INT32_MAX;
}

static bool grow(pz_regions *regions, const uint64_t *state, pz_budget *budget)
{
    const pz_task *task = regions->task;
    uint32_t *legal = pz_budget_alloc(budget, task->max_successors, sizeof *legal);
    bool going = legal && pz_state_set_reserve(&regions->states, 1, budget);
    if (going && regions->states.count == 0) {
        uint64_t first[PZ_MAX_STATE_WORDS];
        pz_state_assign(first, state, task->words);
        add_state(regions, first);
    }
    while (going && regions->credit > 0 && regions->expanded < regions->states.count &&
           !(regions->is_final = is_too_large(regions, budget->memory)))
        going = expand_next(regions, legal, budget) &&
                (regions->expanded % POLL_INTERVAL != 0 || pz_budget_poll(budget));
    pz_memory_free(legal);
    return going && (regions->expanded < regions->states.count || finish_region(regions, budget));
}

void pz_regions_note_search(pz_regions *regions, const pz_state_set *searched, uint64_t work)
{
    if (pthread_mutex_trylock(&regions->lock) != 0)
        return;
    size_t words = searched->words, count = regions->states.count;
    uint64_t met = 0, sampled = 1;
    for (size_t id = 0; id < count; id += count / SAMPLES + 1, sampled++) {
        const uint64_t *state = regions->states.states + id * words;
        met += pz_state_set_find(searched, state, pz_words_hash(state, words), words) != PZ_NO_ID;
    }
    regions->credit +=
        (int64_t)(work / (met * MET_ONE_IN >= sampled ? SHARE_IF_MET : SHARE_OTHERWISE));
    pthread_mutex_unlock(&regions->lock);
}

bool pz_regions_grow(pz_regions *regions, const uint64_t *state, pz_budget *budget)
{
    if (regions->credit <= 0 || pthread_mutex_trylock(&regions->lock) != 0)
        return true;
    bool going = regions->is_final || grow(regions, state, budget);
    if (!going && pz_budget_retry(budget))
        regions->is_final = going = true;
    if (regions->is_final)
        drop_unfinished(regions);
    pthread_mutex_unlock(&regions->lock);
    return going;
}
