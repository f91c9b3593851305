/* Lays a match out in the terminal: a heading, the board, and lines of text below it. In a small
 * window the board scrolls to keep the hero in view, and the least needed lines give way. */
#ifndef PZ_VIEW_SCREEN_H
#define PZ_VIEW_SCREEN_H

#include "view/match.h"
#include "view/terminal.h"

void pz_screen_show(const pz_terminal *terminal, const pz_match *match, const char *message);

#endif
