#include "reach.h"

/* From this round on, a feature that still spreads is taken to reach every cell at once. */
enum { EXACT_ROUNDS = 48 };

typedef struct fixpoint {
    ps_reach *reach;
    ps_arena *arena;
    bool widens;
    uint64_t *changed;                /* the features that changed in this round */
    uint64_t *recent;                 /* and in this round or the last */
    uint64_t *starts;                 /* of the segments of the rule at hand */
    uint64_t *cells, *part, *shifted; /* to work in */
} fixpoint;

static void unite_planes(const ps_reach *reach, const uint64_t *planes, const uint64_t *features,
                         uint64_t *cells)
{
    ps_clear(cells, reach->words);
    PS_FOR_EACH_IN_BOTH (feature, features, reach->live, reach->game->words)
        ps_unite(cells, planes + (size_t)feature * reach->words, reach->words);
}

void ps_possibly_any(const ps_reach *reach, const uint64_t *features, uint64_t *cells)
{
    unite_planes(reach, reach->possible, features, cells);
}

void ps_certainly_any(const ps_reach *reach, const uint64_t *features, uint64_t *cells)
{
    unite_planes(reach, reach->certain, features, cells);
}

void ps_possibly_passing(const ps_reach *reach, const ps_test *test, uint64_t *cells,
                         uint64_t *spare)
{
    ps_certainly_any(reach, test->forbidden, spare);
    ps_assign(cells, reach->everywhere, reach->words);
    ps_subtract(cells, spare, reach->words);
    for (int i = 0; i < test->clause_count; i++) {
        ps_possibly_any(reach, test->clauses[i], spare);
        ps_intersect(cells, spare, reach->words);
    }
}

void ps_open_cells(const ps_reach *reach, int layer, pz_direction direction, uint64_t *cells)
{
    ps_shift(cells, ps_fixed(reach, layer), -ps_step(reach->grid, direction), reach->words);
    for (size_t i = 0; i < reach->words; i++)
        cells[i] = reach->inside[direction][i] & ~cells[i];
}

static uint64_t **starts_of(const ps_reach *reach, const ps_rule *rule)
{
    int phase = rule->is_late ? PS_LATE : PS_EARLY;
    return &reach->starts[phase][rule - reach->game->phases[phase].rules];
}

const uint64_t *ps_starts(const ps_reach *reach, const ps_rule *rule, int segment)
{
    const uint64_t *starts = *starts_of(reach, rule);
    return starts ? starts + (size_t)segment * reach->words : NULL;
}

void ps_cells_under(const ps_reach *reach, const ps_rule *rule, int segment, int index,
                    uint64_t *cells)
{
    ps_shift(cells, ps_starts(reach, rule, segment), index * ps_step(reach->grid, rule->direction),
             reach->words);
}

/* ---- Growing ---- */

static void note_change(fixpoint *self, int feature)
{
    pz_bit_set(self->changed, feature);
    pz_bit_set(self->recent, feature);
}

static bool allow(fixpoint *self, int feature, const uint64_t *cells)
{
    ps_reach *reach = self->reach;
    uint64_t *possible = ps_possible(reach, feature);
    if (ps_is_subset(cells, possible, reach->words))
        return false;
    const uint64_t *fixed = ps_fixed(reach, ps_layer_of(reach->game, feature));
    for (size_t i = 0; i < reach->words; i++)
        possible[i] |= cells[i] | (self->widens ? reach->everywhere[i] & ~fixed[i] : 0);
    pz_bit_set(reach->live, feature);
    note_change(self, feature);
    return true;
}

static void doubt(fixpoint *self, int feature, const uint64_t *cells)
{
    ps_reach *reach = self->reach;
    uint64_t *certain = ps_certain(reach, feature);
    if (!ps_intersects(certain, cells, reach->words))
        return;
    uint64_t *fixed = ps_fixed(reach, ps_layer_of(reach->game, feature));
    for (size_t i = 0; i < reach->words; i++) {
        uint64_t lost = self->widens ? certain[i] : certain[i] & cells[i];
        certain[i] &= ~lost;
        fixed[i] &= ~lost;
    }
    note_change(self, feature);
}

static bool find_starts(fixpoint *self, const ps_segment *segment, pz_direction direction,
                        uint64_t *starts)
{
    const ps_reach *reach = self->reach;
    ps_assign(starts, reach->everywhere, reach->words);
    for (int i = 0; i < segment->length; i++) {
        ps_possibly_passing(reach, &segment->cells[i].test, self->cells, self->part);
        if (i + 1 < segment->length)
            ps_intersect(self->cells, reach->inside[direction], reach->words);
        ps_shift(self->shifted, self->cells, -i * ps_step(reach->grid, direction), reach->words);
        ps_intersect(starts, self->shifted, reach->words);
    }
    return !ps_is_empty(starts, reach->words);
}

static void apply_rule(fixpoint *self, const ps_rule *rule)
{
    ps_reach *reach = self->reach;
    if (!ps_may_match(reach->game, rule, reach->live))
        return;
    for (int i = 0; i < rule->segment_count; i++)
        if (!find_starts(self, &rule->segments[i], rule->direction,
                         self->starts + (size_t)i * reach->words))
            return;

    uint64_t **starts = starts_of(reach, rule);
    if (!*starts)
        *starts = ps_new_cells(reach, rule->segment_count, self->arena);
    ps_assign(*starts, self->starts, (size_t)rule->segment_count * reach->words);
    reach->commands |= rule->commands;

    for (int i = 0; i < rule->segment_count; i++)
        for (int j = 0; j < rule->segments[i].length; j++) {
            const ps_cell *cell = &rule->segments[i].cells[j];
            ps_cells_under(reach, rule, i, j, self->cells);
            PS_FOR_EACH_IN_BOTH (feature, cell->removes, reach->live, reach->game->words)
                doubt(self, feature, self->cells);
            PS_FOR_EACH (feature, cell->adds, reach->game->words)
                allow(self, feature, self->cells);
        }
    pz_poll(self->arena->host);
}

static void press_keys(fixpoint *self)
{
    const ps_reach *reach = self->reach;
    const ps_game *game = reach->game;
    ps_possibly_passing(reach, &game->player, self->cells, self->part);
    PS_FOR_EACH_IN_BOTH (object, game->player_objects, reach->live, game->words) {
        ps_assign(self->part, self->cells, reach->words);
        ps_intersect(self->part, ps_possible(reach, object), reach->words);
        for (int key = 0; key < PZ_DIRECTIONS + game->has_action; key++)
            allow(self, ps_movement_feature(game, game->objects[object].layer, key), self->part);
    }
}

static bool move_objects(fixpoint *self, int layer, pz_direction direction)
{
    const ps_reach *reach = self->reach;
    int movement = ps_movement_feature(reach->game, layer, direction);
    if (!pz_bit_test(reach->live, movement))
        return false;
    ps_open_cells(reach, layer, direction, self->cells);
    ps_intersect(self->cells, ps_possible(reach, movement), reach->words);

    bool has_spread = false;
    PS_FOR_EACH_IN_BOTH (object, reach->game->layers[layer].objects, reach->live,
                         reach->game->words) {
        ps_assign(self->part, self->cells, reach->words);
        ps_intersect(self->part, ps_possible(reach, object), reach->words);
        doubt(self, object, self->part);
        ps_shift(self->shifted, self->part, ps_step(reach->grid, direction), reach->words);
        has_spread |= allow(self, object, self->shifted);
    }
    return has_spread;
}

/* Walking is cheap beside the rules, so it goes as far as it can before they run again. */
static void walk(fixpoint *self)
{
    for (bool has_spread = true; has_spread; pz_poll(self->arena->host)) {
        has_spread = false;
        press_keys(self);
        for (int layer = 0; layer < self->reach->game->layer_count; layer++)
            for (pz_direction direction = PZ_UP; direction < PZ_DIRECTIONS; direction++)
                has_spread |= move_objects(self, layer, direction);
    }
}

static ps_reach *begin(const ps_game *game, const ps_grid *grid, ps_arena *arena)
{
    size_t blocks = (pz_words_for((size_t)grid->cells) + PS_BLOCK_WORDS - 1) / PS_BLOCK_WORDS;
    ps_reach *reach = PS_NEW(arena, ps_reach, 1);
    *reach = (ps_reach){ game, grid, blocks * PS_BLOCK_WORDS, ps_new_features(game, arena) };
    reach->possible = ps_new_cells(reach, ps_feature_count(game), arena);
    reach->certain = ps_new_cells(reach, ps_feature_count(game), arena);
    reach->fixed = ps_new_cells(reach, game->layer_count, arena);
    reach->first_counts = PS_NEW(arena, int, game->object_count);
    reach->everywhere = ps_new_cells(reach, 1, arena);
    for (int i = 0; i < PZ_DIRECTIONS; i++)
        reach->inside[i] = ps_new_cells(reach, 1, arena);
    for (int i = 0; i < PS_PHASES; i++)
        reach->starts[i] = PS_NEW(arena, uint64_t *, game->phases[i].count);

    for (int cell = 0; cell < grid->cells; cell++) {
        pz_bit_set(reach->everywhere, cell);
        for (pz_direction direction = PZ_UP; direction < PZ_DIRECTIONS; direction++)
            if (ps_room(grid, cell, direction) > 0)
                pz_bit_set(reach->inside[direction], cell);
        for (int layer = 0; layer < grid->layers; layer++) {
            int object = *ps_grid_at(grid, cell, layer);
            if (object == PS_NOTHING)
                continue;
            reach->first_counts[object]++;
            pz_bit_set(reach->live, object);
            pz_bit_set(ps_possible(reach, object), cell);
            pz_bit_set(ps_certain(reach, object), cell);
            pz_bit_set(ps_fixed(reach, layer), cell);
        }
    }
    return reach;
}

const ps_reach *ps_find_reach(const ps_game *game, const ps_grid *grid, ps_arena *arena)
{
    ps_reach *reach = begin(game, grid, arena);
    fixpoint self = { reach,
                      arena,
                      .changed = ps_new_features(game, arena),
                      .recent = ps_new_features(game, arena),
                      .starts = ps_new_cells(reach, game->most_segments, arena),
                      .cells = ps_new_cells(reach, 1, arena),
                      .part = ps_new_cells(reach, 1, arena),
                      .shifted = ps_new_cells(reach, 1, arena) };
    for (int round = 0; round == 0 || !ps_is_empty(self.changed, game->words); round++) {
        ps_assign(self.recent, self.changed, game->words);
        ps_clear(self.changed, game->words);
        self.widens = round >= EXACT_ROUNDS;
        walk(&self);
        PS_FOR_EACH_RULE (rule, game)
            if (round == 0 || ps_intersects(rule->tested, self.recent, game->words))
                apply_rule(&self, rule);
    }
    return reach;
}
