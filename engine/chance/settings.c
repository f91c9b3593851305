#include "chance/settings.h"

const pz_option pz_chance_options[] = { { 0 } };

bool pz_chance_strategy_describe(size_t index, const char **name, const char **summary)
{
    *name = "expectimax";
    *summary = "not built yet";
    return index == 0;
}
