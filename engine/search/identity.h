/* Telling whether two searches, in other runs or on other machines, are of the same thing. */
#ifndef PZ_SEARCH_IDENTITY_H
#define PZ_SEARCH_IDENTITY_H

#include "search/strategy.h"

/* A checksum of the file that the game was loaded from, or of its name if that cannot be read. */
uint64_t pz_game_identity(const pz_game *game);

/* A checksum of that, the game's options, the level, the start, and which rules are searched. */
uint64_t pz_search_identity(const pz_search *search);

#endif
