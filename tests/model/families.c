/* Random models. Each family has the structure that some derivations look for, and flaws that must
 * put them off: free and one-way moves, several and partial goals, and starts that break the rules'
 * invariants. */
#include "model/sketch.h"

#include <check.h>

typedef struct inventor {
    sketch *model;
    pz_random random;
    sketch_rule *rule; /* the last */
    enum { UNIT_COSTS, SMALL_COSTS, FREE_MOVES, HUGE_COSTS } costs;
    sketch_state solved; /* a state from which starts are scrambled */
    bool has_solved;
    int columns; /* if more than 1, the last variable is a walker's column, and the first its row */
    int permuted; /* so many of the first variables hold a permutation */
    int settled;  /* so many of the first variables start at 0 */
} inventor;

static int below(inventor *self, int bound)
{
    return (int)pz_random_below(&self->random, (uint64_t)bound);
}

static bool one_in(inventor *self, int count)
{
    return below(self, count) == 0;
}

static void shuffled(inventor *self, int *numbers, int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    pz_random_shuffle(&self->random, numbers, (size_t)count, sizeof *numbers);
}

static int add_variables(inventor *self, int count, int size)
{
    for (int i = 0; i < count; i++)
        self->model->sizes[self->model->variable_count++] = size;
    return self->model->variable_count - count;
}

static void begin_rule(inventor *self, bool is_goal)
{
    static const int least[] = { 1, 1, 0, 1 }, most[] = { 1, 4, 2, 1000000 };
    if (self->model->rule_count == SKETCH_RULES)
        ck_abort_msg("a random model has too many rules");
    self->rule = &self->model->rules[self->model->rule_count++];
    self->rule->is_goal = is_goal;
    self->rule->cost =
        (uint32_t)pz_random_between(&self->random, least[self->costs], most[self->costs]);
    self->rule->clause_count = 0;
}

static sketch_clause *say(inventor *self, pz_statement_kind kind, int variable, int operand)
{
    sketch_clause *clause = &self->rule->clauses[self->rule->clause_count++];
    *clause = (sketch_clause){ kind, variable, operand };
    return clause;
}

static void change(inventor *self, int variable, int from, int to)
{
    say(self, PZ_IF_EQUAL, variable, from);
    say(self, PZ_THEN_SET, variable, to);
}

/* Says only which variables are alike, as for a cube that may be held any way up. */
static void aim_at_likeness(inventor *self, const sketch_state *goal)
{
    const int *sizes = self->model->sizes;
    for (int variable = 0; variable < self->model->variable_count; variable++) {
        int first = 0;
        while (sizes[first] != sizes[variable] || goal->values[first] != goal->values[variable])
            first++;
        if (first < variable)
            say(self, PZ_IF_SAME, variable, first);
        else if (one_in(self, 3))
            say(self, PZ_IF_EQUAL, variable, goal->values[variable]);
    }
}

/* The solved state is a goal, or part of it is; sometimes it is with two values swapped, too. */
static void aim_at_solved(inventor *self)
{
    const sketch *model = self->model;
    sketch_state goal = self->solved;
    self->has_solved = true;
    do {
        bool partial = one_in(self, 4), by_likeness = self->permuted && one_in(self, 8);
        begin_rule(self, true);
        if (by_likeness)
            aim_at_likeness(self, &goal);
        for (int variable = 0; !by_likeness && variable < model->variable_count; variable++)
            if (!partial || !one_in(self, 3))
                say(self, PZ_IF_EQUAL, variable, goal.values[variable]);
        int a = below(self, model->variable_count), b = below(self, model->variable_count);
        if (model->sizes[a] == model->sizes[b]) {
            pz_value held = goal.values[a];
            goal.values[a] = goal.values[b];
            goal.values[b] = held;
        }
    } while (one_in(self, 5));
}

static void say_anything(inventor *self, int variable, bool is_effect, bool only_constants)
{
    const int *sizes = self->model->sizes;
    int other = below(self, self->model->variable_count),
        kind = below(self, only_constants ? 3 : 6);
    if (kind == 5 && is_effect) {
        sketch_clause *clause =
            say(self, PZ_THEN_MAP, variable, one_in(self, 2) ? variable : other);
        for (int value = 0, shift = below(self, 3); value < SKETCH_VALUES; value++)
            clause->table[value] =
                (pz_value)((shift ? value + shift : below(self, 9)) % sizes[variable]);
    } else if (kind >= 4 && sizes[other] == sizes[variable]) {
        say(self, is_effect ? PZ_THEN_COPY : PZ_IF_SAME, variable, other);
    } else {
        say(self,
            is_effect   ? PZ_THEN_SET
            : kind == 3 ? PZ_IF_NOT
                        : PZ_IF_EQUAL,
            variable, below(self, sizes[variable]));
    }
}

static void add_any_rules(inventor *self, int operators)
{
    bool only_constants = one_in(self, 3);
    for (int goals = 1 + one_in(self, 3); operators + goals > 0; operators--) {
        begin_rule(self, operators <= 0);
        for (int variable = 0; variable < self->model->variable_count; variable++) {
            if (operators > 0 ? one_in(self, 3) : !one_in(self, 4))
                say_anything(self, variable, false, only_constants);
            if (operators > 0 && one_in(self, 3))
                say_anything(self, variable, true, only_constants);
        }
    }
}

static void invent_anything(inventor *self)
{
    for (int count = 2 + below(self, 4), size = 2 + below(self, 3); count > 0; count--)
        add_variables(self, 1, one_in(self, 3) ? 1 + below(self, 5) : size);
    add_any_rules(self, 4 + below(self, 16));
}

/* Each rule comes in every rotation of the variables, but one copy may be spoilt. */
static void invent_rotations(inventor *self)
{
    sketch *model = self->model;
    int count = 3 + below(self, 4), step = count % 2 || one_in(self, 2) ? 1 : 2;
    add_variables(self, count, count > 4 ? 2 + one_in(self, 4) : 3);
    add_any_rules(self, 2 + below(self, 4));
    for (int i = 0, rules = model->rule_count; i < rules * (count / step - 1); i++) {
        begin_rule(self, false);
        *self->rule = model->rules[i];
        for (sketch_clause *clause = self->rule->clauses;
             clause < self->rule->clauses + self->rule->clause_count; clause++) {
            clause->variable = (clause->variable + step) % count;
            if (clause->kind == PZ_IF_SAME || clause->kind > PZ_THEN_SET)
                clause->operand = (clause->operand + step) % count;
        }
    }
    model->rules[below(self, model->rule_count)].cost += one_in(self, 5);
}

enum { COPIES, BY_CELL, BY_TILE, NAMED_BLANK, ENCODINGS };

static void add_slide(inventor *self, int gap, int cell, int encoding)
{
    int tiles = encoding == COPIES || encoding == NAMED_BLANK ? 1 : self->permuted - 1;
    for (int tile = 1; tile <= tiles; tile++) {
        begin_rule(self, false);
        if (encoding == COPIES) {
            say(self, PZ_IF_EQUAL, gap, 0);
            say(self, PZ_THEN_COPY, gap, cell);
            say(self, PZ_THEN_SET, cell, 0);
        } else if (encoding == NAMED_BLANK) {
            change(self, self->permuted, gap, cell);
            say(self, PZ_THEN_COPY, gap, cell);
            say(self, PZ_THEN_COPY, cell, gap);
        } else if (encoding == BY_CELL) {
            change(self, gap, 0, tile);
            change(self, cell, tile, 0);
        } else {
            change(self, 0, gap, cell);
            change(self, tile, cell, gap);
        }
    }
}

static void invent_sliding(inventor *self)
{
    int cells = 4 + below(self, 3), encoding = below(self, ENCODINGS);
    bool one_way = one_in(self, 4), twins = encoding < 2 && one_in(self, 4);
    int spare_values = encoding == 0 ? below(self, 4) : 0;
    add_variables(self, self->permuted = cells, cells + spare_values);
    add_variables(self, encoding == NAMED_BLANK, cells);
    for (int a = 0; a < cells; a++) {
        self->solved.values[a] = (pz_value)(twins ? (a + 1) / 2 : a);
        for (int b = 0; b < a; b++) {
            if (a != b + 1 && a - b != cells - 1 && !one_in(self, 4))
                continue;
            add_slide(self, a, b, encoding);
            if (!one_way || !one_in(self, 3))
                add_slide(self, b, a, encoding);
        }
    }
    aim_at_solved(self);
}

/* Reverses stretches of a row or a ring, and perhaps turns the ring or toggles a flag. */
static void invent_reversals(inventor *self)
{
    int count = 4 + below(self, 3), length = 2 + below(self, count - 2);
    bool prefixes = one_in(self, 2), twins = one_in(self, 5), toggles = one_in(self, 6);
    add_variables(self, self->permuted = count, count);
    add_variables(self, toggles, 2);
    for (int i = 0; i < count; i++) {
        self->solved.values[i] = (pz_value)(twins ? i / 2 : i);
        int first = prefixes ? 0 : i, last = prefixes ? i : i + length - 1;
        if (one_in(self, 8))
            continue;
        begin_rule(self, false);
        for (int place = first; place <= last; place++)
            say(self, PZ_THEN_COPY, place % count, (first + last - place) % count);
        if (toggles)
            say(self, PZ_THEN_MAP, count, count)->table[0] = 1;
    }
    if (one_in(self, 4)) {
        begin_rule(self, false);
        for (int place = 0; place < count; place++)
            say(self, PZ_THEN_COPY, place, (place + 1) % count);
    }
    aim_at_solved(self);
}

/* Reverses any stretch of a row, or swaps two neighbouring stretches. Pieces may be alike. */
static void invent_rearrangements(inventor *self)
{
    int count = 5 + below(self, 2), alike = one_in(self, 3) ? 2 + below(self, 2) : 1;
    int kind = below(self, 3), latest_first = kind == 2 || one_in(self, 4) ? 0 : count;
    add_variables(self, self->permuted = count, count);
    for (int first = 0; first < count; first++) {
        self->solved.values[first] = (pz_value)(first / alike);
        for (int last = first + 1; last < count && first <= latest_first; last++)
            for (int cut = first + 1; cut <= (kind == 0 ? first + 1 : last); cut++) {
                begin_rule(self, false);
                for (int place = first; place <= last; place++)
                    say(self, PZ_THEN_COPY, place,
                        kind == 0 ? first + last - place
                                  : first + (place + cut - 2 * first) % (last - first + 1));
            }
    }
    aim_at_solved(self);
}

/* Solitaire on a ring. */
static void invent_jumps(inventor *self)
{
    int holes = 6 + below(self, 7), far = 2 + below(self, 2);
    self->costs = one_in(self, 5) ? self->costs : UNIT_COSTS;
    add_variables(self, holes, 2);
    bool flawless = one_in(self, 2);
    for (int i = 0; i < 4 * holes; i++) {
        int from = i / 4, step = (int[]){ 1, holes - 1, far, holes - far }[i % 4];
        if (2 * step % holes == 0 || (!flawless && one_in(self, 6)))
            continue;
        begin_rule(self, false);
        change(self, from, 1, 0);
        change(self, (from + step) % holes, 1, 0);
        if (flawless || !one_in(self, 30))
            say(self, PZ_IF_EQUAL, (from + 2 * step) % holes, 0);
        say(self, PZ_THEN_SET, (from + 2 * step) % holes, 1);
    }
    self->solved.values[0] = 1;
    aim_at_solved(self);
}

/* Two boxes on a small torus with gaps in its floor. The goal leaves the other cells open. */
static void invent_pushes(inventor *self)
{
    int cells = 7 + below(self, 3), boxes[SKETCH_VALUES];
    add_variables(self, 1, cells);
    add_variables(self, cells, 2);
    for (int i = 0; i < 4 * cells; i++) {
        int from = i / 4, step = (int[]){ 1, cells - 1, 3, cells - 3 }[i % 4];
        int to = (from + step) % cells, beyond = (to + step) % cells;
        begin_rule(self, false);
        change(self, 0, from, to);
        say(self, PZ_IF_EQUAL, 1 + to, 0);
        if (one_in(self, 2))
            continue;
        begin_rule(self, false);
        change(self, 0, from, to);
        change(self, 1 + to, 1, 0);
        change(self, 1 + beyond, 0, !one_in(self, 40));
    }
    shuffled(self, boxes, cells);
    do {
        begin_rule(self, true);
        for (int box = one_in(self, 8); box < 2; box++)
            say(self, PZ_IF_EQUAL, 1 + boxes[box], 1);
        boxes[0] = boxes[2];
    } while (one_in(self, 8));
    self->solved.values[1 + boxes[1]] = self->solved.values[1 + boxes[2]] = 1;
    self->has_solved = true;
}

static void add_step(inventor *self, int from, int to, int thing, bool tests)
{
    begin_rule(self, false);
    change(self, 0, from / self->columns, to / self->columns);
    if (self->columns > 1)
        change(self, self->model->variable_count - 1, from % self->columns, to % self->columns);
    if (thing < 0)
        say(self, PZ_IF_EQUAL, -thing, 1);
    if (thing > 0 && tests)
        say(self, PZ_IF_EQUAL, thing, 0);
    if (thing > 0)
        say(self, PZ_THEN_SET, thing, !one_in(self, 25));
}

/* A maze with keys and doors, one of which may have to be unlocked from beside it. */
static void invent_errands(inventor *self)
{
    int places = 9 + below(self, 10), keys = 3 + below(self, 2), things[SKETCH_VALUES] = { 0 };
    self->columns = one_in(self, 3) ? 3 : 1;
    add_variables(self, 1, (places - 1) / self->columns + 1);
    add_variables(self, keys, 2);
    int lock = one_in(self, 2) ? add_variables(self, 1, 2) : 0;
    add_variables(self, self->columns > 1, self->columns);
    for (int key = 1; key <= keys; key++) {
        things[below(self, places)] = one_in(self, 2) ? -key : 0;
        self->solved.values[key] = 1;
    }
    int sites[SKETCH_VALUES];
    shuffled(self, sites, places);
    for (int key = 1; key <= keys + one_in(self, 8); key++)
        things[sites[key]] = (key - 1) % keys + 1;
    bool picks_up = one_in(self, 3);
    int locked = lock ? sites[0] : -1, opener = 1 + below(self, keys);
    if (lock)
        things[locked] = -lock;
    for (int i = 1, loops = below(self, 5); i < places + loops; i++) {
        int a = i < places ? i : below(self, places), b = below(self, i < places ? i : places);
        if (a == locked || b == locked) {
            add_step(self, a + b - locked, a + b - locked, lock, true);
            say(self, PZ_IF_EQUAL, opener, 1);
        }
        add_step(self, a, b, picks_up && things[b] > 0 ? 0 : things[b], false);
        if (!one_in(self, 15))
            add_step(self, b, a, picks_up && things[a] > 0 ? 0 : things[a], false);
    }
    for (int place = 0; picks_up && place < places; place++)
        if (things[place] > 0)
            add_step(self, place, place, things[place], true);
    do {
        begin_rule(self, true);
        for (int key = 1 + one_in(self, 8); key <= keys; key++)
            say(self, PZ_IF_EQUAL, key, 1);
        if (one_in(self, 3))
            say(self, PZ_IF_EQUAL, 0, below(self, self->model->sizes[0]));
        if (self->columns > 1 && one_in(self, 3))
            say(self, PZ_IF_EQUAL, self->model->variable_count - 1, below(self, self->columns));
    } while (one_in(self, 5));
}

enum { BARE, PLAYER, DOT, BOX, CELL_VALUES };

static void add_move_between_cells(inventor *self, int from, int to, int found)
{
    begin_rule(self, false);
    self->rule->cost = self->costs == FREE_MOVES ? self->rule->cost : (uint32_t)(from + to) % 3 + 1;
    self->rule->cost = self->costs == UNIT_COSTS ? 1 : self->rule->cost + one_in(self, 40);
    change(self, from, PLAYER, one_in(self, 60) ? DOT : BARE);
    if (found >= 0)
        say(self, PZ_IF_EQUAL, to, found);
    say(self, PZ_THEN_SET, to, PLAYER);
}

/* A player who is a value of the cells eats the dots of a maze with loops, and may push a box. */
static void invent_cells(inventor *self)
{
    int cells = 8 + below(self, 4), order[SKETCH_VALUES];
    bool pushes = one_in(self, 4), tests = pushes || one_in(self, 2);
    add_variables(self, self->permuted = cells, pushes ? CELL_VALUES : BOX);
    for (int i = 0; i < 2 * (cells + 2); i++) {
        int a = i < 2 * cells ? i / 2 : below(self, cells), step = i % 2 ? cells - 1 : 1;
        int b = (a + (i < 2 * cells ? step : 2 + below(self, cells - 3))) % cells;
        add_move_between_cells(self, a, b, tests ? DOT : -1);
        if (tests && !one_in(self, 40))
            add_move_between_cells(self, a, b, BARE);
        if (pushes && i < 2 * cells) {
            add_move_between_cells(self, a, b, BOX);
            change(self, (b + step) % cells, BARE, BOX);
        }
    }
    shuffled(self, order, cells);
    for (int i = 0; i < 5; i++)
        self->solved.values[order[i]] = i == 0 ? PLAYER : i == 1 && pushes ? BOX : DOT;
    bool says_where = !one_in(self, 4);
    for (int end = says_where && !one_in(self, 3) ? cells : 1 + one_in(self, 3); end-- > 0;) {
        begin_rule(self, true);
        for (int cell = 0; cell < cells; cell++)
            if (cell == end ? says_where : !pushes)
                say(self, PZ_IF_EQUAL, cell, cell == end ? PLAYER : BARE);
            else if (cell == cells / 2)
                say(self, PZ_IF_EQUAL, cell, BOX);
    }
}

/* Some pieces slide on a small grid, each with a row and a column. The first is the blank. */
static void invent_coordinates(inventor *self)
{
    enum { ROWS = 2, COLUMNS = 3 };
    int pieces = 3 + below(self, 2), order[SKETCH_VALUES];
    shuffled(self, order, ROWS * COLUMNS);
    for (int piece = 0; piece < pieces; piece++) {
        self->solved.values[add_variables(self, 1, ROWS)] = (pz_value)(order[piece] / COLUMNS);
        self->solved.values[add_variables(self, 1, COLUMNS)] = (pz_value)(order[piece] % COLUMNS);
    }
    for (int piece = 1; piece < pieces; piece++)
        for (int axis = 0; axis < 2; axis++)
            for (int from = 0, size = axis ? COLUMNS : ROWS; from < size; from++) {
                begin_rule(self, false);
                if (!one_in(self, 12))
                    say(self, PZ_IF_SAME, !axis, 2 * piece + !axis);
                change(self, axis, from, (from + 1) % size);
                change(self, 2 * piece + axis, (from + 1) % size, from);
            }
    aim_at_solved(self);
}

/* Burnt pancakes, each with its size and the colours of its two faces. */
static void invent_two_faces(inventor *self)
{
    int count = 3 + below(self, 2);
    add_variables(self, self->permuted = count, count);
    int faces = add_variables(self, 2 * count, 2);
    for (int depth = 1; depth <= count; depth++) {
        self->solved.values[depth - 1] = (pz_value)(depth - 1);
        self->solved.values[faces + 2 * depth - 1] = !one_in(self, 8);
        begin_rule(self, false);
        for (int i = one_in(self, 20) ? depth : 0; i < depth; i++)
            say(self, PZ_THEN_COPY, i, depth - 1 - i);
        for (int i = 0; i < 2 * depth; i++)
            say(self, PZ_THEN_COPY, faces + i, faces + 2 * depth - 1 - i);
    }
    aim_at_solved(self);
}

static void add_robot_step(inventor *self, int robot, int from, int to, int thing)
{
    begin_rule(self, false);
    change(self, robot, from, to);
    if (thing < 0)
        say(self, PZ_IF_EQUAL, -thing, !one_in(self, 20));
    if (thing > 0)
        say(self, PZ_THEN_SET, thing, !one_in(self, 25));
}

/* Two robots, each in a maze of its own, open doors for each other. They seldom start elsewhere. */
static void invent_robots(inventor *self)
{
    enum { ROBOTS = 2, KEYS = 3 };
    int places = 8 + below(self, 4), things[ROBOTS][SKETCH_VALUES] = { 0 };
    add_variables(self, ROBOTS, places);
    add_variables(self, KEYS, 2);
    for (int i = 0, count = 2 * KEYS + one_in(self, 6); i < count; i++)
        things[below(self, ROBOTS)][1 + below(self, places - 1)] =
            i < KEYS ? -(ROBOTS + i) : ROBOTS + i % KEYS;
    for (int robot = 0; robot < ROBOTS; robot++)
        for (int i = 1, loops = below(self, 3); i < places + loops; i++) {
            int a = i < places ? i : below(self, places), b = below(self, i < places ? i : places);
            add_robot_step(self, robot, a, b, things[robot][b]);
            if (!one_in(self, 20))
                add_robot_step(self, robot, b, a, things[robot][a]);
        }
    begin_rule(self, true);
    for (int variable = 0; variable < ROBOTS + KEYS; variable++)
        if (variable >= ROBOTS || one_in(self, 4))
            say(self, PZ_IF_EQUAL, variable, variable < ROBOTS ? below(self, places) : 1);
    self->settled = one_in(self, 4) ? 0 : ROBOTS;
}

static void invent_towers(inventor *self)
{
    int pegs = 3 + below(self, 2), discs = 2 + below(self, 3);
    add_variables(self, discs, pegs);
    bool one_way = one_in(self, 4);
    for (int i = 0; i < discs * pegs * pegs; i++) {
        int disc = i / pegs / pegs, from = i / pegs % pegs, to = i % pegs;
        if (from == to || (one_way && to != (from + 1) % pegs))
            continue;
        begin_rule(self, false);
        change(self, disc, from, to);
        for (int smaller = 0; smaller < disc; smaller++) {
            say(self, PZ_IF_NOT, smaller, from);
            say(self, PZ_IF_NOT, smaller, to);
        }
    }
    aim_at_solved(self);
}

/* Undoes a rule that stores constants in place of constants, if it can have led here. */
static void take_back(const sketch_rule *rule, sketch_state *state)
{
    sketch_state before = *state, after;
    for (const sketch_clause *clause = rule->clauses; clause < rule->clauses + rule->clause_count;
         clause++)
        if (clause->kind == PZ_IF_EQUAL)
            before.values[clause->variable] = (pz_value)clause->operand;
    if (sketch_apply(rule, &before, &after) && memcmp(&after, state, sizeof after) == 0)
        *state = before;
}

static void wander(inventor *self, sketch_state *state, int backwards, int forwards)
{
    for (int tries = backwards + forwards; tries > 0; tries--) {
        const sketch_rule *rule = &self->model->rules[below(self, self->model->rule_count)];
        const sketch_state before = *state;
        if (tries > forwards)
            take_back(rule, state);
        else
            sketch_apply(rule, &before, state);
    }
}

static void invent_start(inventor *self, sketch_state *start)
{
    const sketch *model = self->model;
    int count = self->permuted ? self->permuted : model->variable_count;
    *start = self->solved;
    if (self->has_solved && one_in(self, 2)) {
        wander(self, start, 300, self->permuted ? 100 : 15);
    } else if (self->permuted) {
        pz_random_shuffle(&self->random, start->values, (size_t)count, sizeof *start->values);
        if (one_in(self, 4))
            start->values[below(self, count)] = (pz_value)below(self, model->sizes[0]);
    } else {
        for (int variable = self->settled; variable < count; variable++)
            start->values[variable] = (pz_value)below(self, model->sizes[variable]);
    }
}

/* Variables change places. Values are renamed alike in all variables of one size. */
static void rename_all(inventor *self)
{
    sketch *model = self->model;
    int place[SKETCH_VARIABLES], name[SKETCH_VALUES + 1][SKETCH_VALUES], sizes[SKETCH_VARIABLES];
    shuffled(self, place, model->variable_count);
    for (int size = 1; size <= SKETCH_VALUES; size++)
        shuffled(self, name[size], size);
    memcpy(sizes, model->sizes, sizeof sizes);
    for (sketch_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++)
        for (sketch_clause *clause = rule->clauses; clause < rule->clauses + rule->clause_count;
             clause++) {
            const sketch_clause old = *clause;
            const int *values = name[sizes[old.variable]];
            bool links = old.kind == PZ_IF_SAME || old.kind > PZ_THEN_SET;
            clause->variable = place[old.variable];
            clause->operand = links ? place[old.operand] : values[old.operand];
            for (int value = 0; old.kind == PZ_THEN_MAP && value < sizes[old.operand]; value++)
                clause->table[name[sizes[old.operand]][value]] = (pz_value)values[old.table[value]];
        }
    for (sketch_state *start = model->starts; start < model->starts + SKETCH_STARTS; start++) {
        const sketch_state old = *start;
        for (int variable = 0; variable < model->variable_count; variable++) {
            start->values[place[variable]] = (pz_value)name[sizes[variable]][old.values[variable]];
            model->sizes[place[variable]] = sizes[variable];
        }
    }
    for (int i = model->rule_count - 1; i > 0; i--) {
        sketch_rule *other = &model->rules[below(self, i + 1)], held = *other;
        *other = model->rules[i];
        model->rules[i] = held;
    }
}

static bool has_only_constants(const sketch *model)
{
    for (const sketch_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++)
        for (const sketch_clause *clause = rule->clauses;
             clause < rule->clauses + rule->clause_count; clause++)
            if (clause->kind == PZ_IF_SAME || clause->kind > PZ_THEN_SET)
                return false;
    return true;
}

static void write_rule_with_flags(inventor *self, const int *first_flag)
{
    const sketch_rule old = *self->rule;
    int required[SKETCH_VARIABLES];
    memset(required, 0xff, sizeof required);
    self->rule->clause_count = 0;
    for (const sketch_clause *clause = old.clauses; clause < old.clauses + old.clause_count;
         clause++) {
        int first = first_flag[clause->variable], known = required[clause->variable];
        if (clause->kind != PZ_THEN_SET)
            say(self, PZ_IF_EQUAL, first + clause->operand, clause->kind == PZ_IF_EQUAL);
        if (clause->kind == PZ_IF_EQUAL)
            required[clause->variable] = clause->operand;
        for (int value = 0;
             clause->kind == PZ_THEN_SET && value < self->model->sizes[clause->variable]; value++)
            if (known < 0 || value == known || value == clause->operand)
                say(self, PZ_THEN_SET, first + value, value == clause->operand);
    }
}

/* One flag for each value. In a small model the last start has a flag too many or too few. */
static void write_with_flags(inventor *self)
{
    sketch *model = self->model;
    int first_flag[SKETCH_VARIABLES], flags = 0;
    for (int variable = 0; variable < model->variable_count; flags += model->sizes[variable++])
        first_flag[variable] = flags;
    for (self->rule = model->rules; self->rule < model->rules + model->rule_count; self->rule++)
        write_rule_with_flags(self, first_flag);
    for (sketch_state *start = model->starts; start < model->starts + SKETCH_STARTS; start++) {
        const sketch_state old = *start;
        *start = (sketch_state){ 0 };
        for (int variable = 0; variable < model->variable_count; variable++)
            start->values[first_flag[variable] + old.values[variable]] = 1;
    }
    if (flags <= 20)
        model->starts[below(self, SKETCH_STARTS)].values[below(self, flags)] ^= 1;
    model->variable_count = 0;
    add_variables(self, flags, 2);
}

void sketch_invent(sketch *model, uint64_t seed)
{
    static void (*const families[])(inventor *) = {
        invent_anything, invent_rotations, invent_sliding,    invent_reversals,      invent_jumps,
        invent_errands,  invent_towers,    invent_robots,     invent_rearrangements, invent_pushes,
        invent_cells,    invent_two_faces, invent_coordinates
    };
    inventor self = { model, pz_random_stream(seed, 0) };
    model->variable_count = model->rule_count = 0;
    self.costs = one_in(&self, 2) ? UNIT_COSTS : SMALL_COSTS + below(&self, 3);
    families[seed % (sizeof families / sizeof families[0])](&self);
    for (size_t i = 0; i < SKETCH_STARTS; i++)
        invent_start(&self, &model->starts[i]);
    if (has_only_constants(model) && one_in(&self, 3))
        write_with_flags(&self);
    rename_all(&self);
}
