/* A level as its file gives it, and reading and writing that file. */
#ifndef TOWER_PLAN_H
#define TOWER_PLAN_H

#include <puzzle/game.h>

enum { MAX_SIDE = 64, MAX_ELEMENTS = 26 };

/* The map's symbols, apart from the letters of elements. */
enum { FLOOR_SYMBOL = '.', WALL_SYMBOL = '#', HERO_SYMBOL = '@', PRINCESS_SYMBOL = '*' };

typedef enum element_kind { MONSTER, HERB, KEY, DOOR, KINDS } element_kind;

typedef struct tower_element {
    char letter;
    element_kind kind;
    int64_t amount;     /* of a monster or a herb */
    const char *colour; /* of a key or a door; those of one colour share the pointer */
} tower_element;

typedef struct tower_plan {
    int rows, cols;
    int64_t health;
    char *symbols; /* row by row */
    int count;
    tower_element elements[MAX_ELEMENTS];
} tower_plan;

static inline bool has_colour(element_kind kind)
{
    return kind == KEY || kind == DOOR;
}

static inline bool is_element_symbol(char symbol)
{
    return symbol >= 'A' && symbol <= 'Z';
}

/* The row-by-row number of the cell that holds `symbol`, which must be on the map. */
static inline int find_symbol(const tower_plan *plan, char symbol)
{
    const char *found = memchr(plan->symbols, symbol, (size_t)plan->rows * (size_t)plan->cols);
    return (int)(found - plan->symbols);
}

/* As a file spells each kind, and as a sentence does. */
extern const char *const tower_keywords[KINDS + 1];
extern const char *const tower_nouns[KINDS];

void tower_read_plan(tower_plan *plan, pz_host *host);
bool tower_skip_plan(pz_host *host);

/* `removed` is NULL, or has a flag for each element that is to be left out. */
void tower_write_plan(const tower_plan *plan, const bool *removed, pz_host *host);

#endif
