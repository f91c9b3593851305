/* A played game as text: "Case 1: 2", then one line for each query, as in "COIN1 RAM DICE2 NE". */
#include "coins.h"

#include <inttypes.h>
#include <puzzle/read.h>

enum { MOVES_IN_QUERY = 4 };

static void write_answer(const pz_level *level, const pz_answer *answer, pz_host *host)
{
    (void)level;
    pz_print(host, "Case %" PRIu64 ": %" PRIu64 "\n", host->case_number, answer->cost);
    const char *query = answer->moves.text;
    size_t names = 0;
    for (size_t index = 1; index <= answer->moves.length; index++) {
        const char *end = answer->moves.text + index;
        if (index == answer->moves.length || (*end == ' ' && ++names % MOVES_IN_QUERY == 0)) {
            pz_print(host, "%.*s\n", (int)(end - query), query);
            query = end + 1;
        }
    }
}

static void read_case_number(pz_host *host)
{
    static const char *const heading[] = { "Case", NULL };
    pz_read_keyword(host, "the heading of an answer", heading);
    pz_span number = pz_read_word(host, "the case number");
    if (number.text[number.length - 1] != ':')
        pz_fail(host, number.text + number.length, "expected ':' after the case number");
    number.length--;
    int64_t due = (int64_t)host->case_number;
    pz_parse_integer(host, number, "the case number", due, due);
}

/* No move starts as "Case" does. */
static bool answer_is_over(pz_host *host)
{
    const char *next = pz_peek(host);
    return *next == '\0' || strncmp(next, "Case", strlen("Case")) == 0;
}

static void read_answer(const pz_level *level, pz_host *host, pz_answer *answer)
{
    (void)level;
    read_case_number(host);
    answer->solved = true;
    answer->cost = (pz_cost)pz_read_integer(host, "the number of queries", 0, INT64_MAX);
    pz_end_line(host);
    answer->moves.text = pz_peek(host);
    for (size_t names = 1; !answer_is_over(host); names++) {
        pz_span name = pz_read_word(host, "a move");
        answer->moves.length = (size_t)(name.text + name.length - answer->moves.text);
        if (names % MOVES_IN_QUERY == 0)
            pz_end_line(host);
    }
}

static void explain(const pz_level *level, const void *state, const char *name, pz_host *host)
{
    (void)level;
    (void)name;
    const position *now = state;
    if (now->stage == PICK_COIN)
        pz_print(host, "a query starts with a coin:");
    else if (now->stage == PICK_DIE)
        pz_print(host, "%s needs a die:", coins_move_names[now->action]);
    else
        pz_print(host, "%s shows",
                 coins_move_names[now->stage == TOSS_COIN ? now->coin : now->die]);
    move_range legal = coins_legal_moves(now);
    for (pz_move index = 0; index < legal.count; index++) {
        const char *joint = index == 0 ? "" : index + 1 < legal.count ? "," : " or";
        pz_print(host, "%s %s", joint, coins_move_names[legal.first + index]);
    }
}

const pz_notation coins_notation = {
    .write_answer = write_answer,
    .read_answer = read_answer,
    .explain = explain,
    .skip_level = coins_skip_level,
};
