#include "view/replay/svg.h"

#include <inttypes.h>

/* A slab is a piece that covers several cells. These match the tile in assets/shapes.svg. */
enum { CELL = PZ_SVG_CELL, SLAB_INSET = 5, SLAB_RADIUS = 13 };
enum { LABEL_SIZE = 44, FOOT_LABEL_SIZE = 36, FOOT_LABEL_DROP = 28, LABEL_MARGIN = 10 };

static const char *const icon_names[PZ_ICON_EVENT + 1] = {
    [PZ_PIECE_NONE] = "sprite",        [PZ_PIECE_HERO] = "hero",
    [PZ_PIECE_ENEMY] = "enemy",        [PZ_PIECE_BOX] = "box",
    [PZ_PIECE_TILE] = "tile",          [PZ_PIECE_KEY] = "key",
    [PZ_PIECE_DOOR] = "door",          [PZ_PIECE_BONUS] = "bonus",
    [PZ_ICON_STAIRS_UP] = "stairs-up", [PZ_ICON_STAIRS_DOWN] = "stairs-down",
    [PZ_ICON_POTION] = "potion",       [PZ_ICON_GEM] = "gem",
    [PZ_ICON_SHOP] = "shop",           [PZ_ICON_EVENT] = "event",
};

void pz_svg_write_classes(const pz_object_kind *kind, pz_text *out)
{
    pz_text_printf(out, "%s tint%d", icon_names[kind->icon], kind->tint);
}

/* The middle of the kind, or where it has holes, of its first cell. */
static pz_label_room middle_of(const pz_object_kind *kind)
{
    if (!kind->holes)
        return (pz_label_room){ kind->cols * CELL / 2, kind->rows * CELL / 2, kind->cols * CELL };
    int first = (int)strspn(kind->holes, ".");
    return (pz_label_room){ first % kind->cols * CELL + CELL / 2,
                            first / kind->cols * CELL + CELL / 2, CELL };
}

pz_label_room pz_svg_label_room(const pz_object_kind *kind)
{
    pz_label_room room = middle_of(kind);
    bool is_all_label = kind->icon == PZ_PIECE_TILE;
    room.width -= is_all_label ? 2 * LABEL_MARGIN : LABEL_MARGIN;
    room.size = is_all_label ? LABEL_SIZE : FOOT_LABEL_SIZE;
    room.y += is_all_label ? 0 : FOOT_LABEL_DROP;
    return room;
}

/* A rectangle for each run of one colour in a row. */
static void write_sprite(const pz_object_kind *kind, pz_text *out)
{
    pz_text_printf(out,
                   "<svg width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                   "preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\" "
                   "overflow=\"visible\">",
                   kind->cols * CELL, kind->rows * CELL, kind->width, kind->height);
    pz_colour open = 0; /* that of the path that is being written */
    for (int y = 0; y < kind->height; y++)
        for (int x = 0, run; x < kind->width; x += run) {
            const pz_colour *first = &kind->pixels[y * kind->width + x];
            for (run = 1; x + run < kind->width && first[run] == *first;)
                run++;
            if ((*first & UINT8_MAX) == 0)
                continue;
            if (*first != open)
                pz_text_printf(out, "%s<path fill=\"#%08" PRIx32 "\" d=\"", open ? "\"/>" : "",
                               *first);
            open = *first;
            pz_text_printf(out, "M%d %dh%dv1h-%dz", x, y, run, run);
        }
    pz_text_add(out, open ? "\"/></svg>" : "</svg>");
}

static void write_bar(int row, int col, int rows, int cols, pz_text *out)
{
    pz_text_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>",
                   col * CELL + SLAB_INSET, row * CELL + SLAB_INSET, cols * CELL - 2 * SLAB_INSET,
                   rows * CELL - 2 * SLAB_INSET, SLAB_RADIUS);
}

/* Each cell reaches over to those that are to its right and below it. */
static void write_joined_cells(const pz_object_kind *kind, pz_text *out)
{
    for (int row = 0; row < kind->rows; row++)
        for (int col = 0; col < kind->cols; col++) {
            if (!pz_kind_covers(kind, row, col))
                continue;
            bool right = pz_kind_covers(kind, row, col + 1);
            bool below = pz_kind_covers(kind, row + 1, col);
            bool square = right && below && pz_kind_covers(kind, row + 1, col + 1);
            write_bar(row, col, 1 + square, 1 + right, out);
            if (below && !square)
                write_bar(row, col, 2, 1, out);
        }
}

static void write_slab(const pz_object_kind *kind, pz_text *out)
{
    bool is_plain = kind->icon == PZ_PIECE_TILE;
    pz_text_printf(out, "<g fill=\"currentColor\"%s>", is_plain ? "" : " opacity=\".45\"");
    if (kind->holes)
        write_joined_cells(kind, out);
    else
        write_bar(0, 0, kind->rows, kind->cols, out);
    pz_text_add(out, "</g>");
    pz_label_room middle = middle_of(kind);
    if (!is_plain)
        pz_text_printf(out, "<use href=\"#%s\" x=\"%d\" y=\"%d\"/>", icon_names[kind->icon],
                       middle.x - CELL / 2, middle.y - CELL / 2);
}

void pz_svg_write_kind(const pz_scene *scene, size_t number, pz_text *out)
{
    const pz_object_kind *kind = &scene->kinds[number];
    pz_text_printf(out, "<g id=\"kind%zu\">", number);
    if (kind->pixels)
        write_sprite(kind, out);
    else if (kind->icon && kind->rows * kind->cols > 1)
        write_slab(kind, out);
    else if (kind->icon)
        pz_text_printf(out, "<use href=\"#%s\"/>", icon_names[kind->icon]);
    pz_text_add(out, "</g>\n");
}
