/* What a page and a picture draw in the same way, in the units of assets/shapes.svg. */
#ifndef PZ_VIEW_REPLAY_SVG_H
#define PZ_VIEW_REPLAY_SVG_H

#include "view/scene.h"

#define PZ_SVG_CELL 100

/* Adds a group whose id is "kind" and the number, for objects of that kind to use. */
void pz_svg_write_kind(const pz_scene *scene, size_t number, pz_text *out);

/* Adds the classes that give the kind its colour in assets/board.css: "enemy tint1". */
void pz_svg_write_classes(const pz_object_kind *kind, pz_text *out);

/* The middle of an object's label, the width that it may take, and its largest letters. */
typedef struct pz_label_room {
    int x, y, width, size;
} pz_label_room;

pz_label_room pz_svg_label_room(const pz_object_kind *kind);

#endif
