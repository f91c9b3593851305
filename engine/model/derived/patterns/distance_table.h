/* The distance to a goal of every state of a small task, in a byte each. */
#ifndef PZ_MODEL_DERIVED_PATTERNS_DISTANCE_TABLE_H
#define PZ_MODEL_DERIVED_PATTERNS_DISTANCE_TABLE_H

#include "model/task.h"
#include "support/budget.h"

#define PZ_NO_DISTANCE UINT8_MAX
#define PZ_FARTHEST (PZ_NO_DISTANCE - 1)
#define PZ_MOST_HUB_VALUES 32

/* States are numbered as in numbering.h. */
typedef struct pz_goal_distances {
    uint8_t *entries; /* rounded down; free them with pz_memory_free */
    size_t count;
    uint64_t unit; /* the cost that 1 in an entry stands for */
} pz_goal_distances;

/* States must be of one word. Adds the number of steps to `work`. False if the task cannot be
 * reversed, memory ran out, or the budget stopped; only the last leaves a mark on the budget. */
bool pz_goal_distances_compute(pz_goal_distances *distances, const pz_task *task, pz_budget *budget,
                               uint64_t *work);

/* The same, but the last variable, the hub, is left out of the numbering: an entry is the least
 * distance over its values. Every action must require a value of the hub. One that changes
 * more must cost what the dearest does, and change one other variable from a value that it
 * requires. */
bool pz_goal_distances_compute_past_hub(pz_goal_distances *distances, const pz_task *task,
                                        pz_budget *budget, uint64_t *work);

/* The table cache keeps tables in files that are named for the content of their task, and the
 * number of entries. */
bool pz_goal_distances_is_cached(const pz_task *task, size_t count, const char *folder);

/* False if there is no sound file. Only a damaged one sets the error. */
bool pz_goal_distances_load(pz_goal_distances *distances, const pz_task *task, size_t count,
                            const char *folder, pz_error *error);
bool pz_goal_distances_save(const pz_goal_distances *distances, const pz_task *task,
                            const char *folder, pz_error *error);

#endif
