#include "search/declared/report.h"

#include <inttypes.h>

static void report_rewriting(const pz_rewriting *rewriting, pz_text *lines)
{
    const pz_recoding *recoding = &rewriting->merged;
    const pz_walks *walks = &rewriting->walks;
    if (rewriting->narrowing.task)
        pz_text_printf(lines, "derived narrowing: %zu values do the work of %zu\n",
                       rewriting->narrowing.task->fact_count, rewriting->declared->fact_count);
    if (recoding->task)
        pz_text_printf(lines, "derived groups: %zu variables do the work of %zu\n",
                       recoding->task->variable_count, recoding->from->variable_count);
    if (rewriting->product.task)
        pz_text_printf(lines, "derived product: merges %zu variables into %zu\n",
                       rewriting->product.merged_count, rewriting->product.bundle_count);
    if (rewriting->dual.task)
        pz_text_printf(lines, "derived dual: notes which piece lies in each of %zu places\n",
                       rewriting->dual.groups.count);
    if (rewriting->avatar.task)
        pz_text_printf(lines, "derived avatar: notes which of %" PRIu32 " cells the player is in\n",
                       rewriting->avatar.group.size);
    if (rewriting->implications.task)
        pz_text_printf(lines,
                       "derived implications: adds %zu conditions, and drops %zu variables\n",
                       rewriting->implications.added, rewriting->implications.dropped);
    if (rewriting->census.task)
        pz_text_add(lines, "derived census: the goal says where some pieces are not\n");
    if (rewriting->trapped_actions > 0)
        pz_text_printf(lines, "derived traps: drops %zu moves that lead to dead ends\n",
                       rewriting->trapped_actions);
    if (rewriting->multiset.size)
        pz_text_add(lines, "derived multiset: only goals with the start's pieces count\n");
    if (walks->task)
        pz_text_printf(
            lines,
            "derived walks: %zu moves between %zu stops do the work of %zu between %zu places\n",
            walks->task->action_count, walks->stop_count, walks->from->action_count,
            walks->place_count);
}

static void report_proofs(const pz_derivation *derivation, const uint64_t *savings, pz_text *lines)
{
    const pz_move_pruning *pruning = derivation->move_pruning;
    size_t actions = derivation->task->action_count;
    if (derivation->orbits.group_size)
        pz_text_printf(lines, "derived symmetry: a stored state stands for up to %zu\n",
                       derivation->orbits.group_size);
    if (derivation->invariants)
        pz_text_printf(lines, "derived invariants: refuted %" PRIu64 " starts\n",
                       savings[PZ_SAVED_BY_INVARIANTS]);
    if (derivation->grading)
        pz_text_printf(
            lines,
            "derived grading: all solutions cost the same; known failures cut off %" PRIu64
            " states\n",
            savings[PZ_SAVED_BY_FAILURES]);
    if (pruning && pruning->pairs_ruled_out)
        pz_text_printf(lines, "derived move pruning: rules out %zu of %zu pairs of moves\n",
                       pruning->pairs_ruled_out, actions * actions);
}

static void report_databases(const pz_databases *databases, uint64_t saved, pz_text *lines)
{
    const pz_pattern_plan *plan = &databases->plan;
    pz_text_printf(lines, "derived patterns: the %s of ",
                   plan->scheme & PZ_SCHEME_ADDITIVE ? "sum" : "greatest");
    for (size_t i = 0; i < plan->count; i++)
        pz_text_printf(lines, "%s%zu", i ? ", " : "", plan->patterns[i].count);
    pz_text_printf(lines, " %s in %zu entries",
                   plan->scheme & PZ_SCHEME_TOKENS ? "tokens" : "variables", plan->entries);
    if (databases->loaded)
        pz_text_add(lines, " from the cache");
    if (databases->view_count > 1)
        pz_text_printf(lines, ", over %zu mirror images", databases->view_count);
    pz_text_printf(lines, "; cut off %" PRIu64 " states\n", saved);
    if (databases->dispatch.hub)
        pz_text_add(lines, "derived dispatch: each move tells where to look for the next\n");
}

static void report_bounds(const pz_derivation *derivation, const uint64_t *savings, pz_text *lines)
{
    if (derivation->databases)
        report_databases(derivation->databases, savings[PZ_SAVED_BY_PATTERNS], lines);
    if (derivation->gaps)
        pz_text_printf(
            lines,
            "derived gaps: a move parts at most %zu of %zu pairs of neighbours; cut off %" PRIu64
            " states\n",
            derivation->gaps->chain.most_parted, derivation->gaps->chain.count,
            savings[PZ_SAVED_BY_GAPS]);
    size_t subgoals = 0;
    for (size_t i = 0; i < derivation->tour_count; i++)
        subgoals += (size_t)__builtin_popcountll(derivation->tours[i].of_goal);
    if (derivation->tours)
        pz_text_printf(lines,
                       "derived tours: %zu things for %zu walker%s to fetch; cut off %" PRIu64
                       " states\n",
                       subgoals, derivation->tour_count, derivation->tour_count == 1 ? "" : "s",
                       savings[PZ_SAVED_BY_TOURS]);
    if (savings[PZ_SAVED_BY_POTENTIALS])
        pz_text_printf(lines, "derived potentials: cut off %" PRIu64 " states\n",
                       savings[PZ_SAVED_BY_POTENTIALS]);
}

static void report_perimeter(pz_perimeter *perimeter, uint64_t saved, pz_text *lines)
{
    pthread_rwlock_rdlock(&perimeter->lock);
    if (perimeter->exists) {
        pz_text_printf(lines, "derived reverse: keeps %zu states%s, ", perimeter->size,
                       perimeter->array.seen ? " by rank" : "");
        if (perimeter->radius == PZ_EXHAUSTED)
            pz_text_add(lines, "all that can be solved");
        else
            pz_text_printf(lines, "with all that cost less than %" PRIu64, perimeter->radius);
        pz_text_printf(lines, "; shortened %" PRIu64 " searches\n", saved);
    }
    pthread_rwlock_unlock(&perimeter->lock);
}

static void report_regions(const pz_regions *regions, uint64_t saved, pz_text *lines)
{
    size_t states = 0;
    for (size_t i = 0; i < regions->count; i++)
        states += regions->finished[i].states.count;
    if (states > 0)
        pz_text_printf(lines,
                       "derived regions: keeps the distances of %zu states; answered %" PRIu64
                       " starts\n",
                       states, saved);
}

static void report_methods(const pz_portfolio *portfolio, pz_text *lines)
{
    pz_text_add(lines, "derived methods:");
    const char *separator = " ";
    for (pz_method_choice choice = PZ_METHOD_AUTO + 1; choice < PZ_METHOD_END; choice++) {
        const pz_method_record *record = &portfolio->standings.records[choice];
        if (record->work == 0 && record->cases_finished == 0)
            continue;
        pz_text_printf(lines, "%s%s had %.0f%% of the work and finished %" PRIu64, separator,
                       pz_method_names[choice],
                       100.0 * (double)record->work / (double)(portfolio->standings.work + 1),
                       record->cases_finished);
        separator = "; ";
    }
    pz_text_add(lines, *separator == ' ' ? " none has run\n" : "\n");
}

void pz_portfolio_report(pz_portfolio *portfolio, pz_text *lines)
{
    const pz_derivation *derivation = portfolio->shared.derivation;
    pthread_mutex_lock(&portfolio->lock);
    report_rewriting(&derivation->rewriting, lines);
    report_proofs(derivation, portfolio->savings, lines);
    report_bounds(derivation, portfolio->savings, lines);
    report_perimeter(&portfolio->shared.perimeter, portfolio->savings[PZ_SAVED_BY_PERIMETER],
                     lines);
    report_regions(&portfolio->shared.regions, portfolio->savings[PZ_SAVED_BY_REGIONS], lines);
    report_methods(portfolio, lines);
    pthread_mutex_unlock(&portfolio->lock);
}
