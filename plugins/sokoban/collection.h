/* The two kinds of file that hold levels. Each function drafts the level at the cursor and moves
 * past it, or returns false if none is left. */
#ifndef SOKOBAN_COLLECTION_H
#define SOKOBAN_COLLECTION_H

#include "rows.h"

bool xsb_find_level(pz_host *host, draft *found);

bool slc_at_cursor(pz_host *host);
bool slc_find_level(pz_host *host, draft *found);

#endif
