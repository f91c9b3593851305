/* The files under assets/, as strings. */
#ifndef PZ_VIEW_ASSETS_H
#define PZ_VIEW_ASSETS_H

extern const char pz_board_css[], pz_shapes_svg[];
extern const char pz_page_css[], pz_page_html[], pz_board_js[], pz_player_js[];

#endif
