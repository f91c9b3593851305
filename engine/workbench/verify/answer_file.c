#include "workbench/verify/answer_file.h"

#include "chance/dice.h"
#include "search/maximise/score.h"

#include <ctype.h>
#include <inttypes.h>
#include <puzzle/read.h>
#include <stdlib.h>
#include <strings.h>

#define LABEL "Case"
#define GAP " \t"

enum { DECIMAL = 10 };

typedef struct reading {
    pz_source *source;
    const pz_notation *notation; /* or NULL */
    const pz_level *level;
    pz_answer *answer;
    bool has_score;
} reading;

/* The number of the label that starts at `place`, or 0. If `rest` is not NULL, it gets the rest of
 * the line. */
static uint64_t label_at(pz_source *source, const char *place, pz_span *rest)
{
    const char *end = pz_source_line_end(source, place);
    if (strncasecmp(place, LABEL, strlen(LABEL)) != 0)
        return 0;
    const char *digits = place + strlen(LABEL) + strspn(place + strlen(LABEL), GAP);
    if (!isdigit((unsigned char)*digits))
        return 0;
    char *colon;
    uint64_t number = strtoull(digits, &colon, DECIMAL);
    if (*colon != ':')
        return 0;
    if (rest) {
        const char *start = colon + 1 + strspn(colon + 1, GAP);
        while (end > start && pz_is_space(end[-1]))
            end--;
        *rest = (pz_span){ start, (size_t)(end - start) };
    }
    return number;
}

static const char *next_text(pz_source *source)
{
    return pz_source_skip_space(source, source->cursor);
}

uint64_t pz_answer_next_label(pz_source *source)
{
    return label_at(source, next_text(source), NULL);
}

void pz_answer_skip(pz_source *source)
{
    do {
        source->cursor = pz_source_line_end(source, next_text(source));
        pz_source_forget(source);
    } while (*next_text(source) != '\0' && !pz_answer_next_label(source));
}

static bool says(pz_span text, const char *words)
{
    return text.length == strlen(words) && strncasecmp(text.text, words, text.length) == 0;
}

static void read_default_format(pz_host *host, const reading *asked)
{
    pz_span rest = { "", 0 };
    if (label_at(asked->source, host->cursor, &rest) != host->case_number)
        pz_fail(host, host->cursor, "expected \"" LABEL " %" PRIu64 ":\"", host->case_number);
    pz_read_line(host);
    if (says(rest, "unsolvable"))
        return;
    pz_answer *answer = asked->answer;
    answer->solved = true;
    answer->cost =
        (pz_cost)pz_parse_integer(host, rest, asked->has_score ? "the score" : "the cost",
                                  asked->has_score ? -INT64_MAX : 0, INT64_MAX);
    if (asked->notation && asked->notation->omits_moves)
        return;
    const char *next = pz_peek(host);
    answer->moves = (pz_span){ next, 0 };
    /* A long solution may be wrapped, so it runs up to the next label. */
    for (; *next != '\0' && !label_at(asked->source, next, NULL); next = pz_peek(host)) {
        host->cursor = next;
        pz_span line = pz_read_line(host);
        answer->moves.length = (size_t)(line.text + line.length - answer->moves.text);
    }
}

/* What `solve` prints for a case that it has not answered. */
static bool is_no_answer(pz_span rest)
{
    return says(rest, "limit") || says(rest, "gave up") || says(rest, "error");
}

bool pz_answer_next_is_none(pz_source *source)
{
    pz_span rest;
    return label_at(source, next_text(source), &rest) && is_no_answer(rest);
}

static void read_answer(pz_host *host, void *context)
{
    const reading *asked = context;
    host->cursor = pz_peek(host);
    pz_span rest = { "", 0 };
    uint64_t label = label_at(asked->source, host->cursor, &rest);
    if (label == host->case_number && is_no_answer(rest))
        pz_fail(host, rest.text, "no answer: the file says \"%.*s\"", (int)rest.length, rest.text);
    if (asked->notation && asked->notation->read_answer)
        asked->notation->read_answer(asked->level, host, asked->answer);
    else
        read_default_format(host, asked);

    const char *next = pz_peek(host);
    if (label && *next != '\0' && !label_at(asked->source, next, NULL))
        pz_fail(host, next, "unexpected text after the answer");
}

/* Whatever the file holds is its writer's fault, bytes that are no text included. A failure of the
 * disk is not, and names no place in the file. */
static void blame_writer(const pz_source *source, pz_error *error)
{
    if (error->kind == PZ_ERROR_INPUT && (!source->failure.kind || source->failure.has_place))
        error->kind = PZ_ERROR_WRONG;
}

bool pz_answer_read(pz_source *source, pz_query query, pz_answer *answer)
{
    *answer = (pz_answer){ 0 };
    source->exact_numbers = true;
    bool missing =
        *next_text(source) == '\0' || pz_answer_next_label(source) > query.puzzle->origin.number;
    if (missing && !source->failure.kind)
        return pz_error_set(query.error, PZ_ERROR_WRONG, "the answer is missing");

    reading asked = {
        source, pz_case_extension(query, query.puzzle->setup->game->extensions, PZ_EXT_NOTATION),
        query.puzzle->level, answer, pz_scoring_of(query.puzzle->setup->game)
    };
    if (pz_case_call_reading(query, source, read_answer, &asked, NULL))
        return true;
    blame_writer(source, query.error);
    pz_answer_skip(source);
    return false;
}

bool pz_answers_check_end(pz_source *source, pz_error *error)
{
    const char *next = next_text(source);
    if (*next != '\0')
        pz_source_error(source, next, error, "there are more answers than levels");
    else if (source->failure.kind)
        *error = source->failure;
    else
        return true;
    blame_writer(source, error);
    return false;
}

bool pz_answers_can_be_read(const pz_game *game, pz_error *error)
{
    const pz_notation *notation = pz_extension_functions(game->extensions, PZ_EXT_NOTATION);
    if (pz_chance_of(game))
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "%s has dice, so no answer is the right one; use --moves to check a "
                            "game that was played, or `engine judge` to try a player",
                            game->name);
    return !notation || !notation->write_answer || notation->read_answer ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "%s has an answer format of its own, but its notation extension lacks "
                        "read_answer; use --moves",
                        game->name);
}
