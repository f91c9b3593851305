/* Making a level from nothing. */
#ifndef TOWER_INVENT_H
#define TOWER_INVENT_H

#include <puzzle/ext/editing.h>

void tower_invent(const pz_recipe *recipe, pz_random *random, pz_host *host);

/* One of the colours that made-up keys and doors have. */
const char *tower_any_colour(pz_random *random);

#endif
