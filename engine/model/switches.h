/* A switch for each derivation. They are added to the options of every declared game. */
#ifndef PZ_MODEL_SWITCHES_H
#define PZ_MODEL_SWITCHES_H

#include <puzzle/option.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum pz_method_choice {
    PZ_METHOD_AUTO,
    PZ_METHOD_GAPS,
    PZ_METHOD_DFS,
    PZ_METHOD_IDASTAR,
    PZ_METHOD_ASTAR,
    PZ_METHOD_BIDIRECTIONAL
} pz_method_choice;

typedef struct pz_switches {
    int64_t after; /* states to expand before anything is derived */
    int method;    /* a pz_method_choice */
    bool narrowing, groups, product, dual, avatar, implications, census, traps, sorting, walks;
    bool symmetry, move_pruning, reverse, multiset, ranks, regions;
    bool invariants, patterns, dispatch, gaps, tours, potentials;

    /* These are not options. */
    bool for_one_start; /* what is derived need not serve any other */
    uint32_t cpu;       /* the PZ_CPU flags */
} pz_switches;

/* By pz_method_choice. */
extern const char *const pz_method_names[];

/* Offsets are into a pz_switches. */
extern const pz_option pz_switch_options[];

bool pz_switches_equal(const pz_switches *a, const pz_switches *b);

#endif
