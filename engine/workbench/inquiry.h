/* The searches that the workbench runs on its own account, and their default limit. */
#ifndef PZ_WORKBENCH_INQUIRY_H
#define PZ_WORKBENCH_INQUIRY_H

#include "config/config.h"
#include "search/solve.h"

/* Asks for the optimal cost alone, so the result needs no freeing. True if that, or that there is no
 * solution, is proved. If not, the case's error says why, and the result may still hold bounds. */
bool pz_inquire(const pz_request *request, pz_result *result);

/* Why a search that did not fail has proved nothing. */
void pz_inquiry_explain(const pz_case *puzzle, const pz_result *result, pz_error *why);

/* Sets a time limit, unless the user has set one, be it 0, or a node limit. */
void pz_limit_time_by_default(pz_search_settings *settings, const pz_config *config,
                              const pz_game *game, double seconds);

bool pz_game_has_dice(const pz_game *game);

#endif
