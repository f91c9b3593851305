/* The searches that the workbench runs on its own account, and their limits. */
#ifndef PZ_WORKBENCH_INQUIRY_H
#define PZ_WORKBENCH_INQUIRY_H

#include "config/config.h"
#include "search/solve.h"

/* Asks for the optimal cost alone, so the result needs no freeing. True if that, or that there is
 * no solution, is proved. If not, the case's error says why, and the result may still hold bounds.
 */
bool pz_inquire(const pz_request *request, pz_result *result);

/* Why a search that did not fail has proved nothing. */
void pz_inquiry_explain(const pz_case *puzzle, const pz_result *result, pz_error *why);

/* Fits the settings to many short searches. It sets a time limit, unless the user has set one, be
 * it 0. In a game with dice, those searches choose the rolls too. */
void pz_inquiries_set_up(pz_search_settings *settings, const pz_config *config, const pz_game *game,
                         double seconds);

/* A part of a case's budget, which stands in for the whole while it is open. Its stop is its own,
 * so one search that runs out leaves the rest for others. It must stay where it is. */
typedef struct pz_share {
    pz_budget budget;
    pz_budget *whole;
    pz_case *puzzle;
} pz_share;

/* Takes these fractions of the time and the nodes that are left, and clears the case's error. */
void pz_share_open(pz_share *share, pz_case *puzzle, double time, double nodes);
void pz_share_close(pz_share *share);

#endif
