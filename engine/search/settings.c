#include "search/settings.h"

#define FIELD(field) .name = #field, .offset = offsetof(pz_search_settings, field)

static const char *const ties[] = { "game", "first", "any", NULL };
static const char *const stores[] = { "auto", "hash", "ranked", NULL };
static const char *const orders[] = { "game", "heuristic", NULL };
static const char *const endings[] = { "proof", "first", NULL };
static const char *const table_uses[] = { "auto", "shared", "own", NULL };

const pz_option pz_search_options[] = {
    { FIELD(strategy), .kind = PZ_OPTION_TEXT, .fallback = "auto",
      .help = "how to search; `engine list` shows the strategies" },
    { FIELD(heuristic), .kind = PZ_OPTION_TEXT,
      .help = "a plugin with a heuristic, in place of the game's own" },
    { FIELD(ties), .kind = PZ_OPTION_CHOICE, .choices = ties, .fallback = "game",
      .help = "which optimal solution to give: the first in move order, or any" },
    { FIELD(store), .kind = PZ_OPTION_CHOICE, .choices = stores, .fallback = "auto",
      .help = "how seen states are kept: a hash table, or an array by rank" },
    { FIELD(order), .kind = PZ_OPTION_CHOICE, .choices = orders, .fallback = "game",
      .help = "try moves in the game's order, or best estimate first" },
    { FIELD(max_depth), .kind = PZ_OPTION_INTEGER, .fallback = "-1", .min = -1, .max = INT64_MAX,
      .help = "where explore stops; -1 is nowhere" },
    { FIELD(max_cost), .kind = PZ_OPTION_INTEGER, .fallback = "-1", .min = -1, .max = INT64_MAX,
      .help = "look for no solution that costs more; -1 is no limit" },
    { FIELD(weight), .kind = PZ_OPTION_REAL, .fallback = "2", .min = 1, .max = 1000,
      .help = "how much wastar trusts the heuristic" },
    { FIELD(beam_width), .kind = PZ_OPTION_INTEGER, .fallback = "1000", .min = 1, .max = INT32_MAX,
      .help = "states that beam keeps at each depth" },
    { FIELD(stop_at), .kind = PZ_OPTION_CHOICE, .choices = endings, .fallback = "proof",
      .help = "where anytime ends: at a proof, or at its first solution" },
    { FIELD(extensions), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "use what a game offers beyond its core rules" },
    { FIELD(macro), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "search the game's macro moves, if it has them" },
    { FIELD(pruning), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "skip moves that the game calls needless" },
    { FIELD(dominance), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "drop states that are no better than one already reached" },
    { FIELD(patterns), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "build pattern databases from the game's abstractions" },
    { FIELD(in_place), .kind = PZ_OPTION_SWITCH, .fallback = "on",
      .help = "let idastar use the game's working positions" },
    { FIELD(tables), .kind = PZ_OPTION_CHOICE, .choices = table_uses, .fallback = "auto",
      .help = "use any pattern database at hand, or only those that the case has earned" },
    { FIELD(table_cache), .kind = PZ_OPTION_TEXT,
      .help = "a folder that keeps pattern databases between runs" },
    { FIELD(checkpoint), .kind = PZ_OPTION_INPUT_FILE,
      .help = "a folder in which a long search saves itself, to be resumed" },
    { FIELD(time_limit), .kind = PZ_OPTION_DURATION, .fallback = "0",
      .help = "time for each case; 0 is no limit" },
    { FIELD(node_limit), .kind = PZ_OPTION_INTEGER, .fallback = "0",
      .help = "states to expand in each case; 0 is no limit" },
    { FIELD(memory_limit), .kind = PZ_OPTION_SIZE, .fallback = "0",
      .help = "memory for the whole process; 0 is most of what the machine allows" },
    { 0 },
};
