/* Reads the next level of a collection, in whichever format it is. */
#include "collection.h"
#include "extensions.h"
#include "level.h"

#include <puzzle/read.h>

static bool find_level(pz_host *host, draft *found)
{
    return slc_at_cursor(host) ? slc_find_level(host, found) : xsb_find_level(host, found);
}

pz_level *read_level(pz_host *host)
{
    draft found = { 0 };
    if (!find_level(host, &found))
        return NULL;
    if (found.title.length)
        pz_set_title(host, found.title);
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->options = *(const options *)host->options;
    level->map = draft_to_board(host, &found);
    return level;
}

bool skip_level(pz_host *host)
{
    draft found = { 0 };
    return find_level(host, &found);
}
