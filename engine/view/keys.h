/* Which key plays which move. A legal move that the game gives no key gets a digit or a letter. */
#ifndef PZ_VIEW_KEYS_H
#define PZ_VIEW_KEYS_H

#include "view/scene.h"

/* The key for the legal move at `index`, or 0 if there is none left. */
int pz_key_for_move(const pz_scene *scene, size_t index);

/* The index of the legal move that `key` plays, or SIZE_MAX. */
size_t pz_move_for_key(const pz_scene *scene, int key);

/* The name of the first move that the game gives this key, legal or not; or NULL. */
const char *pz_move_bound_to(const pz_scene *scene, int key);

/* "up", "space", "1". */
void pz_key_write(int key, pz_text *out);

/* Adds the keys that play a move now: "arrows move  1 plays A  ". */
void pz_keys_write(const pz_scene *scene, pz_text *out);

#endif
