#include "model/derived/estimator.h"

/* In rough nanoseconds. */
enum { DATABASE_WORK = 100000000 };

pz_derivation *pz_estimator_new(const pz_task *task, const pz_switches *switches,
                                const uint64_t *state, pz_budget *budget)
{
    pz_switches wanted = *switches;
    wanted.walks = wanted.tours = wanted.reverse = false;
    pz_derivation *estimator = pz_derivation_new(task, &wanted, state);
    uint64_t stepwise[PZ_MAX_STATE_WORDS];
    if (!estimator || !pz_rewrite_state(&estimator->rewriting, state, stepwise))
        return estimator;
    pz_database_order order = { .cache = "", .budget = budget };
    int64_t credit = switches->after ? DATABASE_WORK : 0;
    const pz_databases *before;
    do
        before = estimator->databases;
    while (pz_derivation_grow_databases(estimator, stepwise, order, credit) &&
           estimator->databases != before);
    return estimator;
}

pz_cost pz_estimator_estimate(const pz_derivation *estimator, const uint64_t *state)
{
    uint64_t stepwise[PZ_MAX_STATE_WORDS];
    if (!pz_rewrite_state(&estimator->rewriting, state, stepwise))
        return 0;
    const pz_databases *databases = estimator->databases;
    pz_cost by_gaps = estimator->gaps ? pz_gaps_estimate(estimator->gaps, stepwise) : 0;
    pz_cost by_patterns = databases && pz_databases_cover(databases, stepwise, false)
                              ? pz_databases_estimate(databases, stepwise)
                              : 0;
    return by_gaps > by_patterns ? by_gaps : by_patterns;
}
