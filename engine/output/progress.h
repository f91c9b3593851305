/* The line that shows how a long search is going. It appears on a terminal, and only there. */
#ifndef PZ_OUTPUT_PROGRESS_H
#define PZ_OUTPUT_PROGRESS_H

#include "support/budget.h"

/* A zeroed one shows nothing yet. One thread at a time. */
typedef struct pz_progress {
    bool visible;
} pz_progress;

void pz_progress_show(pz_progress *progress, uint64_t case_number, const pz_budget *budget);

/* Call this before anything else is printed. */
void pz_progress_erase(pz_progress *progress);

#endif
