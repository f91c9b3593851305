#include "model/switches.h"

#include "config/option.h"

#include <string.h>

#define FIELD(field) .name = "derive_" #field, .offset = offsetof(pz_switches, field)
#define SWITCH(field) FIELD(field), .kind = PZ_OPTION_SWITCH, .fallback = "on"

const char *const pz_method_names[] = { "auto",  "gaps",          "dfs", "idastar",
                                        "astar", "bidirectional", NULL };

const pz_option pz_switch_options[] = {
    { FIELD(after), .kind = PZ_OPTION_INTEGER, .fallback = "2048", .max = INT32_MAX,
      .help = "states that auto expands before it derives anything" },
    { FIELD(method), .kind = PZ_OPTION_CHOICE, .choices = pz_method_names, .fallback = "auto",
      .help = "the one search to run on what is derived, where it applies" },
    { SWITCH(narrowing), .help = "leave out the values that a variable can never get" },
    { SWITCH(groups), .help = "merge flags of which exactly one is set into one variable" },
    { SWITCH(product), .help = "merge variables that are used together, such as x and y" },
    { SWITCH(dual), .help = "note which piece is in each place, not the place of each piece" },
    { SWITCH(avatar),
      .help = "give a variable of its own to a player who is a value of the cells" },
    { SWITCH(implications),
      .help = "state what is true anyway, and drop variables that add nothing" },
    { SWITCH(census), .help = "complete a goal that places every piece of a kind" },
    { SWITCH(traps), .help = "drop the moves after which something stays wrong for ever" },
    { SWITCH(sorting), .help = "group the moves by a fact that they need, to find them sooner" },
    { SWITCH(walks), .help = "join each walk to the move that ends it" },
    { SWITCH(symmetry), .help = "treat mirror images of a state as one" },
    { SWITCH(move_pruning), .help = "skip pairs of moves that a better sequence replaces" },
    { SWITCH(reverse), .help = "search back from the goals, and keep that for later cases" },
    { SWITCH(multiset), .help = "search back only from goals with the same pieces as the start" },
    { SWITCH(ranks), .help = "keep the states round the goals in an array, once they are many" },
    { SWITCH(regions), .help = "solve all that a start can reach, for later cases" },
    { SWITCH(invariants), .help = "refute starts by sums and parities that no move changes" },
    { SWITCH(patterns), .help = "build pattern databases" },
    { SWITCH(dispatch), .help = "find the moves from where the last one left the blank" },
    { SWITCH(gaps), .help = "bound the cost by neighbours that do not belong together" },
    { SWITCH(tours), .help = "bound the cost of visiting the places where things are left to do" },
    { SWITCH(potentials), .help = "bound the cost by weighted sums that a linear program finds" },
    { 0 },
};

bool pz_switches_equal(const pz_switches *a, const pz_switches *b)
{
    for (const pz_option *option = pz_switch_options; option->name; option++)
        if (memcmp((const char *)a + option->offset, (const char *)b + option->offset,
                   pz_option_size(option)) != 0)
            return false;
    return true;
}
