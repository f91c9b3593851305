/* Finds what is only for show: objects that make no difference to the play, such as a trail, and
 * objects that play alike, such as a player who faces left or right. */
#ifndef PS_DECORATION_H
#define PS_DECORATION_H

#include "../compiled/reach.h"

/* A level with the same solutions and fewer states. */
typedef struct ps_reduced_level {
    const ps_game *game;
    ps_grid grid;
    int *stand_ins; /* what replaces each object: itself, another, or PS_NOTHING */
} ps_reduced_level;

/* NULL if nothing can be left out. */
const ps_reduced_level *ps_strip_decoration(const ps_reach *reach, ps_arena *arena);

#endif
