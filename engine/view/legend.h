/* What the letters on a board stand for. Text has no room for a piece's shape or its label. */
#ifndef PZ_VIEW_LEGEND_H
#define PZ_VIEW_LEGEND_H

#include "view/scene.h"

enum { PZ_LEGEND_LETTERS = 26, PZ_LEGEND_ENTRY_SIZE = 24 };

typedef struct pz_legend {
    int count;
    int width; /* of the longest text */
    struct {
        const pz_cell *cell;             /* borrowed until the scene is drawn again */
        char text[PZ_LEGEND_ENTRY_SIZE]; /* "A enemy 4" or "B red key" */
    } entries[PZ_LEGEND_LETTERS];
} pz_legend;

/* In the order of the alphabet. */
pz_legend pz_legend_of(const pz_scene *scene);

#endif
