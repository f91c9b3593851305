/* A factor is a part of the state that can be followed alone: a variable, or a token, which is a
 * group of facts such as "where tile 7 is". Each action moves it to one place or is not possible.
 */
#ifndef PZ_MODEL_DERIVED_PATTERNS_FACTORS_H
#define PZ_MODEL_DERIVED_PATTERNS_FACTORS_H

#include "model/derived/rewriting/groups.h"

#include <puzzle/bits.h>

#define PZ_MOST_MEMBERS 4096

typedef struct pz_factor {
    pz_group group;
    uint16_t *next;     /* a row as from pz_group_step for each action, and then for each goal */
    uint64_t *moved_by; /* the set of actions that may change it */
    size_t movers;      /* their number */
    bool is_token;
    bool is_covered; /* a variable that has a fact in some token */
} pz_factor;

/* They describe only the states in which exactly one fact of each token holds. */
typedef struct pz_factors {
    const pz_task *task;
    pz_groups tokens;
    pz_factor *items;
    size_t count;
} pz_factors;

/* `tokens` must outlive the factors. False if there would be too much, or memory ran out. */
bool pz_factors_derive(pz_factors *factors, const pz_task *task, pz_groups tokens, pz_arena *arena);

static inline const uint16_t *pz_factor_row(const pz_factor *factor, size_t action)
{
    return factor->next + action * factor->group.size;
}

static inline bool pz_factor_is_moved_by(const pz_factor *factor, size_t action)
{
    return pz_bit_test(factor->moved_by, action);
}

/* The members with which the action is possible: the first, or PZ_NONE; and how many. */
uint32_t pz_factor_first_allowed(const pz_factor *factor, size_t action);
size_t pz_factor_count_allowed(const pz_factor *factor, size_t action);

/* Whether each action is possible with one of its members at most. */
bool pz_factor_is_pinned(const pz_factors *factors, const pz_factor *factor);

#endif
