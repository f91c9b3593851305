/* The promises of ext/editing.h and ext/rule_parts.h. */
#include "check/steps.h"
#include "host/input/reader.h"

#include <puzzle/ext/editing.h>
#include <puzzle/ext/rule_parts.h>

enum { MOST_PARTS = 32, DRAWS = 4 };

typedef struct editor {
    pz_subgraph *graph;
    const pz_editing *editing;
    pz_text text;
    /* The arguments and the result of the next call. */
    const pz_level *level;
    bool *removed;
    size_t part;
    pz_random random;
} editor;

static void write_single_header(const editor *self, pz_host *host)
{
    if (self->editing->write_header)
        self->editing->write_header(1, host);
}

static void call_write(pz_host *host, void *context)
{
    const editor *self = context;
    write_single_header(self, host);
    self->editing->write(self->level, self->removed, host);
}

static void call_write_twice(pz_host *host, void *context)
{
    const editor *self = context;
    const pz_editing *editing = self->editing;
    if (editing->write_header)
        editing->write_header(2, host);
    editing->write(self->level, NULL, host);
    if (editing->between_levels)
        pz_print(host, "%s", editing->between_levels);
    editing->write(self->level, NULL, host);
}

static void call_count_parts(pz_host *host, void *context)
{
    (void)host;
    editor *self = context;
    self->part = self->editing->count_parts(self->level);
}

static void call_name_part(pz_host *host, void *context)
{
    const editor *self = context;
    self->editing->name_part(self->level, self->part, host);
}

static void call_mutate(pz_host *host, void *context)
{
    editor *self = context;
    write_single_header(self, host);
    self->editing->mutate(self->level, &self->random, host);
}

static void call_invent(pz_host *host, void *context)
{
    editor *self = context;
    write_single_header(self, host);
    self->editing->invent(&(pz_recipe){ .parts = -1 }, &self->random, host);
}

static const char *ask(editor *self, const char *callback, void (*call)(pz_host *, void *))
{
    self->level = self->graph->space.level;
    return pz_set_up_call(pz_about(self->graph), callback, call, self, &self->text);
}

static size_t count_parts(editor *self, pz_case *puzzle)
{
    if (!self->editing->count_parts || !pz_load_extension(self->graph, puzzle, PZ_EXT_EDITING))
        return 0;
    self->level = puzzle->level;
    pz_try_set_up_call(pz_about(self->graph), "editing.count_parts", puzzle, call_count_parts, self,
                       NULL);
    return self->part;
}

/* Of the level that was just printed. */
static size_t count_printed_parts(editor *self, const char *callback)
{
    const pz_text *text = &self->text;
    if (text->length == 0 || text->data[text->length - 1] != '\n')
        pz_fault(pz_about(self->graph), callback, PZ_PROMISE_ROUND_TRIP,
                 "does not end its level with a newline");
    pz_case *puzzle = pz_check_readable(self->graph, callback, text->data);
    size_t count = count_parts(self, puzzle);
    PZ_CALL(pz_about(self->graph), "dispose", pz_case_free(puzzle));
    return count;
}

static void check_parts(editor *self, size_t parts)
{
    pz_location where = pz_about(self->graph);
    self->removed = pz_checker_alloc_guarded(where.check, parts, sizeof(bool), "the flags");
    for (size_t part = 0; part < parts; part += 1 + parts / MOST_PARTS) {
        self->part = part;
        pz_check_phrase(where, "editing.name_part", ask(self, "editing.name_part", call_name_part));
        self->removed[part] = true;
        ask(self, "editing.write", call_write);
        self->removed[part] = false;
        size_t left = count_printed_parts(self, "editing.write");
        if (left >= parts)
            pz_fault(where, "editing.write", PZ_PROMISE_EDITING,
                     "prints %zu parts when told to leave out number %zu of %zu", left, part,
                     parts);
    }
}

static void check_mutation(editor *self, size_t parts, uint64_t seed)
{
    self->random = pz_random_stream(seed, 0);
    ask(self, "editing.mutate", call_mutate);
    size_t now = count_printed_parts(self, "editing.mutate");
    if (now != parts)
        pz_fault(pz_about(self->graph), "editing.mutate", PZ_PROMISE_EDITING,
                 "changes the number of parts from %zu to %zu", parts, now);
}

static void check_invention(editor *self, uint64_t seed)
{
    static const char callback[] = "editing.invent";
    pz_location where = pz_about(self->graph);
    pz_text first = { 0 };
    self->random = pz_random_stream(seed, 0);
    pz_set_up_call(where, callback, call_invent, self, &first);
    self->random = pz_random_stream(seed, 0);
    if (strcmp(ask(self, callback, call_invent), pz_text_string(&first)) != 0)
        pz_fault(where, callback, PZ_PROMISE_REPEATABLE, "prints two levels for one seed");
    pz_text_free(&first);
    count_printed_parts(self, callback);
}

/* A file as `generate` lays it out must come apart into its levels again. */
static void check_file_of_two(editor *self)
{
    pz_location where = pz_about(self->graph);
    const char *text = ask(self, "editing.write", call_write_twice);
    pz_reader reader;
    pz_error error;
    if (!pz_reader_open_text(&reader, where.check->puzzle->setup, "<text>", pz_span_of(text),
                             &error))
        pz_checker_abort(where.check, &error);
    pz_reading outcome;
    do {
        pz_case *puzzle = NULL;
        PZ_CALL(where, "read", outcome = pz_reader_next(&reader, &puzzle, &error));
        PZ_CALL(where, "dispose", pz_case_free(puzzle));
    } while (outcome == PZ_READ_LEVEL && reader.cases <= 2);
    uint64_t cases = reader.cases;
    pz_reader_close(&reader);

    static const char callback[] = "editing.between_levels (or write_header)";
    bool refused = outcome == PZ_READ_BAD_LEVEL || outcome == PZ_READ_BAD_FILE;
    if (refused && error.kind == PZ_ERROR_LIMIT)
        pz_checker_abort(where.check, &error);
    if (refused)
        pz_fault(where, callback, PZ_PROMISE_ROUND_TRIP,
                 "makes a file of two levels that is refused: %s", error.message);
    if (cases != 2)
        pz_fault(where, callback, PZ_PROMISE_ROUND_TRIP,
                 "makes a file of two levels that is read as %s", cases < 2 ? "fewer" : "more");
}

void pz_check_editing(pz_subgraph *graph, const void *functions)
{
    editor self = { graph, functions };
    size_t parts = count_parts(&self, graph->space.query.puzzle);
    pz_check_same_level(graph, "editing.write", ask(&self, "editing.write", call_write));
    size_t copied = count_printed_parts(&self, "editing.write");
    if (copied != parts)
        pz_fault(pz_about(graph), "editing.write", PZ_PROMISE_ROUND_TRIP,
                 "prints a level of %zu parts, not %zu", copied, parts);
    check_parts(&self, parts);
    for (int draw = 0; draw < DRAWS && self.editing->mutate; draw++)
        check_mutation(&self, parts, pz_random_next(&graph->check->random));
    if (self.editing->invent) {
        check_invention(&self, pz_random_next(&graph->check->random));
        check_file_of_two(&self);
    }
}

typedef struct rule_count {
    const pz_rule_parts *rule_parts;
    const pz_level *level;
    size_t count;
} rule_count;

static void call_count_rules(pz_host *host, void *context)
{
    (void)host;
    rule_count *self = context;
    self->count = self->rule_parts->count(self->level);
}

void pz_check_rule_parts(pz_subgraph *graph, const void *functions)
{
    static const char callback[] = "rule-parts.count";
    pz_case *puzzle = graph->space.query.puzzle;
    editor parts = { graph, pz_load_extension(graph, puzzle, PZ_EXT_EDITING) };
    size_t all = parts.editing ? count_parts(&parts, puzzle) : 0;
    rule_count asked = { functions, puzzle->level };
    pz_set_up_call(pz_about(graph), callback, call_count_rules, &asked, &parts.text);
    if (asked.count > all)
        pz_fault(pz_about(graph), callback, PZ_PROMISE_EDITING,
                 "counts %zu rules, but editing.count_parts counts only %zu parts", asked.count,
                 all);
}
