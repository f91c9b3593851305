/* The game itself. A level is one line, with a value for each place. */
#include "psvn.h"

#include <puzzle/ext/notation.h>

struct pz_level {
    pz_problem problem;
    const psvn_rules *rules;
    pz_value start[];
};

/* Starts that are taken for rules would otherwise get a baffling message. */
static void insist_on_a_goal(pz_host *host)
{
    const char *top = host->cursor, *last = top;
    for (pz_span token; !token_is(token = read_token(host), "GOAL"); last = host->cursor) {
        if (token.length == 0)
            pz_fail(host, last,
                    "the rules end without a GOAL; a file of starts needs --rules=FILE");
        skip_dashes(host, PZ_MAX_VARIABLES);
    }
    host->cursor = top;
}

static const void *read_rules(pz_host *host)
{
    insist_on_a_goal(host);
    psvn_rules *rules = pz_alloc(host, 1, sizeof *rules);
    rules->model = pz_model_new(host);
    read_places(rules, host);
    read_body(rules, host);
    return rules;
}

static pz_level *new_level(pz_host *host)
{
    const psvn_rules *rules = host->rules;
    pz_level *level =
        pz_alloc(host, 1, sizeof *level + (size_t)rules->place_count * sizeof *level->start);
    level->rules = rules;
    pz_pose(&level->problem, rules->model, level->start);
    return level;
}

static bool has_more_values(pz_host *host)
{
    if (!pz_line_goes_on(host))
        return false;
    char next = *pz_peek(host);
    return next != '#' && next != ';';
}

static pz_value parse_value(const psvn_rules *rules, int place, pz_span word, pz_host *host)
{
    const domain *values = rules->domains[place];
    int value = domain_value(values, word);
    if (value < 0 && values->values.count)
        pz_fail(host, word.text, "place %d needs a value of domain %.*s%s, not \"%.*s%s\"",
                place + 1, QUOTE(values->name), QUOTE(word));
    if (value < 0)
        pz_fail(host, word.text, "place %d needs a number from %d to %d, not \"%.*s%s\"", place + 1,
                values->first, values->first + values->size - 1, QUOTE(word));
    return (pz_value)value;
}

static pz_level *read_level(pz_host *host)
{
    if (peek_token(host).length == 0) {
        read_token(host);
        return NULL;
    }
    pz_level *level = new_level(host);
    int count = level->rules->place_count;
    for (int place = 0; place < count; place++) {
        if (place > 0 && !has_more_values(host))
            pz_fail(host, host->cursor, "the start has %d of its %d values", place, count);
        level->start[place] = parse_value(level->rules, place, read_token(host), host);
    }
    if (has_more_values(host))
        pz_fail(host, pz_peek(host), "the start has more than its %d values", count);
    pz_read_line(host);
    return level;
}

static bool skip_level(pz_host *host)
{
    read_token(host);
    pz_read_line(host);
    return true;
}

static void write_level(const pz_level *level, const pz_value *start, pz_host *host)
{
    for (int place = 0; place < level->rules->place_count; place++) {
        const domain *values = level->rules->domains[place];
        if (values->values.count)
            pz_print(host, "%s%s", place ? " " : "", values->values.words[start[place]].text);
        else
            pz_print(host, "%s%d", place ? " " : "", values->first + start[place]);
    }
    pz_print(host, "\n");
}

static pz_level *example(const pz_recipe *recipe, pz_host *host)
{
    if (recipe->rows || recipe->parts >= 0)
        pz_fail(host, NULL, "the rules fix the form of a start, so it takes no size and no parts");
    if (!host->rules)
        pz_fail(host, NULL, "psvn invents starts only for the rules that --rules names");
    return new_level(host);
}

static const pz_declared_rules declared = { .write = write_level, .example = example };
static const pz_notation notation = { .skip_level = skip_level };

static const pz_extension extensions[] = {
    { PZ_EXT_MODEL, &declared, .required = true },
    { PZ_EXT_NOTATION, &notation },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .traits = PZ_FREE_LAYOUT | PZ_RULES_ABOVE_LEVELS,
    .name = "psvn",
    .summary = "any puzzle, from a file of rules in the PSVN language",
    .read_rules = read_rules,
    .read = read_level,
    .extensions = extensions,
};
