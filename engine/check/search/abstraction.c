/* The promises of ext/abstraction.h, for each plan that is small enough to build here. */
#include "check/steps.h"

#include "patterns/build.h"
#include "patterns/fill.h"

enum {
    ENTRIES_PER_NODE = 4,
    SAMPLE_COST = 5,
    RESIDUE_BITS = 2,
    SHORT_BATCH = 32,
    BATCH = 512 /* more entries than the engine asks about at once when it fills a table */
};

typedef struct plan {
    pz_subgraph *graph;
    const pz_abstraction *abstraction;
    size_t number;
    const pz_level *level;
    pz_database database;
    uint64_t *room; /* for neighbours */
    size_t room_size;
} plan;

static const char neighbours_callback[] = "abstraction.neighbours";

static void call_lay_out(pz_host *host, void *context)
{
    plan *self = context;
    self->abstraction->lay_out(self->level, self->number, &self->database.layout, host);
}

static void lay_out(plan *self, pz_case *puzzle)
{
    static const char callback[] = "abstraction.lay_out";
    pz_location where = pz_about(self->graph);
    self->level = puzzle->level;
    if (!pz_try_set_up_call(where, callback, puzzle, call_lay_out, self, NULL))
        pz_checker_abort(where.check, &where.check->error);
    const char *fault = pz_layout_fault(&self->database.layout);
    if (fault)
        pz_fault(where, callback, PZ_PROMISE_ABSTRACTION, "gives plan %zu %s", self->number, fault);
}

static void check_range(const plan *self, pz_location where, const char *callback, size_t pattern,
                        uint64_t entry)
{
    uint64_t entries = self->database.layout.patterns[pattern].entries;
    if (entry >= entries)
        pz_fault(where, callback, PZ_PROMISE_ABSTRACTION,
                 "gives entry %" PRIu64 ", but pattern %zu of plan %zu has only %" PRIu64, entry,
                 pattern, self->number, entries);
}

/* They lie at the end of the guarded room, and stay until the next call. */
static const uint64_t *neighbours_of(const plan *self, size_t pattern, const uint64_t *entries,
                                     size_t count, size_t *found)
{
    const pz_layout *layout = &self->database.layout;
    pz_location where = pz_about(self->graph);
    size_t most = count * layout->patterns[pattern].max_neighbours;
    uint64_t *neighbours = self->room + self->room_size - most;
    PZ_CALL(where, neighbours_callback,
            *found =
                self->abstraction->neighbours(layout->atlas, pattern, entries, count, neighbours));
    if (*found > most)
        pz_fault(where, neighbours_callback, PZ_PROMISE_SHAPE,
                 "counts %zu neighbours where there is room for %zu", *found, most);
    for (size_t i = 0; i < *found; i++)
        check_range(self, where, neighbours_callback, pattern, neighbours[i]);
    return neighbours;
}

static bool is_neighbour(const plan *self, size_t pattern, uint64_t from, uint64_t to)
{
    size_t count;
    const uint64_t *neighbours = neighbours_of(self, pattern, &from, 1, &count);
    while (count > 0 && neighbours[count - 1] != to)
        count--;
    return count > 0;
}

static void check_symmetry(const plan *self, size_t pattern, uint64_t entry)
{
    for (size_t i = 0, count;; i++) {
        const uint64_t *neighbours = neighbours_of(self, pattern, &entry, 1, &count);
        if (i >= count)
            return;
        uint64_t other = neighbours[i];
        if (!is_neighbour(self, pattern, other, entry))
            pz_fault(pz_about(self->graph), neighbours_callback, PZ_PROMISE_ABSTRACTION,
                     "leads from entry %" PRIu64 " to %" PRIu64
                     " but not back, in pattern %zu of plan %zu",
                     entry, other, pattern, self->number);
    }
}

/* A sum that does not depend on the order of the neighbours. */
static uint64_t digest_neighbours(const plan *self, size_t pattern, const uint64_t *entries,
                                  size_t count)
{
    size_t found;
    const uint64_t *neighbours = neighbours_of(self, pattern, entries, count, &found);
    uint64_t digest = 0;
    for (size_t i = 0; i < found; i++)
        digest += pz_mix(neighbours[i] + 1);
    return digest;
}

static void check_batches(const plan *self, size_t pattern, const uint64_t *known, size_t count)
{
    uint64_t entries[BATCH], alone = 0;
    for (size_t length = 1; length <= BATCH; length++) {
        entries[length - 1] = known[pz_random_below(&self->graph->check->random, count)];
        alone += digest_neighbours(self, pattern, &entries[length - 1], 1);
        bool is_tried = length < SHORT_BATCH || length % SHORT_BATCH <= 1;
        if (is_tried && digest_neighbours(self, pattern, entries, length) != alone)
            pz_fault(pz_about(self->graph), neighbours_callback, PZ_PROMISE_ABSTRACTION,
                     "gives other neighbours for a batch of %zu entries than for each alone, in "
                     "pattern %zu of plan %zu",
                     length, pattern, self->number);
    }
}

static size_t list_goals(const plan *self, size_t pattern, uint8_t *table, uint64_t *queue)
{
    static const char callback[] = "abstraction.goal";
    pz_location where = pz_about(self->graph);
    size_t count = 0;
    for (uint64_t number = 0;; number++) {
        uint64_t entry = UINT64_MAX;
        bool exists;
        PZ_CALL(where, callback,
                exists =
                    self->abstraction->goal(self->database.layout.atlas, pattern, number, &entry));
        if (!exists)
            return count;
        check_range(self, where, callback, pattern, entry);
        if (table[entry] != 0)
            queue[count++] = entry;
        table[entry] = 0;
    }
}

/* Breadth-first search, in batches of entries that are equally far. */
static void fill_table(const plan *self, size_t pattern, uint8_t *table)
{
    pz_checker *check = self->graph->check;
    uint64_t entries = self->database.layout.patterns[pattern].entries;
    uint64_t *queue = pz_checker_alloc(check, entries, sizeof *queue);
    memset(table, PZ_UNREACHABLE, entries);
    size_t queued = list_goals(self, pattern, table, queue);
    for (size_t next = 0, batch, count; next < queued; next += batch) {
        uint8_t distance = table[queue[next]];
        for (batch = 1; batch < BATCH && next + batch < queued; batch++)
            if (table[queue[next + batch]] != distance)
                break;
        const uint64_t *neighbours = neighbours_of(self, pattern, queue + next, batch, &count);
        for (size_t i = 0; i < count; i++) {
            if (table[neighbours[i]] != PZ_UNREACHABLE)
                continue;
            table[neighbours[i]] = (uint8_t)(distance + (distance < PZ_UNREACHABLE - 1));
            queue[queued++] = neighbours[i];
        }
    }
    size_t stride = 1 + queued / pz_sample_size(self->graph, SAMPLE_COST * SAMPLE_COST);
    for (size_t i = 0; i < queued; i += stride)
        check_symmetry(self, pattern, queue[i]);
    if (queued > 0)
        check_batches(self, pattern, queue, queued);
    pz_blocks_free_last(&check->blocks);
}

static void pack_residues(const uint8_t *table, uint64_t entries, uint8_t *residues)
{
    for (uint64_t entry = 0; entry < entries; entry++)
        residues[entry / PZ_RESIDUES_PER_BYTE] |=
            (uint8_t)(table[entry] % (1 << RESIDUE_BITS)
                      << entry % PZ_RESIDUES_PER_BYTE * RESIDUE_BITS);
}

/* Returns the size of all tables, which lie end to end. */
static size_t build(plan *self, pz_case *puzzle)
{
    pz_checker *check = self->graph->check;
    const pz_layout *layout = &self->database.layout;
    lay_out(self, puzzle);
    size_t bytes = 0;
    for (size_t pattern = 0; pattern < layout->pattern_count; pattern++) {
        bytes += pz_table_bytes(layout->patterns[pattern].entries);
        if (self->room_size < BATCH * layout->patterns[pattern].max_neighbours)
            self->room_size = BATCH * layout->patterns[pattern].max_neighbours;
    }
    self->room =
        pz_checker_alloc_guarded(check, self->room_size, sizeof(uint64_t), "the neighbours");
    uint8_t *table = pz_checker_alloc(check, bytes, 1);
    for (size_t pattern = 0; pattern < layout->pattern_count; pattern++) {
        uint64_t entries = layout->patterns[pattern].entries;
        fill_table(self, pattern, table);
        pack_residues(table, entries, table + pz_table_room(entries));
        self->database.tables[pattern] = table;
        self->database.residues[pattern] = table + pz_table_room(entries);
        table += pz_table_bytes(entries);
    }
    return bytes;
}

static const char project_callback[] = "abstraction.project";

static void project(const plan *self, pz_id node, uint64_t *entries)
{
    const pz_layout *layout = &self->database.layout;
    pz_location where = pz_at(self->graph, node);
    memset(entries, UINT8_MAX, layout->lookup_count * sizeof *entries);
    PZ_CALL(
        where, project_callback,
        self->abstraction->project(layout->atlas, pz_subgraph_state(self->graph, node), entries));
    for (size_t i = 0; i < layout->lookup_count; i++) {
        size_t pattern = layout->lookups[i].pattern;
        check_range(self, where, project_callback, pattern, entries[i]);
        if (self->graph->nodes[node].goal && self->database.tables[pattern][entries[i]] != 0)
            pz_fault(where, project_callback, PZ_PROMISE_ABSTRACTION,
                     "maps this goal to no goal entry, in lookup %zu of plan %zu", i, self->number);
    }
}

static void check_move(const plan *self, const pz_edge *edge, const uint64_t *before,
                       const uint64_t *after)
{
    const pz_layout *layout = &self->database.layout;
    pz_location where = pz_at(self->graph, edge->from);
    pz_cost paying = 0;
    for (size_t i = 0; i < layout->lookup_count; i++) {
        const pz_lookup *lookup = &layout->lookups[i];
        const uint8_t *table = self->database.tables[lookup->pattern];
        paying = (i > 0 && lookup->sum == lookup[-1].sum ? paying : 0) + (before[i] != after[i]);
        if (paying > edge->cost)
            pz_fault(where, project_callback, PZ_PROMISE_ABSTRACTION,
                     "has %" PRIu64 " lookups of one sum pay for %s, which costs %" PRIu64
                     ", in plan %zu",
                     paying, pz_move_label(self->graph, edge->move).text, edge->cost, self->number);
        /* Only entries that can reach a goal may be asked about. */
        bool forward = table[before[i]] != PZ_UNREACHABLE;
        if (before[i] == after[i] || (!forward && table[after[i]] == PZ_UNREACHABLE))
            continue;
        if (!forward || !is_neighbour(self, lookup->pattern, before[i], after[i]))
            pz_fault(where, project_callback, PZ_PROMISE_ABSTRACTION,
                     "takes lookup %zu of plan %zu from entry %" PRIu64 " to %" PRIu64
                     " over %s, and they are not neighbours",
                     i, self->number, before[i], after[i],
                     pz_move_label(self->graph, edge->move).text);
    }
}

static uint64_t *allocate_entries(const plan *self)
{
    return pz_checker_alloc_guarded(self->graph->check, self->database.layout.lookup_count,
                                    sizeof(uint64_t), "the entries");
}

static void check_moves(const plan *self)
{
    pz_subgraph *graph = self->graph;
    uint64_t *before = allocate_entries(self), *after = allocate_entries(self);
    size_t most = pz_sample_size(graph, SAMPLE_COST);
    pz_note_sample(graph, "abstraction", most);
    PZ_FOR_NODES (node, graph)
        if (graph->nodes[node].goal)
            project(self, node, before);
    PZ_FOR_SAMPLE (node, graph, most) {
        project(self, node, before);
        PZ_FOR_EDGES (edge, graph, node) {
            project(self, edge->to, after);
            check_move(self, edge, before, after);
        }
    }
}

static bool describe(const plan *self, const pz_case *puzzle, pz_plan *description)
{
    bool exists;
    *description = (pz_plan){ 0 };
    PZ_CALL(pz_about(self->graph), "abstraction.plan",
            exists = self->abstraction->plan(puzzle->level, self->number, description));
    return exists;
}

/* If the other level gives the same key, it would be given these tables. */
static void check_key(const plan *self, uint64_t key, size_t bytes)
{
    pz_subgraph *graph = self->graph;
    pz_case *other_level = graph->check->other_level;
    plan other = { graph, self->abstraction, self->number };
    pz_plan description;
    if (!other_level || graph->core || !pz_load_extension(graph, other_level, PZ_EXT_ABSTRACTION) ||
        !describe(&other, other_level, &description) || description.key != key)
        return;
    if (build(&other, other_level) != bytes ||
        memcmp(other.database.tables[0], self->database.tables[0], bytes) != 0)
        pz_fault(pz_about(graph), "abstraction.plan", PZ_PROMISE_ABSTRACTION,
                 "gives plan %zu the key that it gives in another level, whose tables differ",
                 self->number);
}

void pz_check_abstraction(pz_subgraph *graph, const void *functions)
{
    pz_checker *check = graph->check;
    size_t mark = check->blocks.count;
    for (size_t number = 0; number < PZ_MAX_PLANS; number++) {
        plan self = { graph, functions, number };
        pz_plan description;
        if (!describe(&self, check->puzzle, &description))
            return;
        if (description.entries / ENTRIES_PER_NODE > check->request->nodes) {
            pz_not_covered(graph, "abstraction: plan %zu, of %" PRIu64 " entries, and any after it",
                           number, description.entries);
            return;
        }
        size_t bytes = build(&self, check->puzzle);
        check_moves(&self);
        check_key(&self, description.key, bytes);
        pz_check_in_place_with(graph, &self.database);
        pz_blocks_free_from(&check->blocks, mark);
    }
}
