#include "chance/settings.h"

#define FIELD(field) .name = #field, .offset = offsetof(pz_chance_settings, field)

const pz_option pz_chance_options[] = {
    { FIELD(games), .kind = PZ_OPTION_INTEGER, .fallback = "1", .min = 1, .max = INT32_MAX,
      .help = "games to play on each level; more than one prints a summary" },
    { FIELD(nodes), .kind = PZ_OPTION_INTEGER, .fallback = "2000", .min = 1, .max = INT64_MAX,
      .help = "about how many states expectimax may expand for one choice" },
    { FIELD(depth), .kind = PZ_OPTION_INTEGER, .fallback = "0", .max = PZ_MAX_LOOKAHEAD,
      .help = "turns that expectimax looks ahead; 0 is as many as the nodes allow" },
    { FIELD(patience), .kind = PZ_OPTION_INTEGER, .fallback = "1000", .min = 1, .max = INT32_MAX,
      .help = "choices in a game after which expectimax thinks less and less" },
    { FIELD(tolerance), .kind = PZ_OPTION_REAL, .fallback = "0.00001", .max = 1,
      .help = "the error that exact may leave in the expected cost" },
    { FIELD(game_time), .kind = PZ_OPTION_DURATION, .fallback = "12s",
      .help = "the time that a judge allows for one game; 0 is no limit" },
    { 0 },
};
