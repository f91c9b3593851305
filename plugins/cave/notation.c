/* The contest's answer format, and why a move is not legal. */
#include "patrol.h"

#include <puzzle/ext/notation.h>
#include <puzzle/read.h>

#include <inttypes.h>

/* The contest's two words for "no way out". */
#define DEFEAT "胜败兵家事不期"
#define TRY_AGAIN "卷土重来是大侠"

static void write_answer(const pz_level *level, const pz_answer *answer, pz_host *host)
{
    (void)level;
    if (answer->solved)
        pz_print(host, "Case %" PRIu64 ": %" PRIu64 "\n", host->case_number, answer->cost);
    else
        pz_print(host, "Case %" PRIu64 ": " DEFEAT " " TRY_AGAIN "\n", host->case_number);
}

static void read_case_label(pz_host *host)
{
    pz_read_keyword(host, "the start of an answer", (const char *const[]){ "Case", NULL });
    pz_span label = pz_read_word(host, "the case number");
    if (label.text[--label.length] != ':' || label.length == 0)
        pz_fail(host, label.text, "expected \"%" PRIu64 ":\"", host->case_number);
    int64_t number = pz_parse_integer(host, label, "the case number", 1, INT64_MAX);
    if ((uint64_t)number != host->case_number)
        pz_fail(host, label.text, "expected the answer to case %" PRIu64 ", not case %" PRId64,
                host->case_number, number);
}

static void read_answer(const pz_level *level, pz_host *host, pz_answer *answer)
{
    (void)level;
    read_case_label(host);
    pz_span word = pz_read_word(host, "the time");
    answer->solved = word.length != strlen(DEFEAT) || memcmp(word.text, DEFEAT, word.length) != 0;
    if (answer->solved)
        answer->cost = (pz_cost)pz_parse_integer(host, word, "the time", 0, INT64_MAX);
    else
        pz_read_keyword(host, "the rest of the answer", (const char *const[]){ TRY_AGAIN, NULL });
    pz_end_line(host);
}

static void explain_sight(const pz_level *level, cave_spot hero, uint64_t second, pz_host *host)
{
    const cave_patrol *watcher = cave_watcher(level, hero, second);
    if (!watcher)
        return;
    cave_spot now = cave_monster_at(watcher, second).at, home = cave_monster_at(watcher, 0).at;
    pz_print(host, "seen by the monster at %d,%d", now.row + 1, now.col + 1);
    if (second == 0)
        pz_print(host, " before the first move");
    else if (!cave_same_spot(now, home))
        pz_print(host, ", which started at %d,%d", home.row + 1, home.col + 1);
}

static void explain(const pz_level *level, const void *state, const char *name, pz_host *host)
{
    static const char letters[] = CAVE_MOVE_LETTERS;
    const char *letter = strlen(name) == 1 ? strchr(letters, name[0]) : NULL;
    if (!letter) {
        pz_print(host, "is not one of the moves ^ v < > .");
        return;
    }

    cave_spot to = cave_after(cave_hero(state), (pz_move)(letter - letters));
    if (level->start_is_seen)
        explain_sight(level, level->start, 0, host);
    else if (cave_second(state) >= level->horizon)
        pz_print(host, "goes past the horizon, second %" PRIu64, level->horizon);
    else if (!cave_is_on_map(level, to))
        pz_print(host, "leaves the map");
    else if (!cave_is_open(level, to))
        pz_print(host, "walks into the wall at %d,%d", to.row + 1, to.col + 1);
    else
        explain_sight(level, to, cave_second(state) + 1, host);
}

const pz_notation cave_notation = {
    .write_answer = write_answer,
    .read_answer = read_answer,
    .omits_moves = true,
    .explain = explain,
    .skip_level = cave_skip_level,
};
