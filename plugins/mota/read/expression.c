/* The text inside a project's JSON: expressions, assignments and the effects of items. */
#include "project.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_TOKENS = 500, MAX_STATEMENT = 1024, SHOWN = 60 };

static const char spaces[] = " \t\r\n";

typedef struct expression_parser {
    mota_project *project;
    const char *at;
    int tokens; /* bounds the depth of recursion, here and in evaluation */
    bool failed;
} expression_parser;

typedef struct infix {
    const char *sign;
    mota_operator op;
    int precedence;
} infix;

/* Where one sign starts another, the longer comes first. */
static const infix operators[] = {
    { "||", OR, 0 },    { "&&", AND, 1 },     { "===", EQUAL, 2 },  { "!==", UNEQUAL, 2 },
    { "==", EQUAL, 2 }, { "!=", UNEQUAL, 2 }, { "<=", AT_MOST, 3 }, { ">=", AT_LEAST, 3 },
    { "<", LESS, 3 },   { ">", GREATER, 3 },  { "+", PLUS, 4 },     { "-", MINUS, 4 },
    { "*", TIMES, 5 },
};

static bool skip(const char **at, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*at, prefix, length) != 0)
        return false;
    *at += length;
    return true;
}

/* Names may be Chinese, so every byte outside ASCII counts as a letter. */
static int word_length(const char *text)
{
    int length = 0;
    for (unsigned char c; (c = (unsigned char)text[length]); length++)
        if (c < 0x80 && c != '_' && !(c >= '0' && c <= '9') &&
            !((c | 32) >= 'a' && (c | 32) <= 'z'))
            break;
    return length;
}

static bool skip_word(const char **at, const char *word)
{
    return (size_t)word_length(*at) == strlen(word) && skip(at, word);
}

/* The variable whose name is at `*at`, or NONE. A switch is a flag of its event's own. */
static int parse_variable(mota_project *project, const char **at)
{
    static const char *const figures[] = { "hp", "atk", "def", "mdef", "money", "exp", "lv" };
    const char *start = *at;
    bool is_switch = skip(at, "switch:"), known = false;
    if (is_switch || skip(at, "item:") || skip(at, "flag:")) {
        known = word_length(*at) > 0;
        *at += word_length(*at);
    } else if (skip(at, "status:")) {
        for (size_t i = 0; i < sizeof figures / sizeof *figures && !known; i++)
            known = skip_word(at, figures[i]);
    }
    if (!known)
        return NONE;
    int length = (int)(*at - start);
    const char *name = is_switch
                           ? mota_format(project->host, "%.*s@%d", length, start, project->cell)
                           : mota_format(project->host, "%.*s", length, start);
    return mota_add_variable(project->tower, project->host, name);
}

static bool take(expression_parser *parser, const char *sign)
{
    parser->at += strspn(parser->at, spaces);
    return skip(&parser->at, sign);
}

/* NULL unless one of at least this precedence comes next. */
static const infix *take_operator(expression_parser *parser, int precedence)
{
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (operators[i].precedence >= precedence && take(parser, operators[i].sign))
            return &operators[i];
    return NULL;
}

static const mota_expression *give_up(expression_parser *parser)
{
    parser->failed = true;
    parser->at = "";
    return mota_constant(parser->project->host, 0);
}

static const mota_expression *parse_number(expression_parser *parser)
{
    /* JavaScript would take a leading zero for octal. */
    if (parser->at[0] == '0' && word_length(parser->at) > 1)
        return give_up(parser);
    int64_t value = 0;
    for (; *parser->at >= '0' && *parser->at <= '9'; parser->at++)
        if (!mota_in_range(value = 10 * value + (*parser->at - '0')))
            return give_up(parser);
    return mota_constant(parser->project->host, value);
}

static const mota_expression *parse_operations(expression_parser *parser, int precedence);

static const mota_expression *parse_operand(expression_parser *parser)
{
    pz_host *host = parser->project->host;
    if (++parser->tokens > MAX_TOKENS)
        return give_up(parser);
    if (take(parser, "!"))
        return mota_combine(host, EQUAL, parse_operand(parser), mota_constant(host, 0));
    if (take(parser, "-"))
        return mota_combine(host, MINUS, mota_constant(host, 0), parse_operand(parser));
    if (take(parser, "(")) {
        const mota_expression *inner = parse_operations(parser, 0);
        return take(parser, ")") ? inner : give_up(parser);
    }
    if (*parser->at >= '0' && *parser->at <= '9')
        return parse_number(parser);
    if (skip_word(&parser->at, "true"))
        return mota_constant(host, 1);
    if (skip_word(&parser->at, "false") || skip_word(&parser->at, "null"))
        return mota_constant(host, 0);
    /* A script that read the HP could make more of it worse, and every search counts on the
     * reverse. */
    int variable = parse_variable(parser->project, &parser->at);
    return variable == NONE || variable == HP ? give_up(parser) : mota_value_of(host, variable);
}

static const mota_expression *parse_operations(expression_parser *parser, int precedence)
{
    const mota_expression *left = parse_operand(parser);
    for (const infix *next; (next = take_operator(parser, precedence));) {
        const mota_expression *right = parse_operations(parser, next->precedence + 1);
        left = mota_combine(parser->project->host, next->op, left, right);
    }
    return left;
}

/* NULL if the text is not in the language. */
static const mota_expression *parse(mota_project *project, const char *text)
{
    expression_parser parser = { project, text };
    const mota_expression *whole = parse_operations(&parser, 0);
    return parser.failed || parser.at[strspn(parser.at, spaces)] ? NULL : whole;
}

const mota_expression *mota_read_expression(mota_project *project, const mota_json *where,
                                            const char *text)
{
    const mota_expression *expression = parse(project, text);
    if (!expression)
        mota_unsupported(project, where, "expression \"%.*s\"", SHOWN, text);
    return expression ? expression : mota_constant(project->host, 1);
}

/* Multiplying and then dividing is one action, so that "a third more" is seen to be a gain. */
static void add_scaling(mota_project *project, int variable, int64_t numerator, int64_t denominator)
{
    mota_tower *tower = project->tower;
    if (numerator == 1 && project->label < tower->action_count) {
        mota_action *last = &tower->actions[tower->action_count - 1];
        if (last->verb == SCALE && last->variable == variable && last->denominator == 1) {
            last->denominator = denominator;
            return;
        }
    }
    mota_add_action(
        tower, project->host,
        (mota_action){ SCALE, variable, .numerator = numerator, .denominator = denominator });
}

static bool add_change(mota_project *project, int variable, const char *sign,
                       const mota_expression *value)
{
    static const char *const signs[] = { [ADD] = "+=", [SUBTRACT] = "-=", [ASSIGN] = "=" };
    for (mota_verb verb = ADD; verb <= ASSIGN; verb++)
        if (strcmp(sign, signs[verb]) == 0) {
            mota_add_action(project->tower, project->host,
                            (mota_action){ verb, variable, .value = value });
            return true;
        }
    bool multiplies = strcmp(sign, "*=") == 0, divides = strcmp(sign, "//=") == 0;
    if (!(multiplies || divides) || value->op != CONSTANT || value->number <= 0)
        return false;
    add_scaling(project, variable, multiplies ? value->number : 1, divides ? value->number : 1);
    return true;
}

void mota_add_assignment(mota_project *project, const mota_json *where, const char *name,
                         const char *sign, const char *value)
{
    const char *rest = name;
    if (skip(&rest, "item:"))
        mota_carried_item(project, where, rest);
    rest = name;
    int variable = parse_variable(project, &rest);
    const mota_expression *expression = mota_read_expression(project, where, value);
    if (variable == NONE || *rest || !add_change(project, variable, sign, expression))
        mota_unsupported(project, where, "assignment %.*s %.8s %.*s", SHOWN, name, sign, SHOWN,
                         value);
}

/* Rewrites a statement of JavaScript in the language of events, with the project's constants
 * filled in. False if one is not a whole number, or `out` is too small. */
static bool translate(mota_project *project, const char *at, const char *end,
                      const mota_json *floor, char out[MAX_STATEMENT])
{
    size_t length = 0;
    for (out[0] = '\0'; at < end && length < MAX_STATEMENT - sizeof "(-9007199254740992)";) {
        const mota_json *constant = NULL;
        int64_t value = 1;
        if (skip(&at, "core.status.thisMap.ratio")) {
            constant = mota_member(floor, "ratio");
            if (constant->line && !mota_to_integer(constant, &value))
                return false;
        } else if (skip(&at, "core.values.")) {
            const char *name = mota_format(project->host, "%.*s", word_length(at), at);
            constant = mota_member(mota_member(project->data, "values"), name);
            at += strlen(name);
            if (!mota_to_integer(constant, &value))
                return false;
        }
        size_t room = MAX_STATEMENT - length;
        if (constant)
            length += (size_t)snprintf(out + length, room, "(%" PRId64 ")", value);
        else if (skip(&at, "core.status.hero."))
            length += (size_t)snprintf(out + length, room, "status:");
        else
            length += (size_t)snprintf(out + length, room, "%c", *at++);
    }
    return at >= end;
}

/* core.addItem('id', N), where N is 1 if it is left out. */
static bool add_item_call(mota_project *project, const mota_json *item, const char *at)
{
    char quote = *at++;
    if (quote != '\'' && quote != '"')
        return false;
    const char *name = mota_format(project->host, "%.*s", word_length(at), at);
    at += strlen(name);
    if (*at != quote)
        return false;
    expression_parser parser = { project, at + 1 };
    const mota_expression *count =
        take(&parser, ",") ? parse_operations(&parser, 0) : mota_constant(project->host, 1);
    return take(&parser, ")") && !parser.at[strspn(parser.at, spaces)] &&
           add_change(project, mota_carried_item(project, item, name), "+=", count);
}

static bool add_statement(mota_project *project, const mota_json *item, const char *at)
{
    at += strspn(at, spaces);
    if (!*at)
        return true;
    if (skip(&at, "core.addItem("))
        return add_item_call(project, item, at);
    int variable = parse_variable(project, &at);
    at += strspn(at, spaces);
    if (variable == NONE || !*at || at[1] != '=')
        return false;
    const mota_expression *value = parse(project, at + 2);
    return value && add_change(project, variable, (char[]){ *at, '=', '\0' }, value);
}

void mota_add_item_effect(mota_project *project, const mota_json *item, const mota_json *floor)
{
    const mota_json *effect = mota_member(item, "itemEffect");
    bool understood = effect->type == JSON_STRING || !mota_is_set(effect);
    for (const char *at = effect->type == JSON_STRING ? effect->text : ""; understood && *at;) {
        const char *end = at + strcspn(at, ";\n");
        char statement[MAX_STATEMENT];
        understood = translate(project, at, end, floor, statement) &&
                     add_statement(project, item, statement);
        at = end + (*end != '\0');
    }
    if (!understood)
        mota_unsupported(project, effect, "itemEffect of %s", item->key);
}
