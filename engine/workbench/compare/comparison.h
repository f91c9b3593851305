/* Runs several ways of searching, the rows, on the same levels, and measures each run.
 *
 * One row at a time goes through all the levels, from a cold start. So a row has all the memory to
 * itself, and gains nothing from the tables of another row or of its own earlier repeats. */
#ifndef PZ_WORKBENCH_COMPARE_COMPARISON_H
#define PZ_WORKBENCH_COMPARE_COMPARISON_H

#include "chance/settings.h"
#include "chance/tally.h"
#include "search/solve.h"

#define PZ_MAX_VARIED 8

typedef struct pz_varied_setting {
    const char *key, *value;
} pz_varied_setting;

typedef struct pz_comparison_row {
    const char *name;
    const char *config;                          /* the file that it stands for, or NULL */
    pz_varied_setting varied[PZ_MAX_VARIED + 1]; /* ends with a zeroed one */
    const char *plugin_paths;                    /* to name if it crashes */
    bool optional; /* it is left out of levels that its strategy cannot search */

    pz_setup setup;
    pz_search_settings search;
    pz_chance_settings chance;
    uint64_t seed;
    unsigned threads;
} pz_comparison_row;

/* One run of one row on one level. */
typedef struct pz_measurement {
    bool was_run; /* false if the comparison was cancelled before it */
    bool left_out;
    pz_status status;
    pz_stop limit;
    pz_error_kind error_kind;
    char *message; /* of the error; NULL if there was no memory for it */

    const char *strategy;
    bool has_solution, optimal;
    pz_cost cost, lower_bound;
    pz_score score, upper_bound; /* in place of those two, in a game with a score */
    char *moves;                 /* of the solution; NULL if there is none, or no memory for them */
    pz_tally games;              /* with dice */

    pz_statistics statistics;
    pz_heuristic_use heuristic;
    double seconds, cpu_seconds;
    double build_seconds; /* of `seconds`, on pattern databases and the game's own tables */
    size_t peak_bytes;
} pz_measurement;

/* Fill in a zeroed one up to `context`. All that it points to is borrowed. */
typedef struct pz_comparison {
    const pz_comparison_row *rows;
    size_t row_count;
    pz_case *const *levels; /* they may be unloaded */
    size_t level_count;
    size_t repeats;
    pz_memory *memory; /* holds the measurements; a row gets what is left */
    pz_thread_starter *start_thread;

    /* Called before each run, which may set its budget's on_progress. */
    void (*on_run)(void *context, const pz_comparison_row *row, size_t level, pz_budget *budget);
    /* Called for each level in order, once its runs have ended. */
    void (*on_level)(void *context, size_t level);
    void *context;

    size_t levels_done; /* less than `level_count` only if the comparison was cancelled */
    pz_measurement *measurements;
} pz_comparison;

/* Fails only if the measurements do not fit in memory. Free the comparison either way. */
bool pz_compare(pz_comparison *comparison, pz_error *error);
void pz_comparison_free(pz_comparison *comparison);

/* The rest is for levels that are done. */

/* The repeats of a row on a level, `count` of them and at least one: those that answered come
 * first, and the quickest first among them. */
const pz_measurement *pz_comparison_repeats(const pz_comparison *comparison, size_t level,
                                            size_t row, size_t *count);

/* The one in the middle of those, which stands for them all. */
const pz_measurement *pz_comparison_median(const pz_comparison *comparison, size_t level,
                                           size_t row);

/* Whether some run found a solution that a run of this row has ruled out. If so, says which. */
bool pz_comparison_refutes(const pz_comparison *comparison, size_t level, size_t row,
                           pz_text *explanation);

/* Whether it found a solution, or proved that there is none. */
static inline bool pz_measurement_is_answer(const pz_measurement *run)
{
    return run->status == PZ_STATUS_SOLVED || run->status == PZ_STATUS_UNSOLVABLE;
}

#endif
