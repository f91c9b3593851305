/* What can be shown about a tower's things from their scripts: which can be taken at once, which
 * can wait, and when more of a variable is no worse. Every shortcut of the search rests on these.
 */
#ifndef MOTA_TRAITS_H
#define MOTA_TRAITS_H

#include "level.h"

/* A set of variables. The last bit stands for all from there on, and nothing is shown of them. */
typedef uint64_t mota_variables;
enum { TRACKED_VARIABLES = 63 };

static inline mota_variables mota_only(int64_t variable)
{
    return UINT64_C(1) << (variable < TRACKED_VARIABLES ? variable : TRACKED_VARIABLES);
}

#define MOTA_REWARDS (mota_only(MONEY) | mota_only(EXPERIENCE))

/* The variables for which the usual reasoning fails. */
typedef struct mota_hazards {
    /* More may be worse, as attack is against a monster that counters. */
    mota_variables unordered;
    /* A gain may be worth less sooner than later, as HP is before a vampire. Holds the above. */
    mota_variables untimely;
} mota_hazards;

enum mota_trait {
    /* Past its fight, it only adds to the variables in `gives`, and opens walls and plain doors. */
    GIFT = 1 << 0,
    /* A gift that is an item, gives only HP, and is no script's to remove. */
    POTION = 1 << 1,
    /* A door or a monster with no script, whose cost does not rise as the hero grows. */
    TOLL = 1 << 2,
    /* Its outcome may depend on which fights came before, other than by the HP that they took. */
    FOLLOWS_FIGHTS = 1 << 3,
    /* The same, but only because it offers something for money or experience. */
    SELLS = 1 << 4,
    /* Its script may make use of HP: it wins, multiplies HP or takes some. */
    USES_HP = 1 << 5,
    /* Its script may change the cost of a fight. */
    CHANGES_FIGHTS = 1 << 6,
    WINS = 1 << 7,
    MULTIPLIES_HP = 1 << 8,
    /* Another script than its own may hide it, remove it or show it. */
    REMOTE = 1 << 9
};

typedef struct mota_thing_traits {
    unsigned flags;
    mota_variables gives, takes; /* of those that matter */
    int64_t healing;             /* of a potion */
} mota_thing_traits;

/* The hazards that last while any of these things remains. */
typedef struct mota_hazard_source {
    mota_hazards hazards;
    uint64_t *things;
} mota_hazard_source;

typedef struct mota_traits {
    mota_thing_traits *things;
    bool *matters;               /* for each variable: something reads it */
    double most[HERO_VARIABLES]; /* that each can ever be; INFINITY if that is not known */
    mota_hazards lasting;
    mota_hazard_source *sources;
    int source_count;
    uint64_t *of_monster; /* for each kind of monster, a set of things */
    /* Sets of things. */
    uint64_t *lasting_gates; /* those that never close again */
    uint64_t *potions, *gift_monsters;
    /* The graph is two-way, and every trigger fires with the move that makes its condition true. So
     * moves that commute in their effects can change places. */
    bool orderly;

    double potion_size; /* the usual one, which sets the scale of all guesses */
} mota_traits;

/* Fills in the level's `traits`, unless another extension has. */
void mota_find_traits(pz_level *level, pz_host *host);

mota_hazards mota_hazards_in(const pz_level *level, const mota_state *state);

/* A guess at what one of a variable is worth in HP, if doors take it. */
static inline double mota_key_worth(const pz_level *level, int variable)
{
    static const double potions[KEY_COLOURS] = { 0.7, 2, 4, 6 };
    int colour = variable - YELLOW_KEY;
    return level->traits->potion_size * (colour < KEY_COLOURS ? potions[colour] : 1);
}

/* Likewise for a coin, or a point of experience. */
static inline double mota_coin_worth(const pz_level *level)
{
    return level->traits->potion_size / 50;
}

static inline bool mota_is(const pz_level *level, uint64_t thing, unsigned traits)
{
    return level->traits->things[thing].flags & traits;
}

#endif
