/* The [chance] section. */
#ifndef PZ_CHANCE_SETTINGS_H
#define PZ_CHANCE_SETTINGS_H

#include <puzzle/option.h>
#include <stdbool.h>

/* The most turns that expectimax looks ahead. */
#define PZ_MAX_LOOKAHEAD 64

typedef struct pz_chance_settings {
    int64_t games;
    int64_t nodes;
    int64_t depth; /* 0: as `nodes` allows */
    int64_t patience;
    double tolerance;
    double game_time; /* 0: no limit */
} pz_chance_settings;

extern const pz_option pz_chance_options[];

/* The strategies for games with dice, in the order of their table: false past the last. */
bool pz_chance_strategy_describe(size_t index, const char **name, const char **summary);

#endif
