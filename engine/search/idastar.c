#include "search/strategy.h"

static const char *lacks(const pz_search *search)
{
    (void)search;
    return "a strategy that is not built yet";
}

const pz_strategy pz_idastar = { .name = "idastar", .summary = "not built yet", .lacks = lacks };
