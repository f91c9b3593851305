/* Random levels, and random changes to a level. Both print the result. */
#ifndef SOKOBAN_INVENT_H
#define SOKOBAN_INVENT_H

#include <puzzle/ext/editing.h>

void invent(const pz_recipe *recipe, pz_random *random, pz_host *host);
void mutate(const pz_level *level, pz_random *random, pz_host *host);

#endif
