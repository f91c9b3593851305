#include "view/scene.h"

#include "host/extension.h"
#include "host/graphics.h"
#include "host/position.h"

#include <ctype.h>
#include <inttypes.h>
#include <puzzle/ext/score.h>
#include <stdlib.h>

void pz_write_goal_value(const pz_walker *walker, pz_text *out)
{
    const pz_scoring *scoring = pz_space_extension(&walker->space, PZ_EXT_SCORE);
    if (scoring)
        pz_text_printf(out, "with score %" PRId64,
                       scoring->score(walker->space.level, walker->state));
    else
        pz_text_printf(out, "at cost %" PRIu64, walker->cost);
}

static pz_query query_of(const pz_scene *scene)
{
    return scene->walker.space.query;
}

static bool blame_plugin(const pz_scene *scene, const char *callback, const char *member)
{
    pz_query query = query_of(scene);
    return pz_error_set(query.error, PZ_ERROR_PLUGIN, "plugin %s: %s gives a bad %s",
                        query.puzzle->setup->game->name, callback, member);
}

static void call_lay_out(pz_host *host, void *context)
{
    pz_scene *scene = context;
    scene->graphics->lay_out(scene->walker.space.level, &scene->scenery, host);
}

static void fill_kinds(pz_scene *scene)
{
    for (size_t i = 0; i < scene->kind_count; i++) {
        pz_object_kind *kind = &scene->kinds[i];
        if (i < PZ_STOCK_KINDS)
            *kind = (pz_object_kind){ .icon = (uint8_t)(i / PZ_TINTS),
                                      .tint = (uint8_t)(i % PZ_TINTS) };
        else
            *kind = scene->scenery.kinds[i - PZ_STOCK_KINDS];
        kind->rows += !kind->rows;
        kind->cols += !kind->cols;
        scene->lists_hero |= i >= PZ_STOCK_KINDS && kind->icon == PZ_PIECE_HERO;
    }
}

static bool lay_out(pz_scene *scene)
{
    pz_query query = query_of(scene);
    pz_scenery *scenery = &scene->scenery;
    int rows = 0, cols = 0;
    scene->drawing->size(query.puzzle->level, &rows, &cols);
    if (!pz_drawing_check_size(query, rows, cols))
        return false;
    if (scene->graphics && !pz_case_call(query, call_lay_out, scene, NULL))
        return false;
    const char *fault = pz_scenery_fault(scenery, scene->graphics, rows, cols);
    if (fault)
        return blame_plugin(scene, "graphics.lay_out", fault);

    if (scenery->floor_count <= 1) {
        scenery->floor_count = 1;
        scenery->floor_names = NULL;
    }
    scene->rows = rows / scenery->floor_count;
    scene->cols = cols;
    scene->area = (size_t)rows * (size_t)cols;
    scene->kind_count = PZ_STOCK_KINDS + scenery->kind_count;
    scene->kinds = pz_budget_alloc(query.budget, scene->kind_count, sizeof *scene->kinds);
    scene->cells = pz_budget_alloc(query.budget, scene->area, sizeof *scene->cells);
    scene->figures = pz_budget_alloc(query.budget, scenery->figure_count, sizeof *scene->figures);
    if (!scene->kinds || !scene->cells || !scene->figures ||
        !pz_budget_reserve(query.budget, &scene->objects, &scene->object_capacity,
                           scenery->max_objects + 1, sizeof *scene->objects))
        return pz_query_out_of_memory(query);
    fill_kinds(scene);
    return true;
}

bool pz_scene_init(pz_scene *scene, pz_query query)
{
    pz_space space = pz_space_core(query);
    *scene =
        (pz_scene){ .drawing = pz_space_extension(&space, PZ_EXT_DRAWING), .hero = PZ_NO_CELL };
    if (scene->drawing)
        scene->graphics = pz_space_extension(&space, PZ_EXT_GRAPHICS);
    else if (!query.error->kind && pz_extension_find(space.extensions, PZ_EXT_DRAWING) &&
             pz_case_is_half_built(query.puzzle))
        pz_error_set(query.error, PZ_ERROR_LIMIT, "stopped at a limit before the game could draw");
    return !query.error->kind && pz_walker_init(&scene->walker, &space) &&
           (!scene->drawing || lay_out(scene)) && pz_scene_draw(scene);
}

void pz_scene_free(pz_scene *scene)
{
    pz_walker_free(&scene->walker);
    pz_memory_free(scene->kinds);
    pz_memory_free(scene->cells);
    pz_memory_free(scene->objects);
    pz_memory_free(scene->figures);
    pz_text_free(&scene->description);
    pz_text_free(&scene->position);
    *scene = (pz_scene){ 0 };
}

/* Returns the first cell that holds a hero. */
static int draw_cells(pz_scene *scene, const void *state)
{
    memset(scene->cells, 0, scene->area * sizeof *scene->cells);
    scene->drawing->draw(scene->walker.space.level, state, scene->cells,
                         scene->walker.legal.scratch);
    for (size_t i = 0; i < scene->area; i++)
        if (scene->cells[i].piece == PZ_PIECE_HERO)
            return (int)i;
    return PZ_NO_CELL;
}

/* Leaves the game's own objects in `objects`, as it gave them. */
static bool ask_for_objects(pz_scene *scene, const void *state)
{
    size_t most = scene->scenery.max_objects;
    memset(scene->objects, 0, most * sizeof *scene->objects);
    size_t count = most ? scene->graphics->list_objects(scene->walker.space.level, state,
                                                        scene->objects, scene->walker.legal.scratch)
                        : 0;
    scene->object_count = count <= most ? count : 0;
    return count <= most || blame_plugin(scene, "graphics.list_objects", "count");
}

static bool check_object(const pz_scene *scene, const pz_object *object)
{
    const pz_scenery *scenery = &scene->scenery;
    const char *fault =
        pz_object_fault(object, scenery, scene->rows * scenery->floor_count, scene->cols);
    return !fault || blame_plugin(scene, "graphics.list_objects", fault);
}

/* For an object as the game gave it. */
static bool is_hero(const pz_scene *scene, const pz_object *object)
{
    return object->kind < scene->scenery.kind_count &&
           scene->scenery.kinds[object->kind].icon == PZ_PIECE_HERO;
}

static bool list_objects(pz_scene *scene, const void *state)
{
    if (!ask_for_objects(scene, state))
        return false;
    size_t heroes = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        pz_object *object = &scene->objects[i];
        if (!check_object(scene, object)) {
            scene->object_count = 0;
            return false;
        }
        if (is_hero(scene, object) && heroes++ == 0)
            scene->hero = object->row * scene->cols + object->col;
        object->kind += PZ_STOCK_KINDS;
    }
    scene->has_several_heroes = heroes > 1;
    return true;
}

/* A search asks this of every state, so only the hero is checked. */
int pz_scene_find_hero(pz_scene *scene, const void *state)
{
    size_t count = scene->lists_hero && ask_for_objects(scene, state) ? scene->object_count : 0;
    scene->object_count = 0;
    for (const pz_object *object = scene->objects; object < scene->objects + count; object++)
        if (is_hero(scene, object) && check_object(scene, object))
            return object->row * scene->cols + object->col;
    return draw_cells(scene, state);
}

static void hide_piece(pz_cell *cell, const pz_object_kind *kind, const pz_object *object)
{
    (void)kind, (void)object;
    cell->piece = PZ_PIECE_NONE;
}

/* So that text, which has only cells, shows the object. */
static void stamp(pz_cell *cell, const pz_object_kind *kind, const pz_object *object)
{
    static const char icon_glyphs[PZ_ICON_EVENT + 1] = {
        [PZ_ICON_STAIRS_UP] = '<', [PZ_ICON_STAIRS_DOWN] = '>', [PZ_ICON_POTION] = '+',
        [PZ_ICON_GEM] = '^',       [PZ_ICON_SHOP] = 'S',        [PZ_ICON_EVENT] = '?',
    };
    if (!kind->icon && !kind->glyph)
        return;
    cell->piece = kind->icon <= PZ_PIECE_BONUS ? kind->icon : PZ_PIECE_BONUS;
    cell->tint = kind->tint;
    cell->glyph = kind->glyph ? kind->glyph : cell->glyph ? cell->glyph : icon_glyphs[kind->icon];
    memcpy(cell->label, object->label, sizeof cell->label - 1);
}

static void for_cells_under(pz_scene *scene, size_t object_count,
                            void (*visit)(pz_cell *, const pz_object_kind *, const pz_object *))
{
    for (size_t i = 0; i < object_count; i++) {
        const pz_object *object = &scene->objects[i];
        const pz_object_kind *kind = &scene->kinds[object->kind];
        pz_cell *corner = &scene->cells[object->row * scene->cols + object->col];
        for (int row = 0; row < kind->rows; row++)
            for (int col = 0; col < kind->cols; col++)
                if (pz_kind_covers(kind, row, col))
                    visit(&corner[row * scene->cols + col], kind, object);
    }
}

static bool add_piece_as_object(pz_scene *scene, int index)
{
    const pz_cell *cell = &scene->cells[index];
    if (!pz_budget_reserve(query_of(scene).budget, &scene->objects, &scene->object_capacity,
                           scene->object_count + 1, sizeof *scene->objects))
        return pz_query_out_of_memory(query_of(scene));
    pz_object *object = &scene->objects[scene->object_count++];
    *object = (pz_object){ .kind = (uint32_t)(cell->piece * PZ_TINTS + cell->tint),
                           .row = index / scene->cols,
                           .col = index % scene->cols,
                           .facing = cell->facing };
    memcpy(object->label, cell->label, sizeof cell->label);
    return true;
}

static int compare_kinds(const void *a, const void *b)
{
    uint32_t first = ((const pz_object *)a)->kind, second = ((const pz_object *)b)->kind;
    return (first > second) - (first < second);
}

bool pz_scene_draw_state(pz_scene *scene, const void *state)
{
    scene->hero = draw_cells(scene, state);
    if (!list_objects(scene, state))
        return false;
    size_t listed = scene->object_count;
    qsort(scene->objects, listed, sizeof *scene->objects, compare_kinds);
    for_cells_under(scene, listed, hide_piece);
    for (int i = 0; i < (int)scene->area; i++) {
        if (memcmp(&scene->cells[i], &(const pz_cell){ 0 }, sizeof(pz_cell)) == 0)
            continue; /* as most cells of a large board are */
        pz_cell_bring_into_range(&scene->cells[i]);
        if (scene->cells[i].piece && !add_piece_as_object(scene, i))
            return false;
    }
    for_cells_under(scene, listed, stamp);
    return true;
}

static void call_describe(pz_host *host, void *context)
{
    const pz_scene *scene = context;
    scene->drawing->describe(scene->walker.space.level, scene->walker.state, host);
}

bool pz_scene_draw(pz_scene *scene)
{
    const pz_walker *walker = &scene->walker;
    pz_text_clear(&scene->position);
    pz_text_clear(&scene->description);
    bool is_json;
    if (!scene->drawing)
        return pz_position_write(query_of(scene), walker->state, &scene->position, &is_json);
    if (scene->scenery.figure_count)
        scene->graphics->figures(walker->space.level, walker->state, scene->figures,
                                 walker->legal.scratch);
    return pz_scene_draw_state(scene, walker->state) &&
           (!scene->drawing->describe ||
            pz_case_call(query_of(scene), call_describe, scene, &scene->description));
}

void pz_scene_write_floor_name(const pz_scene *scene, int floor, pz_text *out)
{
    const char *name = scene->scenery.floor_names ? scene->scenery.floor_names[floor] : NULL;
    if (!name || isdigit((unsigned char)*name))
        pz_text_add(out, "floor ");
    if (name)
        pz_text_add_one_line(out, name);
    else
        pz_text_printf(out, "%d", floor + 1);
}

void pz_scene_write_status(const pz_scene *scene, pz_text *out)
{
    if (scene->scenery.floor_count > 1) {
        pz_text_add(out, "; ");
        pz_scene_write_floor_name(scene, pz_scene_floor(scene), out);
    }
    for (size_t i = 0; i < scene->scenery.figure_count; i++) {
        pz_text_add(out, i ? ", " : "; ");
        pz_text_add_one_line(out, scene->scenery.figure_names[i]);
        pz_text_printf(out, " %" PRId64, scene->figures[i]);
    }
    if (scene->description.length)
        pz_text_printf(out, "; %s", pz_text_string(&scene->description));
}

bool pz_scene_trail_joins(const pz_scene *scene, int from, int to)
{
    int cols = scene->cols, floor_area = scene->rows * cols;
    int down = to / cols - from / cols, right = to % cols - from % cols;
    if (scene->has_several_heroes || from == PZ_NO_CELL || to == PZ_NO_CELL ||
        from / floor_area != to / floor_area || (down && right && abs(down) != abs(right)))
        return false;
    int step = ((down > 0) - (down < 0)) * cols + (right > 0) - (right < 0);
    for (int cell = from; cell != to; cell += step)
        if (cell != from && scene->cells[cell].ground == PZ_GROUND_WALL)
            return false;
    return true;
}
