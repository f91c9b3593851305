#include "model/derived/rewriting/rewriting.h"

#include "model/derived/rewriting/sorting.h"
#include "model/derived/rewriting/traps.h"

/* Goes on with a rewritten task, if there is one, and restates the start for it. */
static void adopt(pz_rewriting *self, const pz_task *rewritten, const uint64_t *declared,
                  uint64_t *state)
{
    self->stepwise = rewritten ? rewritten : self->stepwise;
    pz_rewrite_state(self, declared, state);
}

void pz_rewriting_init(pz_rewriting *self, const pz_task *task, const pz_switches *switches,
                       const uint64_t *declared)
{
    *self = (pz_rewriting){ task, task };
    uint64_t state[PZ_MAX_STATE_WORDS];
    if (switches->narrowing)
        pz_narrowing_init(&self->narrowing, self->stepwise, declared, switches->for_one_start);
    adopt(self, self->narrowing.task, declared, state);
    if (switches->groups)
        pz_recoding_init(&self->merged, PZ_MERGE_FLAGS, self->stepwise, state);
    adopt(self, self->merged.task, declared, state);
    if (switches->product)
        pz_product_init(&self->product, self->stepwise);
    adopt(self, self->product.task, declared, state);
    if (switches->dual)
        pz_recoding_init(&self->dual, PZ_TAKE_DUAL, self->stepwise, state);
    adopt(self, self->dual.task, declared, state);
    if (switches->avatar)
        pz_avatar_init(&self->avatar, self->stepwise, state);
    adopt(self, self->avatar.task, declared, state);
    if (switches->implications)
        pz_implications_init(&self->implications, self->stepwise, state);
    if (!self->implications.task && !switches->reverse)
        pz_implications_free(&self->implications);
    adopt(self, self->implications.task, declared, state);
    if (switches->census)
        pz_census_init(&self->census, self->stepwise, state);
    adopt(self, self->census.task, declared, state);
    self->trapped_actions = self->stepwise->action_count;
    if (switches->traps)
        self->safe = pz_task_avoid_traps(self->stepwise);
    adopt(self, self->safe, declared, state);
    self->trapped_actions -= self->stepwise->action_count;
    if (switches->sorting)
        self->sorted = pz_task_sort(self->stepwise);
    adopt(self, self->sorted, declared, state);
    if (switches->walks)
        pz_walks_init(&self->walks, self->stepwise, state);
    if (switches->multiset && switches->reverse && !self->walks.task)
        pz_multiset_init(&self->multiset, self->stepwise, state);
}

void pz_rewriting_free(pz_rewriting *self)
{
    pz_multiset_free(&self->multiset);
    pz_walks_free(&self->walks);
    pz_task_free(self->sorted);
    pz_task_free(self->safe);
    pz_task_free(self->census.task);
    pz_implications_free(&self->implications);
    pz_avatar_free(&self->avatar);
    pz_recoding_free(&self->dual);
    pz_product_free(&self->product);
    pz_recoding_free(&self->merged);
    pz_narrowing_free(&self->narrowing);
}

bool pz_rewrite_state(const pz_rewriting *self, const uint64_t *state, uint64_t *stepwise)
{
    pz_state_assign(stepwise, state, self->declared->words);
    if ((self->narrowing.task && !pz_narrow(&self->narrowing, stepwise)) ||
        (self->merged.task && !pz_recode(&self->merged, stepwise)))
        return false;
    if (self->product.task)
        pz_product_translate(&self->product, stepwise);
    if ((self->dual.task && !pz_recode(&self->dual, stepwise)) ||
        (self->avatar.task && !pz_avatar_translate(&self->avatar, stepwise)) ||
        (self->implications.mutexes && !pz_implications_translate(&self->implications, stepwise)) ||
        !pz_census_fits(&self->census, stepwise) || !pz_multiset_holds(&self->multiset, stepwise))
        return false;
    const pz_walks *walks = &self->walks;
    uint64_t composed[PZ_MAX_STATE_WORDS];
    return !walks->task || walks->walkers.count == 1 ||
           pz_walks_translate(walks, stepwise, composed);
}
