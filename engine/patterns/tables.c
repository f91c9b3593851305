#include "patterns/shelf.h"

#include <time.h>

/* Levels that each have plans of their own must not make the list grow with the file. */
enum { MAX_SHELVES = 256 };

enum { NANOSECONDS = 1000000000, WAIT_NANOSECONDS = NANOSECONDS / 50 };

struct pz_tables {
    pz_memory *memory;
    pthread_mutex_t lock;
    pthread_cond_t unclaimed;
    pz_shelf *shelves; /* the last used comes first */
    size_t count;
    size_t bytes;
};

pz_tables *pz_tables_new(pz_memory *memory)
{
    pz_tables *tables = pz_memory_alloc(memory, 1, sizeof *tables);
    if (!tables)
        return NULL;
    tables->memory = memory;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&tables->unclaimed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&tables->lock, NULL);
    return tables;
}

void pz_stock_free(pz_stock *stock)
{
    if (!stock)
        return;
    for (size_t number = 0; number < PZ_MAX_LOOKUPS; number++)
        pz_memory_free(stock->tables[number]);
    pz_case_free(stock->owner);
    pz_memory_free(stock);
}

/* Removes the shelf that has gone unused for longest, of all or of those that have tables. */
static bool evict(pz_tables *tables, bool with_tables)
{
    pz_shelf **victim = NULL;
    for (pz_shelf **link = &tables->shelves; *link; link = &(*link)->next)
        if ((*link)->holders == 0 && ((*link)->charged || !with_tables))
            victim = link;
    if (!victim)
        return false;
    pz_shelf *shelf = *victim;
    *victim = shelf->next;
    tables->count--;
    tables->bytes -= shelf->charged ? shelf->bytes : 0;
    pz_stock_free(shelf->stock);
    pz_memory_free(shelf);
    return true;
}

void pz_tables_free(pz_tables *tables)
{
    if (!tables)
        return;
    while (evict(tables, false))
        continue;
    pthread_cond_destroy(&tables->unclaimed);
    pthread_mutex_destroy(&tables->lock);
    pz_memory_free(tables);
}

/* Takes the plan's shelf out of the list, or makes one. */
static pz_shelf *take_shelf(pz_tables *tables, const pz_game *game, const pz_plan *plan)
{
    for (pz_shelf **link = &tables->shelves; *link; link = &(*link)->next) {
        pz_shelf *shelf = *link;
        if (shelf->game == game && shelf->plan.key == plan->key) {
            *link = shelf->next;
            return shelf;
        }
    }
    if (tables->count >= MAX_SHELVES)
        evict(tables, false);
    pz_shelf *shelf = pz_memory_alloc(tables->memory, 1, sizeof *shelf);
    if (shelf) {
        shelf->game = game;
        shelf->plan = *plan;
        tables->count++;
    }
    return shelf;
}

pz_shelf *pz_shelf_hold(pz_tables *tables, const pz_game *game, const pz_plan *plan)
{
    pthread_mutex_lock(&tables->lock);
    pz_shelf *shelf = take_shelf(tables, game, plan);
    if (shelf) {
        shelf->holders++;
        shelf->next = tables->shelves;
        tables->shelves = shelf;
    }
    pthread_mutex_unlock(&tables->lock);
    return shelf;
}

void pz_shelf_release(pz_tables *tables, pz_shelf *shelf)
{
    pthread_mutex_lock(&tables->lock);
    shelf->holders--;
    pthread_mutex_unlock(&tables->lock);
}

static void wait_a_moment(pz_tables *tables)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(&tables->unclaimed, &tables->lock, &until);
}

static bool try_claim(pz_tables *tables, pz_shelf *shelf, bool patient)
{
    pthread_mutex_lock(&tables->lock);
    if (shelf->claimed && patient)
        wait_a_moment(tables);
    bool won = !shelf->claimed;
    shelf->claimed = true;
    pthread_mutex_unlock(&tables->lock);
    return won;
}

bool pz_shelf_claim(pz_tables *tables, pz_shelf *shelf, pz_budget *budget)
{
    bool won = try_claim(tables, shelf, false);
    if (won)
        return true;
    pz_cores_give(budget->cores);
    while (!won && pz_budget_poll(budget))
        won = try_claim(tables, shelf, true);
    pz_cores_take_back(budget->cores);
    return won;
}

void pz_shelf_unclaim(pz_tables *tables, pz_shelf *shelf)
{
    pthread_mutex_lock(&tables->lock);
    shelf->claimed = false;
    pthread_cond_broadcast(&tables->unclaimed);
    pthread_mutex_unlock(&tables->lock);
}

/* The rest is for the searches themselves. */
static size_t share_of(size_t bytes)
{
    return bytes / 4 * 3;
}

size_t pz_tables_share(const pz_tables *tables)
{
    return share_of(tables->memory->limit);
}

static bool make_room(pz_tables *tables, size_t bytes)
{
    if (bytes > pz_tables_share(tables))
        return false;
    while (tables->bytes > pz_tables_share(tables) - bytes ||
           bytes > share_of(pz_memory_available(tables->memory)))
        if (!evict(tables, true))
            return false;
    return true;
}

static bool allocate_each(pz_stock *stock, pz_memory *memory)
{
    const pz_layout *layout = &stock->database.layout;
    for (size_t number = 0; number < layout->pattern_count; number++) {
        uint64_t entries = layout->patterns[number].entries;
        uint8_t *table = pz_memory_alloc(memory, pz_table_bytes(entries), 1);
        if (!table)
            return false;
        stock->database.tables[number] = stock->tables[number] = table;
        stock->database.residues[number] = table + pz_table_room(entries);
    }
    return true;
}

bool pz_shelf_allocate(pz_tables *tables, pz_shelf *shelf)
{
    pthread_mutex_lock(&tables->lock);
    bool fits = make_room(tables, shelf->bytes) && allocate_each(shelf->stock, tables->memory);
    if (fits) {
        shelf->charged = true;
        tables->bytes += shelf->bytes;
    }
    pthread_mutex_unlock(&tables->lock);
    return fits;
}
