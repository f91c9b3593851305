/* Rules and goals. A rule becomes one operator, or one for each choice that it leaves open. */
#include "psvn.h"

typedef enum term_kind { DASH, CONSTANT, VARIABLE } term_kind;

/* What one side says of one place. */
typedef struct term {
    term_kind kind;
    int number; /* of the value or the variable */
} term;

typedef struct rule_variable {
    int place; /* where it first stands */
    int uses;
    bool bound; /* it stands on the left; if not, the solver chooses its value */
    int choice;
} rule_variable;

typedef struct parser {
    psvn_rules *rules;
    pz_host *host;
    const char *start; /* of the rule or goal in hand */
    const char *previous_start, *previous_end;
    term *left, *right;
    dictionary names; /* of the variables of the rule in hand */
    rule_variable *variables;
    variable_names all_names;
    dictionary long_labels;
    size_t rule_count, operator_count, goal_count;
} parser;

static bool is_keyword(pz_span token)
{
    return token_is(token, "=>") || token_is(token, "GOAL") || token_is(token, "LABEL") ||
           token_is(token, "COST") || token_is(token, "DOMAIN");
}

static term variable_term(parser *self, pz_span name, int place, bool on_left)
{
    int number = dictionary_find(&self->names, name);
    if (number < 0) {
        number = dictionary_add(&self->names, name, self->host);
        self->variables[number] = (rule_variable){ .place = place, .bound = on_left };
    }
    rule_variable *variable = &self->variables[number];
    const domain *own = self->rules->domains[place], *other = self->rules->domains[variable->place];
    if (own != other)
        pz_fail(self->host, name.text,
                "\"%.*s%s\" is no value of domain %.*s%s, and as a variable it already stands in "
                "place %d, whose domain is %.*s%s",
                QUOTE(name), QUOTE(own->name), variable->place + 1, QUOTE(other->name));
    variable->uses++;
    return (term){ VARIABLE, number };
}

static bool starts_with(pz_span token, const char *start)
{
    return token.length >= strlen(start) && memcmp(token.text, start, strlen(start)) == 0;
}

/* Any word may be a variable, but these were never meant as one. */
static void refuse_stray_marks(pz_span token, pz_host *host)
{
    if (starts_with(token, "//") || starts_with(token, "/*") || starts_with(token, "-#") ||
        starts_with(token, "-;"))
        pz_fail(host, token.text, "a comment starts with # or ; after white space");
    for (size_t i = 1; i < token.length; i++)
        if (token.text[i - 1] == '=' && token.text[i] == '>')
            pz_fail(host, token.text + i - 1, "\"=>\" needs white space on both sides");
}

/* Line ends mean nothing, so a rule that lacks a word takes one from the next, which then fails. */
PZ_NORETURN static void refuse_short_side(const parser *self, const char *place, const char *side,
                                          int count)
{
    pz_host *host = self->host;
    char hint[96] = "";
    uint64_t line = pz_line_of(host, self->start);
    if (self->previous_start && pz_line_of(host, self->previous_start) < line &&
        pz_line_of(host, self->previous_end) == line)
        snprintf(hint, sizeof hint,
                 "; the rule on line %llu runs on into this one, so it may lack a word",
                 (unsigned long long)pz_line_of(host, self->previous_start));
    pz_fail(host, place, "%s ends after %d of its %d places%s", side, count,
            self->rules->place_count, hint);
}

static term read_term(parser *self, int place, bool on_left, const char *side)
{
    pz_host *host = self->host;
    const domain *values = self->rules->domains[place];
    const char *before = host->cursor;
    pz_span token = read_token(host);
    if (token.length == 1 && *token.text == '-')
        return (term){ DASH };
    int value = domain_value(values, token);
    if (value >= 0)
        return (term){ CONSTANT, value };
    if (token.length == 0 || is_keyword(token))
        refuse_short_side(self, token.length ? token.text : before, side, place);
    refuse_stray_marks(token, host);
    if (*token.text != '*')
        return variable_term(self, token, place, on_left);

    /* A star spares the test, and has no effect on what is stored. */
    token = (pz_span){ token.text + 1, token.length - 1 };
    if (token.length == 0)
        pz_fail(host, token.text - 1,
                "a star must be joined to the value or variable that it marks");
    if (on_left || token_is(token, "-"))
        return (term){ DASH };
    value = domain_value(values, token);
    return value >= 0 ? (term){ CONSTANT, value } : variable_term(self, token, place, false);
}

static void read_side(parser *self, term *terms, const char *side)
{
    int count = self->rules->place_count;
    for (int place = 0; place < count; place++)
        terms[place] = (term){ DASH };
    for (int place = 0; (place += skip_dashes(self->host, count - place)) < count; place++)
        terms[place] = read_term(self, place, terms == self->left, side);
}

static void add_conditions(const parser *self)
{
    for (int place = 0; place < self->rules->place_count; place++) {
        term test = self->left[place];
        if (test.kind == CONSTANT)
            pz_if_equal(self->rules->model, place, test.number);
        else if (test.kind == VARIABLE && self->variables[test.number].place != place)
            pz_if_same(self->rules->model, place, self->variables[test.number].place);
    }
}

static void add_effects(const parser *self)
{
    pz_model *model = self->rules->model;
    for (int place = 0; place < self->rules->place_count; place++) {
        term old = self->left[place], stored = self->right[place];
        if (stored.kind == DASH || (stored.kind == old.kind && stored.number == old.number))
            continue;
        if (stored.kind == CONSTANT)
            pz_then_set(model, place, stored.number);
        else if (self->variables[stored.number].bound)
            pz_then_copy(model, place, self->variables[stored.number].place);
        else
            pz_then_set(model, place, self->variables[stored.number].choice);
    }
}

static int size_of(const parser *self, const rule_variable *variable)
{
    return self->rules->domains[variable->place]->size;
}

static bool next_choice(parser *self)
{
    for (uint32_t i = self->names.count; i-- > 0;) {
        rule_variable *variable = &self->variables[i];
        if (!variable->bound && ++variable->choice < size_of(self, variable))
            return true;
        variable->choice = 0;
    }
    return false;
}

/* Counts the rule's operators before any is added. */
static void reserve_operators(parser *self)
{
    size_t choices = 1;
    for (uint32_t i = 0; i < self->names.count && choices <= PZ_MAX_OPERATORS; i++)
        if (!self->variables[i].bound)
            choices *= (size_t)size_of(self, &self->variables[i]);
    self->operator_count += choices;
    if (self->operator_count > PZ_MAX_OPERATORS)
        pz_fail(self->host, self->start,
                "there are more than %d rules, counting one for each choice of the variables that "
                "stand only on the right",
                PZ_MAX_OPERATORS);
}

static void note_variables(parser *self, bool in_goal)
{
    for (uint32_t i = 0; i < self->names.count; i++) {
        const rule_variable *variable = &self->variables[i];
        variable_use use = { self->names.words[i], self->rules->domains[variable->place],
                             in_goal           ? IN_GOAL
                             : variable->bound ? ON_LEFT
                                               : ONLY_ON_RIGHT,
                             variable->uses };
        note_variable(&self->all_names, use, self->host);
    }
}

static bool take_keyword(pz_host *host, const char *keyword, pz_span *argument)
{
    pz_span token = peek_token(host);
    if (!token_is(token, keyword))
        return false;
    read_token(host);
    *argument = read_token(host);
    if (argument->length == 0)
        pz_fail(host, token.text, "the rules end before the word that %s needs", keyword);
    return true;
}

/* A move's name has a limited length, and no comma. Labels that are cut stay distinct. */
static void name_move(parser *self, pz_span label, char name[PZ_MOVE_NAME_SIZE])
{
    enum { KEPT = PZ_MOVE_NAME_SIZE - sizeof "~1234567890" };
    if (label.length < PZ_MOVE_NAME_SIZE) {
        snprintf(name, PZ_MOVE_NAME_SIZE, "%.*s", (int)label.length, label.text);
    } else {
        int number = dictionary_find(&self->long_labels, label), kept = KEPT;
        if (number < 0)
            number = dictionary_add(&self->long_labels, label, self->host);
        while ((label.text[kept] & 0xc0) == 0x80)
            kept--;
        snprintf(name, PZ_MOVE_NAME_SIZE, "%.*s~%u", kept, label.text, (unsigned)number + 1);
        if (self->long_labels.count == 1)
            pz_warn(self->host, label.text,
                    "labels of more than %d bytes are shortened; this one is %s",
                    PZ_MOVE_NAME_SIZE - 1, name);
    }
    for (char *comma = name; (comma = strchr(comma, ','));)
        *comma = '_';
}

static bool is_all_dashes(const parser *self)
{
    for (int place = 0; place < self->rules->place_count; place++)
        if (self->left[place].kind != DASH || self->right[place].kind != DASH)
            return false;
    return true;
}

static void read_rule(parser *self)
{
    pz_host *host = self->host;
    read_side(self, self->left, "the left side of the rule");
    const char *before = host->cursor;
    pz_span word = read_token(host);
    if (!token_is(word, "=>"))
        pz_fail(host, word.length ? word.text : before,
                "expected \"=>\" after the %d places of the rule that starts on line %llu",
                self->rules->place_count, (unsigned long long)pz_line_of(host, self->start));
    read_side(self, self->right, "the right side of the rule");
    note_variables(self, false);

    char name[PZ_MOVE_NAME_SIZE];
    self->rule_count++;
    if (take_keyword(host, "LABEL", &word))
        name_move(self, word, name);
    else
        snprintf(name, sizeof name, "rule_%zu", self->rule_count);
    uint32_t cost = take_keyword(host, "COST", &word)
                        ? (uint32_t)pz_parse_integer(host, word, "the cost", 0, UINT32_MAX)
                        : 1;
    if (is_all_dashes(self))
        return;
    reserve_operators(self);
    do {
        pz_add_operator(self->rules->model, cost, "%s", name);
        add_conditions(self);
        add_effects(self);
    } while (next_choice(self));
}

static void read_goal(parser *self)
{
    pz_span keyword = read_token(self->host);
    if (++self->goal_count > PZ_MAX_OPERATORS)
        pz_fail(self->host, keyword.text, "there are more than %d goals", PZ_MAX_OPERATORS);
    read_side(self, self->left, "the goal");
    note_variables(self, true);
    pz_add_goal(self->rules->model);
    add_conditions(self);
}

static void refuse_misplaced(const parser *self, pz_span token)
{
    if (domain_value(self->rules->domains[0], token) >= 0)
        return;
    if (token_is(token, "LABEL") || token_is(token, "COST"))
        pz_fail(self->host, token.text,
                "a rule may have one LABEL and then one COST, in that order");
    if (token_is(token, "DOMAIN"))
        pz_fail(self->host, token.text, "domains must come before the number of places");
}

void read_body(psvn_rules *rules, pz_host *host)
{
    size_t places = (size_t)rules->place_count;
    parser self = { .rules = rules,
                    .host = host,
                    .left = pz_alloc(host, places, sizeof(term)),
                    .right = pz_alloc(host, places, sizeof(term)),
                    .variables = pz_alloc(host, 2 * places, sizeof(rule_variable)) };
    for (pz_span token; (token = peek_token(host)).length > 0;) {
        if (self.goal_count > 0 && token_is(token, "STARTS"))
            break;
        refuse_misplaced(&self, token);
        dictionary_clear(&self.names);
        self.previous_start = self.start;
        self.previous_end = host->cursor;
        self.start = token.text;
        if (token_is(token, "GOAL"))
            read_goal(&self);
        else
            read_rule(&self);
    }
    if (self.goal_count == 0)
        pz_fail(host, host->cursor, "the rules end without a GOAL");
    warn_of_slips(&self.all_names, host);
    read_token(host);
}
