/* Where a search went, as a count for each cell. A state counts for the hero's cell or, in a game
 * with no hero, for each cell in which it differs from the start. */
#ifndef PZ_VIEW_HEAT_H
#define PZ_VIEW_HEAT_H

#include "view/film.h"

/* Both fill in the film's heat and its caption, or leave it with none. */

/* Bitsets and macro moves have no place on the map, so this runs a short search of its own, on
 * single steps, and watches that. It gets a moment even if no `seconds` are left. */
void pz_heat_of_search(pz_film *film, const pz_search_settings *settings, double seconds);

/* For a game with dice: the positions of the film itself. */
void pz_heat_of_path(pz_film *film);

#endif
