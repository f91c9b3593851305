#include "view/legend.h"

#include <stdio.h>

static const char *const piece_names[PZ_PIECE_BONUS + 1] = {
    [PZ_PIECE_ENEMY] = "enemy", [PZ_PIECE_BOX] = "box",   [PZ_PIECE_TILE] = "tile",
    [PZ_PIECE_KEY] = "key",     [PZ_PIECE_DOOR] = "door", [PZ_PIECE_BONUS] = "bonus",
};

static const char *const tint_names[PZ_TINT_CYAN + 1] = {
    [PZ_TINT_NONE] = "",          [PZ_TINT_RED] = "red ",   [PZ_TINT_GREEN] = "green ",
    [PZ_TINT_YELLOW] = "yellow ", [PZ_TINT_BLUE] = "blue ", [PZ_TINT_PURPLE] = "purple ",
    [PZ_TINT_CYAN] = "cyan ",
};

static bool needs_explaining(const pz_cell *cell)
{
    return cell->glyph >= 'A' && cell->glyph <= 'Z' && piece_names[cell->piece] &&
           (cell->label[0] || cell->tint);
}

static void add_entry(pz_legend *legend, const pz_cell *cell)
{
    legend->entries[legend->count].cell = cell;
    int length = snprintf(legend->entries[legend->count++].text, PZ_LEGEND_ENTRY_SIZE,
                          "%c %s%s%s%s", cell->glyph, tint_names[cell->tint],
                          piece_names[cell->piece], cell->label[0] ? " " : "", cell->label);
    legend->width = length > legend->width ? length : legend->width;
}

pz_legend pz_legend_of(const pz_scene *scene)
{
    const pz_cell *by_letter[PZ_LEGEND_LETTERS] = { 0 };
    for (const pz_cell *cell = scene->cells; cell < scene->cells + scene->area; cell++)
        if (needs_explaining(cell))
            by_letter[cell->glyph - 'A'] = cell;

    pz_legend legend = { 0 };
    for (int letter = 0; letter < PZ_LEGEND_LETTERS; letter++)
        if (by_letter[letter])
            add_entry(&legend, by_letter[letter]);
    return legend;
}
