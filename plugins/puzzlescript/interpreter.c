/* The rules played as they are written, a cell at a time. It is the measure for the compiled form.
 */
#include "machine.h"

typedef struct interpreter {
    const ps_game *game;
    const ps_grid *grid;
    ps_poller *poller;
    ps_turn turn;
    uint32_t banned; /* rigid groups */

    uint64_t *cells, *snapshot; /* a set of features for each cell */
    int *starts;                /* the first cell of each segment of a match */
    uint8_t *rigid_groups;      /* for each cell and layer */

    const ps_rule *rule;
    bool has_matched, has_changed;
} interpreter;

static size_t cell_words(const ps_machine *machine)
{
    return machine->board_words - 1;
}

static uint64_t *cell_at(const interpreter *self, int cell)
{
    return self->cells + (size_t)cell * self->game->words;
}

static bool has_ended(const interpreter *self)
{
    return self->turn.events & (PS_RANDOM | PS_STOPPED);
}

static bool passes(const ps_game *game, const ps_test *test, const uint64_t *features)
{
    for (int i = 0; i < test->clause_count; i++)
        if (!ps_intersects(test->clauses[i], features, game->words))
            return false;
    return !ps_intersects(test->forbidden, features, game->words);
}

/* ---- One rule ---- */

static bool matches(const interpreter *self, const uint64_t *cells, const ps_segment *segment,
                    int start)
{
    int step = ps_step(self->grid, self->rule->direction);
    for (int i = 0; i < segment->length; i++)
        if (!passes(self->game, &segment->cells[i].test,
                    cells + (size_t)(start + i * step) * self->game->words))
            return false;
    return true;
}

static void replace(interpreter *self, const ps_cell *pattern, int cell)
{
    uint64_t *features = cell_at(self, cell);
    for (size_t i = 0; i < self->game->words; i++) {
        uint64_t before = features[i];
        features[i] = (before & ~pattern->clear[i]) | pattern->set[i];
        self->has_changed |= features[i] != before;
    }
    uint8_t *groups = &self->rigid_groups[cell * self->grid->layers];
    self->has_changed |= ps_mark_rigid(self->rule, pattern, groups);
}

static void apply_match(interpreter *self)
{
    const ps_rule *rule = self->rule;
    self->has_matched = true;
    for (int i = 0; i < rule->segment_count; i++)
        if (!matches(self, self->cells, &rule->segments[i], self->starts[i]))
            return;
    for (int i = 0; i < rule->segment_count; i++)
        for (int j = 0; j < rule->segments[i].length; j++)
            replace(self, &rule->segments[i].cells[j],
                    self->starts[i] + j * ps_step(self->grid, rule->direction));
}

static void search_pattern(interpreter *self, int last);

/* Tries a segment at a cell of the snapshot, and then all that can follow it in the pattern. */
static void search_segment(interpreter *self, int first, int index, int start)
{
    const ps_rule *rule = self->rule;
    const ps_segment *segment = &rule->segments[index];
    int room = ps_room(self->grid, start, rule->direction);
    if (!ps_may_go_on(self->poller, 1))
        self->turn.events |= PS_STOPPED;
    if (has_ended(self) || room < segment->length - 1 ||
        !matches(self, self->snapshot, segment, start))
        return;

    self->starts[index] = start;
    if (index + 1 < rule->segment_count && segment[1].after_ellipsis)
        for (int steps = segment->length; steps <= room; steps++)
            search_segment(self, first, index + 1,
                           start + steps * ps_step(self->grid, rule->direction));
    else if (first > 0)
        search_pattern(self, first - 1);
    else
        apply_match(self);
}

/* The pattern that ends with segment `last`, and within each of its matches the patterns before. */
static void search_pattern(interpreter *self, int last)
{
    const ps_grid *grid = self->grid;
    int first = last;
    while (self->rule->segments[first].after_ellipsis)
        first--;
    for (int i = 0; i < grid->cells; i++) {
        int by_rows = i % grid->cols * grid->rows + i / grid->cols;
        search_segment(self, first, first, self->rule->direction <= PZ_DOWN ? i : by_rows);
    }
}

static bool apply_rule(interpreter *self, const ps_rule *rule)
{
    self->rule = rule;
    self->has_matched = self->has_changed = false;
    ps_assign(self->snapshot, self->cells, (size_t)self->grid->cells * self->game->words);
    search_pattern(self, rule->segment_count - 1);
    if (self->has_matched) {
        self->turn.events |= rule->commands;
        self->turn.random_line = rule->line;
    }
    return self->has_changed;
}

/* ---- Groups and loops ---- */

static bool apply_group(interpreter *self, const ps_rule *begin, const ps_rule *end)
{
    if (begin->rigid_group && self->banned & ps_rigid_ban(self->game, begin->rigid_group))
        return false;
    int passes_that_changed = 0;
    while (passes_that_changed < PS_MAX_PASSES) {
        bool changed = false;
        for (const ps_rule *rule = begin; rule < end && !has_ended(self); rule++)
            changed |= apply_rule(self, rule);
        if (!changed)
            break;
        passes_that_changed++;
    }
    return passes_that_changed > 0;
}

static void apply_phase(interpreter *self, const ps_phase *phase)
{
    const ps_rule *rules = phase->rules;
    bool changed = false;
    for (int at = 0, repeats = 0; at < phase->count && repeats <= PS_MAX_REPEATS;) {
        int end = ps_group_end(phase, at), loop = rules[at].loop;
        changed |= apply_group(self, &rules[at], &rules[end]);
        at = end;
        if (loop && changed && (end == phase->count || rules[end].loop != loop)) {
            while (at > 0 && rules[at - 1].loop == loop)
                at--;
            changed = false;
            repeats++;
        }
    }
}

/* ---- Movement ---- */

static int feature_in(const interpreter *self, int cell, const uint64_t *set)
{
    return ps_next_in_both(cell_at(self, cell), set, self->game->words, 0);
}

static void press_key(interpreter *self, int key)
{
    const ps_game *game = self->game;
    for (int cell = 0; cell < self->grid->cells && key != PS_NO_KEY; cell++)
        if (passes(game, &game->player, cell_at(self, cell)))
            PS_FOR_EACH_IN_BOTH (object, cell_at(self, cell), game->player_objects, game->words)
                pz_bit_set(cell_at(self, cell),
                           ps_movement_feature(game, game->objects[object].layer, key));
}

static bool try_to_move(interpreter *self, int cell, int layer)
{
    const ps_layer *features = &self->game->layers[layer];
    int movement = feature_in(self, cell, features->movements);
    if (movement < 0)
        return false;
    int direction = movement - ps_movement_feature(self->game, layer, 0);
    if (direction != PS_ACTION) {
        int target = cell + ps_step(self->grid, (pz_direction)direction);
        if (ps_room(self->grid, cell, (pz_direction)direction) == 0 ||
            feature_in(self, target, features->objects) >= 0)
            return false;
        int object = feature_in(self, cell, features->objects);
        if (object >= 0) {
            pz_bit_clear(cell_at(self, cell), object);
            pz_bit_set(cell_at(self, target), object);
        }
    }
    pz_bit_clear(cell_at(self, cell), movement);
    return true;
}

/* Bans the rigid group of the first blocked layer that has one, and clears the cell's movements. */
static void stop_moving(interpreter *self, int cell)
{
    bool is_judged = false;
    for (int layer = 0; layer < self->grid->layers; layer++) {
        const uint64_t *movements = self->game->layers[layer].movements;
        uint8_t *group = &self->rigid_groups[cell * self->grid->layers + layer];
        if (!is_judged && *group && feature_in(self, cell, movements) >= 0) {
            self->banned |= ps_rigid_ban(self->game, *group);
            is_judged = true;
        }
        ps_subtract(cell_at(self, cell), movements, self->game->words);
        *group = 0;
    }
}

static void move_objects(interpreter *self)
{
    for (bool moved = true; moved && !has_ended(self);) {
        moved = false;
        for (int cell = 0; cell < self->grid->cells; cell++)
            for (int layer = 0; layer < self->grid->layers; layer++)
                moved |= try_to_move(self, cell, layer);
        if (!ps_may_go_on(self->poller, (size_t)self->grid->cells))
            self->turn.events |= PS_STOPPED;
    }
    for (int cell = 0; cell < self->grid->cells; cell++)
        stop_moving(self, cell);
}

/* ---- A turn ---- */

static bool is_stuck(const interpreter *self, const uint64_t *before)
{
    const ps_game *game = self->game;
    bool had_player = false;
    for (int cell = 0; cell < self->grid->cells; cell++)
        if (passes(game, &game->player, before + (size_t)cell * game->words)) {
            had_player = true;
            if (feature_in(self, cell, game->player_objects) < 0)
                return false;
        }
    return had_player;
}

static bool conditions_hold(const ps_machine *machine, const uint64_t *board, void *scratch)
{
    (void)scratch;
    const ps_game *game = machine->game;
    for (int i = 0; i < game->condition_count; i++) {
        const ps_condition *condition = &game->conditions[i];
        int on = 0, off = 0;
        for (int cell = 0; cell < machine->start.cells; cell++) {
            const uint64_t *features = board + 1 + (size_t)cell * game->words;
            if (passes(game, &condition->subject, features))
                ++*(passes(game, &condition->place, features) ? &on : &off);
        }
        if (condition->quantifier == PS_ALL ? off > 0
                                            : (condition->quantifier == PS_SOME) != (on > 0))
            return false;
    }
    return game->condition_count > 0;
}

static ps_turn play_turn(const ps_machine *machine, uint64_t *board, int key, ps_poller *poller,
                         void *scratch)
{
    const ps_game *game = machine->game;
    size_t words = cell_words(machine);
    uint64_t *before = scratch, *snapshot = before + words;
    int *starts = (int *)(snapshot + words);
    interpreter self = { game,
                         &machine->start,
                         poller,
                         .cells = board + 1,
                         .snapshot = snapshot,
                         .starts = starts,
                         .rigid_groups = (uint8_t *)(starts + PS_MAX_SEGMENTS) };
    ps_assign(before, self.cells, words);

    uint32_t banned;
    do {
        banned = self.banned;
        self.turn.events = 0;
        ps_assign(self.cells, before, words);
        press_key(&self, key);
        apply_phase(&self, &game->phases[PS_EARLY]);
        move_objects(&self);
    } while (self.banned != banned && !has_ended(&self));
    apply_phase(&self, &game->phases[PS_LATE]);

    if (game->requires_movement && key != PS_NO_KEY && is_stuck(&self, before))
        self.turn.events |= PS_CANCEL;
    if (conditions_hold(machine, board, scratch))
        self.turn.events |= PS_CONDITIONS_HOLD;
    return self.turn;
}

static int object_at(const ps_machine *machine, const uint64_t *board, int cell, int layer)
{
    const ps_game *game = machine->game;
    return ps_next_in_both(board + 1 + (size_t)cell * game->words, game->layers[layer].objects,
                           game->words, 0);
}

static void put_object(const ps_machine *machine, uint64_t *board, int cell, int object)
{
    pz_bit_set(board + 1 + (size_t)cell * machine->game->words, object);
}

const ps_machine *ps_new_interpreter(const ps_game *game, const ps_grid *start, ps_arena *arena)
{
    ps_machine *machine = PS_NEW(arena, ps_machine, 1);
    *machine = (ps_machine){
        game,
        *start,
        .board_words = 1 + (size_t)start->cells * game->words,
        .play_turn = play_turn,
        .conditions_hold = conditions_hold,
        .object_at = object_at,
        .put_object = put_object,
    };
    machine->scratch_size = 2 * cell_words(machine) * sizeof(uint64_t) +
                            PS_MAX_SEGMENTS * sizeof(int) + ps_grid_size(start);
    PS_FOR_EACH_RULE (rule, game)
        machine->commands |= rule->commands;
    return machine;
}
