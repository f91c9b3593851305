/* Replays as one web page that needs no other file. Each case is a template that holds JSON, whose
 * types are in assets/timeline.js. Users' text gets into the page only that way. */
#include "search/maximise/score.h"
#include "support/json.h"
#include "view/replay/assets.h"
#include "view/replay/heat.h"
#include "view/replay/svg.h"
#include "view/replay/tracker.h"
#include "view/replay/writer.h"

#include <inttypes.h>

/* Past this a browser would struggle, so a case's later frames are left out. */
#define MOST_CASE_BYTES ((uint64_t)32 << 20)

void pz_write_page_start(const pz_game *game, pz_replay_writer *writer)
{
    pz_text *out = &writer->text;
    pz_text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n<title>");
    pz_text_add_for_markup(out, pz_span_of(game->name));
    pz_text_printf(
        out,
        "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n%s<svg class=\"shapes\">\n%s</svg>\n",
        pz_board_css, pz_page_css, pz_page_html, pz_shapes_svg);
}

void pz_write_page_end(pz_replay_writer *writer)
{
    pz_text_printf(&writer->text,
                   "<script type=\"module\">\n%s%s%s%s%s%s%s</script>\n</body>\n</html>\n",
                   pz_dom_js, pz_timeline_js, pz_camera_js, pz_heat_js, pz_board_js, pz_panels_js,
                   pz_player_js);
}

typedef struct recorder {
    pz_replay *replay;
    const pz_scene *scene;
    pz_replay_writer *writer;
    pz_text *out;
    pz_text word; /* a string that is being put together */

    /* What the frames so far add up to. */
    size_t frames;
    uint8_t *ground;
    pz_tracker tracker;
    int hero;
    bool *kind_is_used;
} recorder;

static void write_word(recorder *self, const char *key)
{
    pz_json_string(self->out, key, pz_text_string(&self->word));
    self->out->failed |= self->word.failed;
    pz_text_clear(&self->word);
}

/* Call it before the next item of an array that may be long. */
static void make_room(recorder *self)
{
    pz_text *out = self->out;
    enum { LONGEST_LINE = 1 << 16 };
    if (out->length > LONGEST_LINE && out->data[out->length - 1] != '[') {
        pz_text_add(out, ",\n");
        pz_replay_writer_flush(self->writer);
    }
}

/* assets/board.js takes these bits apart. */
static uint8_t ground_bits(const pz_cell *cell)
{
    return (uint8_t)(cell->ground | cell->danger << 2 | cell->ground_tint << 3);
}

static void write_ground_changes(recorder *self)
{
    pz_json_open_array(self->out, "ground");
    for (size_t i = 0; i < self->scene->area; i++) {
        uint8_t bits = ground_bits(&self->scene->cells[i]);
        if (bits == self->ground[i])
            continue;
        make_room(self);
        pz_json_count(self->out, NULL, i);
        pz_json_count(self->out, NULL, self->ground[i] = bits);
    }
    pz_json_close_array(self->out);
}

static void write_piece(recorder *self, const pz_tracked *tracked)
{
    const pz_object *object = &tracked->object;
    int cell = object->row * self->scene->cols + object->col;
    self->kind_is_used[object->kind] = true;
    make_room(self);
    pz_json_open_array(self->out, NULL);
    pz_json_count(self->out, NULL, tracked->number);
    pz_json_count(self->out, NULL, object->kind);
    pz_json_count(self->out, NULL, (uint64_t)cell);
    pz_json_count(self->out, NULL, object->facing);
    if (object->label[0])
        pz_json_string(self->out, NULL, object->label);
    pz_json_close_array(self->out);
}

static void write_piece_changes(recorder *self)
{
    const pz_tracked_frame *before = &self->tracker.before, *now = &self->tracker.now;
    pz_json_open_array(self->out, "placed");
    for (size_t i = 0; i < now->count; i++)
        if (now->objects[i].has_changed)
            write_piece(self, &now->objects[i]);
    pz_json_close_array(self->out);
    pz_json_open_array(self->out, "gone");
    for (size_t i = 0; i < before->count; i++)
        if (!before->objects[i].is_paired)
            pz_json_count(self->out, NULL, before->objects[i].number);
    pz_json_close_array(self->out);
}

static void write_board_changes(recorder *self)
{
    const pz_scene *scene = self->scene;
    if (scene->hero != PZ_NO_CELL) {
        pz_json_count(self->out, "hero", (uint64_t)scene->hero);
        if (!pz_scene_trail_joins(scene, self->hero, scene->hero))
            pz_json_bool(self->out, "jump", true);
    }
    self->hero = scene->hero;
    if (scene->scenery.figure_count) {
        pz_json_open_array(self->out, "figures");
        for (size_t i = 0; i < scene->scenery.figure_count; i++) {
            pz_text_printf(&self->word, "%" PRId64, scene->figures[i]);
            write_word(self, NULL);
        }
        pz_json_close_array(self->out);
    }
    write_ground_changes(self);
    write_piece_changes(self);
}

static bool write_frame(recorder *self)
{
    const pz_scene *scene = self->scene;
    const pz_case *puzzle = self->replay->query.puzzle;
    if (!pz_tracker_advance(&self->tracker, scene))
        return false;
    pz_text_add(self->out, self->frames ? ",\n" : "\n");
    pz_replay_writer_drain(self->writer);
    pz_json_open_object(self->out, NULL);
    if (self->frames) {
        char move[PZ_MOVE_NAME_SIZE];
        pz_move_name(puzzle, self->replay->path.moves[self->frames - 1], move);
        pz_json_string(self->out, "move", move);
    }
    if (!pz_scoring_of(puzzle->setup->game)) {
        pz_text_printf(&self->word, "%" PRIu64, scene->walker.cost);
        write_word(self, "cost");
    }
    if (scene->description.length)
        pz_json_string(self->out, "description", pz_text_string(&scene->description));
    if (pz_walker_at_goal(&scene->walker))
        pz_json_bool(self->out, "goal", true);
    if (scene->drawing)
        write_board_changes(self);
    else
        pz_json_string(self->out, "text", pz_text_string(&scene->position));
    pz_json_close_object(self->out);
    self->frames++;
    return !self->writer->failure;
}

static void write_kind(recorder *self, size_t number)
{
    const pz_object_kind *kind = &self->scene->kinds[number];
    pz_label_room room = pz_svg_label_room(kind);
    pz_json_open_object(self->out, NULL);
    pz_json_count(self->out, "kind", number);
    pz_svg_write_classes(kind, &self->word);
    write_word(self, "class");
    if (kind->name)
        pz_json_string(self->out, "name", kind->name);
    pz_json_count(self->out, "rows", (uint64_t)kind->rows);
    pz_json_count(self->out, "cols", (uint64_t)kind->cols);
    pz_text_printf(self->out, ",\"label\":[%d,%d,%d,%d]", room.x, room.y, room.width, room.size);
    pz_json_close_object(self->out);
}

static void write_grid(recorder *self)
{
    const pz_scene *scene = self->scene;
    pz_json_open_object(self->out, "grid");
    pz_json_count(self->out, "rows", (uint64_t)scene->rows);
    pz_json_count(self->out, "cols", (uint64_t)scene->cols);
    if (scene->scenery.background) {
        pz_text_printf(&self->word, "#%08" PRIx32, scene->scenery.background);
        write_word(self, "background");
    }
    pz_json_open_array(self->out, "floors");
    for (int floor = 0; floor < scene->scenery.floor_count; floor++) {
        pz_scene_write_floor_name(scene, floor, &self->word);
        write_word(self, NULL);
    }
    pz_json_close_array(self->out);
    pz_json_open_array(self->out, "figures");
    for (size_t i = 0; i < scene->scenery.figure_count; i++)
        pz_json_string(self->out, NULL, scene->scenery.figure_names[i]);
    pz_json_close_array(self->out);
    pz_json_open_array(self->out, "kinds");
    for (size_t i = 0; i < scene->kind_count; i++)
        if (self->kind_is_used[i])
            write_kind(self, i);
    pz_json_close_array(self->out);
    pz_json_close_object(self->out);
}

static void write_heat(recorder *self, const pz_search_settings *settings)
{
    pz_heat heat = pz_heat_measure(self->replay, settings);
    if (heat.positions) {
        pz_json_open_object(self->out, "heat");
        pz_json_bool(self->out, "ofSearch", settings);
        pz_json_bool(self->out, "ofHero", heat.is_of_hero);
        pz_json_bool(self->out, "whole", heat.is_whole);
        pz_json_count(self->out, "positions", heat.positions);
        pz_json_open_array(self->out, "counts");
        for (size_t i = 0; i < self->scene->area; i++)
            if (heat.counts[i]) {
                make_room(self);
                pz_json_count(self->out, NULL, i);
                pz_json_count(self->out, NULL, heat.counts[i]);
            }
        pz_json_close_array(self->out);
        pz_json_close_object(self->out);
    }
    pz_memory_free(heat.counts);
}

static void write_recording(recorder *self, const pz_search_settings *settings)
{
    pz_replay *replay = self->replay;
    pz_text *out = self->out;
    uint64_t stop_at = self->writer->written + MOST_CASE_BYTES;
    pz_text_add(out, "<script type=\"application/json\" class=\"recording\">\n");
    pz_json_open_object(out, NULL);
    pz_json_bool(out, "letters", replay->query.puzzle->setup->game->move_letters);
    pz_json_open_array(out, "frames");
    while (write_frame(self) && self->writer->written < stop_at && pz_replay_step(replay) &&
           pz_scene_draw(&replay->scene))
        continue;
    pz_json_close_array(out);
    if (self->scene->drawing) {
        write_grid(self);
        write_heat(self, settings);
    }
    pz_json_end_line(out);
    pz_text_add(out, "</script>\n<svg><defs>\n");
    for (size_t i = 0; i < self->scene->kind_count && pz_replay_writer_drain(self->writer); i++)
        if (self->kind_is_used[i])
            pz_svg_write_kind(self->scene, i, out);
    pz_text_add(out, "</defs></svg>\n");
}

/* Leaves the summary's object open. */
static void open_summary(const pz_replay *replay, pz_text *out)
{
    static const char *const outcomes[] = {
        [PZ_REPLAY_SOLVED] = "solved",         [PZ_REPLAY_UNSOLVABLE] = "unsolvable",
        [PZ_REPLAY_LIMIT] = "limit",           [PZ_REPLAY_GAVE_UP] = "gave up",
        [PZ_REPLAY_ERROR] = "error",           [PZ_REPLAY_ILLEGAL] = "illegal",
        [PZ_REPLAY_UNFINISHED] = "unfinished",
    };
    const pz_case *puzzle = replay->query.puzzle;
    pz_text_add(out, "<script type=\"application/json\" class=\"summary\">\n");
    pz_json_open_object(out, NULL);
    pz_json_string(out, "game", puzzle->setup->game->name);
    if (replay->file)
        pz_json_string(out, "file", replay->file);
    pz_json_count(out, "case", puzzle->origin.number);
    if (puzzle->title.length)
        pz_json_span(out, "title", puzzle->title);
    pz_json_string(out, "outcome", outcomes[replay->outcome]);
    pz_json_string(out, "verdict", pz_text_string(&replay->verdict));
    pz_json_open_object(out, "facts");
    for (size_t i = 0; i < replay->fact_count; i++)
        pz_json_string(out, replay->facts[i].name, replay->facts[i].value);
    pz_json_close_object(out);
}

static void close_summary(pz_text *out)
{
    pz_json_end_line(out);
    pz_text_add(out, "</script>\n");
}

/* What comes after the last frame: steps that are left out, or an illegal move. */
static void write_ending(recorder *self)
{
    const pz_replay *replay = self->replay;
    const pz_error *error = replay->query.error;
    if (self->frames <= replay->path.length) {
        pz_text_printf(&self->word, "the last %zu of %zu steps are left out: %s",
                       replay->path.length + 1 - self->frames, replay->path.length,
                       error->kind ? error->message : "the page would be too large");
        write_word(self, "shortened");
    } else if (replay->illegal_move[0]) {
        int cell = pz_replay_illegal_cell(replay, self->hero);
        pz_json_open_object(self->out, "illegal");
        pz_json_string(self->out, "move", replay->illegal_move);
        if (cell != PZ_NO_CELL)
            pz_json_count(self->out, "cell", (uint64_t)cell);
        pz_json_close_object(self->out);
    }
}

void pz_write_page_case(pz_replay *replay, const pz_search_settings *settings,
                        pz_replay_writer *writer)
{
    pz_budget *budget = replay->query.budget;
    const pz_scene *scene = &replay->scene;
    recorder self = { replay, scene, writer, &writer->text, .hero = PZ_NO_CELL };
    self.ground = pz_budget_alloc(budget, scene->area, sizeof *self.ground);
    self.kind_is_used = pz_budget_alloc(budget, scene->kind_count, sizeof *self.kind_is_used);

    pz_text_add(self.out, "<template>\n");
    if (self.ground && self.kind_is_used)
        write_recording(&self, settings);
    else
        pz_query_out_of_memory(replay->query);
    open_summary(replay, self.out);
    write_ending(&self);
    close_summary(self.out);
    pz_text_add(self.out, "</template>\n");

    pz_memory_free(self.ground);
    pz_memory_free(self.kind_is_used);
    pz_tracker_free(&self.tracker);
    pz_text_free(&self.word);
}

void pz_write_page_failure(const pz_replay *replay, pz_replay_writer *writer)
{
    pz_text_add(&writer->text, "<template>\n");
    open_summary(replay, &writer->text);
    close_summary(&writer->text);
    pz_text_add(&writer->text, "</template>\n");
}
