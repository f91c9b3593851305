/* A replay as one SVG picture: the first position, with its floors side by side, the hero's trail,
 * and a caption. The page's assets/board.js draws the same elements. */
#include "support/utf8.h"
#include "support/wrap.h"
#include "view/replay/assets.h"
#include "view/replay/svg.h"
#include "view/replay/writer.h"

#include <inttypes.h>

enum { CELL = PZ_SVG_CELL, MARGIN = 30 };
enum { PIXELS_PER_CELL = 72, MOST_PIXELS = 900, MOST_PIXELS_OF_FLOORS = 1600 };
/* For a position that is text. */
enum { LINE_LENGTH = 64, LETTER_SIZE = 40, LETTER_WIDTH = 25, LINE_HEIGHT = 56 };

typedef struct point {
    int x, y;
} point;

typedef struct picture {
    pz_replay *replay;
    pz_scene *scene;
    pz_replay_writer *writer;
    pz_text *out;
    int floors_across;
    pz_text trail;
    int illegal_cell;
} picture;

/* Several floors have a cell between them, which holds the name of the one below. */
static point corner_of(const picture *self, int cell)
{
    const pz_scene *scene = self->scene;
    int row = cell / scene->cols, floor = row / scene->rows, gap = scene->scenery.floor_count > 1;
    return (point){ (floor % self->floors_across * (scene->cols + 1) + cell % scene->cols) * CELL,
                    (floor / self->floors_across * (scene->rows + 1) + row % scene->rows + gap) *
                        CELL };
}

/* Walks the whole path, and then draws the start again. */
static void trace_trail(picture *self)
{
    pz_scene *scene = self->scene;
    int last = PZ_NO_CELL;
    do {
        int hero = pz_scene_find_hero(scene, scene->walker.state);
        if (hero != PZ_NO_CELL && hero != last) {
            bool goes_on = pz_scene_trail_joins(scene, last, hero);
            point corner = corner_of(self, hero);
            pz_text_printf(&self->trail, goes_on ? "L%d %d" : "M%d %dh0", corner.x + CELL / 2,
                           corner.y + CELL / 2);
        }
        last = hero;
    } while (pz_replay_step(self->replay));
    if (self->replay->illegal_move[0] && !self->replay->query.error->kind)
        self->illegal_cell = pz_replay_illegal_cell(self->replay, last);
    pz_scene_draw_state(scene, scene->walker.space.start);
}

static int is_floor(const pz_cell *cell)
{
    return cell->ground != PZ_GROUND_OUTSIDE;
}

static int is_wall(const pz_cell *cell)
{
    return cell->ground == PZ_GROUND_WALL;
}

static int is_danger(const pz_cell *cell)
{
    return cell->danger;
}

static int tint_of(const pz_cell *cell)
{
    return cell->ground_tint;
}

/* Ends an open path element with the cells whose `property` is `value`: a rectangle for each run in
 * a row. */
static void write_outline(picture *self, int (*property)(const pz_cell *), int value)
{
    const pz_scene *scene = self->scene;
    pz_text_add(self->out, " d=\"");
    for (int start = 0; start < (int)scene->area; start += scene->cols) {
        for (int col = 0, run; col < scene->cols; col += run + 1) {
            const pz_cell *first = &scene->cells[start + col];
            for (run = 0; col + run < scene->cols && property(first + run) == value;)
                run++;
            point corner = corner_of(self, start + col);
            if (run)
                pz_text_printf(self->out, "M%d %dh%dv%dh-%dz", corner.x, corner.y, run * CELL, CELL,
                               run * CELL);
        }
        pz_replay_writer_drain(self->writer);
    }
    pz_text_add(self->out, "\"/>\n");
}

static void write_use(picture *self, const char *shape, int cell)
{
    point corner = corner_of(self, cell);
    pz_text_printf(self->out, "<use class=\"%s\" href=\"#%s\" x=\"%d\" y=\"%d\"/>\n", shape, shape,
                   corner.x, corner.y);
}

static void write_ground(picture *self)
{
    const pz_scene *scene = self->scene;
    pz_text *out = self->out;
    pz_text_add(out, "<path class=\"floor\"");
    write_outline(self, is_floor, true);
    pz_text_add(out, "<path fill=\"url(#grid)\"");
    write_outline(self, is_floor, true);
    pz_text_add(out, "<path class=\"wall\"");
    write_outline(self, is_wall, true);

    unsigned tints = 0;
    for (size_t i = 0; i < scene->area; i++)
        tints |= 1U << scene->cells[i].ground_tint;
    for (int tint = PZ_TINT_NONE + 1; tint < PZ_TINTS; tint++)
        if (tints >> tint & 1) {
            pz_text_printf(out, "<path class=\"terrain tint%d\"", tint);
            write_outline(self, tint_of, tint);
        }
    pz_text_add(out, "<path class=\"danger\"");
    write_outline(self, is_danger, true);
    for (int i = 0; i < (int)scene->area && pz_replay_writer_drain(self->writer); i++)
        if (scene->cells[i].ground == PZ_GROUND_GOAL)
            write_use(self, "goal", i);
}

/* The size of letters at which the text fills the width. A letter is a good half as wide as high.
 */
static int fitting_size(int width, const char *text)
{
    return width * 7 / 4 / ((int)pz_utf8_count(text) + 1) + 1;
}

static void write_object(picture *self, const pz_object *object)
{
    static const int degrees[] = { [1 + PZ_DOWN] = 180, [1 + PZ_LEFT] = 270, [1 + PZ_RIGHT] = 90 };
    const pz_object_kind *kind = &self->scene->kinds[object->kind];
    point corner = corner_of(self, object->row * self->scene->cols + object->col);
    pz_text *out = self->out;
    pz_text_add(out, "<g class=\"piece ");
    pz_svg_write_classes(kind, out);
    pz_text_printf(out, "\" transform=\"translate(%d %d)\">", corner.x, corner.y);
    if (object->facing)
        pz_text_printf(out, "<use href=\"#facing\" transform=\"scale(%d %d) rotate(%d 50 50)\"/>",
                       kind->cols, kind->rows, degrees[object->facing]);
    pz_text_printf(out, "<use href=\"#kind%" PRIu32 "\"/>", object->kind);
    if (object->label[0]) {
        pz_label_room room = pz_svg_label_room(kind);
        int fitting = fitting_size(room.width, object->label);
        pz_text_printf(out, "<text class=\"label\" x=\"%d\" y=\"%d\" font-size=\"%d\">", room.x,
                       room.y, fitting < room.size ? fitting : room.size);
        pz_text_add_for_markup(out, pz_span_of(object->label));
        pz_text_add(out, "</text>");
    }
    pz_text_add(out, "</g>\n");
}

static void write_objects(picture *self)
{
    const pz_scene *scene = self->scene;
    for (size_t kind = 0; kind < scene->kind_count; kind++) {
        bool is_defined = false;
        for (size_t i = 0; i < scene->object_count; i++) {
            if (scene->objects[i].kind != kind)
                continue;
            if (!is_defined) {
                pz_text_add(self->out, "<defs>");
                pz_svg_write_kind(scene, kind, self->out);
                pz_text_add(self->out, "</defs>\n");
            }
            is_defined = true;
            write_object(self, &scene->objects[i]);
            pz_replay_writer_drain(self->writer);
        }
    }
}

static void write_floor_names(picture *self)
{
    const pz_scene *scene = self->scene;
    pz_text name = { 0 };
    for (int floor = 0; floor < scene->scenery.floor_count; floor++) {
        point corner = corner_of(self, floor * scene->rows * scene->cols);
        pz_text_printf(self->out, "<text class=\"caption\" x=\"%d\" y=\"%d\" font-size=\"%d\">",
                       corner.x, corner.y - CELL / 5, CELL * 2 / 3);
        pz_text_clear(&name);
        pz_scene_write_floor_name(scene, floor, &name);
        pz_text_add_for_markup(self->out, pz_text_span(&name));
        pz_text_add(self->out, "</text>\n");
    }
    pz_text_free(&name);
}

static void write_board(picture *self)
{
    const pz_scenery *scenery = &self->scene->scenery;
    /* Sprites are opaque, so there the trail goes on top. */
    if (scenery->background) {
        pz_text_printf(self->out, "<path fill=\"#%08" PRIx32 "\"", scenery->background);
        write_outline(self, is_floor, true);
        write_objects(self);
    } else {
        write_ground(self);
    }
    pz_text_printf(self->out, "<path class=\"trail\" d=\"%s\"/>\n", pz_text_string(&self->trail));
    if (!scenery->background)
        write_objects(self);
    if (self->illegal_cell != PZ_NO_CELL)
        write_use(self, "cross", self->illegal_cell);
    if (scenery->floor_count > 1)
        write_floor_names(self);
}

/* Adds the position's lines, if there is an `out`, and returns the room that they take. */
static point write_position(const pz_scene *scene, pz_text *out)
{
    point size = { LINE_LENGTH / 4 * LETTER_WIDTH, 0 };
    pz_span rest = pz_text_span(&scene->position);
    for (pz_span next; pz_wrap_line(&rest, LINE_LENGTH, &next);) {
        size.x =
            (int)next.length * LETTER_WIDTH > size.x ? (int)next.length * LETTER_WIDTH : size.x;
        size.y += LINE_HEIGHT;
        if (!out)
            continue;
        pz_text_printf(out, "<text class=\"position\" y=\"%d\" font-size=\"%d\">",
                       size.y - LINE_HEIGHT / 4, LETTER_SIZE);
        pz_text_add_for_markup(out, next);
        pz_text_add(out, "</text>\n");
    }
    return size;
}

static void write_caption(const pz_replay *replay, pz_text *out)
{
    const pz_case *puzzle = replay->query.puzzle;
    pz_text_printf(out, "%s, ", puzzle->setup->game->name);
    if (puzzle->title.length)
        pz_text_add(out, puzzle->title.text);
    else
        pz_replay_write_place(replay, out);
    pz_text_printf(out, ": %s", pz_text_string(&replay->verdict));
    if (replay->query.error->kind)
        pz_text_printf(out, " (trail cut short at step %zu: %s)", replay->scene.walker.steps,
                       replay->query.error->message);
}

/* It suits the board, unless it must shrink to fit. */
static int caption_size(int board_width, const char *caption)
{
    int suiting = board_width / 40 + CELL / 8, fitting = fitting_size(board_width, caption);
    return suiting < fitting ? suiting : fitting;
}

static void write_head(picture *self, point board)
{
    pz_text *out = self->out, caption = { 0 };
    write_caption(self->replay, &caption);
    int letter = caption_size(board.x, pz_text_string(&caption));
    int width = board.x + 2 * MARGIN, height = board.y + 2 * MARGIN + 2 * letter;
    double most = self->scene->scenery.floor_count > 1 ? MOST_PIXELS_OF_FLOORS : MOST_PIXELS;
    double scale = most / (width > height ? width : height);
    scale = scale * CELL < PIXELS_PER_CELL ? scale : (double)PIXELS_PER_CELL / CELL;

    pz_text_printf(out,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%.0f\" "
                   "height=\"%.0f\" viewBox=\"-%d -%d %d %d\">\n<title>",
                   width * scale, height * scale, MARGIN, MARGIN, width, height);
    pz_text_add_for_markup(out, pz_text_span(&caption));
    pz_text_printf(out, "</title>\n<style>\n%s</style>\n%s", pz_board_css, pz_shapes_svg);
    pz_text_printf(
        out, "<rect class=\"paper\" x=\"-%d\" y=\"-%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>\n",
        MARGIN, MARGIN, width, height, MARGIN);
    pz_text_printf(out, "<text class=\"caption\" y=\"%d\" font-size=\"%d\">",
                   board.y + MARGIN / 2 + letter * 3 / 2, letter);
    pz_text_add_for_markup(out, pz_text_span(&caption));
    pz_text_add(out, "</text>\n");
    out->failed |= caption.failed || self->trail.failed;
    pz_text_free(&caption);
}

void pz_write_picture(pz_replay *replay, pz_replay_writer *writer)
{
    pz_scene *scene = &replay->scene;
    picture self = { replay, scene, writer, &writer->text, 1, .illegal_cell = PZ_NO_CELL };
    if (scene->drawing) {
        while (self.floors_across * self.floors_across < scene->scenery.floor_count)
            self.floors_across++;
        trace_trail(&self);
        write_head(&self, (point){ (self.floors_across * (scene->cols + 1) - 1) * CELL,
                                   corner_of(&self, (int)scene->area - 1).y + CELL });
        write_board(&self);
    } else {
        write_head(&self, write_position(scene, NULL));
        write_position(scene, self.out);
    }
    pz_text_add(self.out, "</svg>\n");
    pz_text_free(&self.trail);
}
