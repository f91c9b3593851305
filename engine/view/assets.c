#include "view/assets.h"

#include "support/embed.h"

PZ_EMBED(pz_board_css, "view/assets/board.css");
PZ_EMBED(pz_shapes_svg, "view/assets/shapes.svg");
PZ_EMBED(pz_page_css, "view/assets/page.css");
PZ_EMBED(pz_page_html, "view/assets/page.html");
PZ_EMBED(pz_board_js, "view/assets/board.js");
PZ_EMBED(pz_player_js, "view/assets/player.js");
