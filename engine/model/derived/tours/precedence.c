#include "model/derived/tours/precedence.h"

typedef struct reach {
    uint64_t places, done;
    uint64_t alongside; /* what can be done by the same action as the forbidden subgoal */
    uint64_t sites;     /* where that action can end */
} reach;

static void spread(const pz_tours *tours, uint64_t forbidden, reach *reached)
{
    for (reach before = { 0 }; before.places != reached->places || before.done != reached->done;) {
        before = *reached;
        for (const pz_errand *errand = tours->errands;
             errand < tours->errands + tours->errand_count; errand++) {
            if (!(reached->places >> errand->from & 1) || errand->needs & ~reached->done)
                continue;
            bool is_forbidden = errand->does & forbidden;
            *(is_forbidden ? &reached->sites : &reached->places) |= (uint64_t)1 << errand->to;
            *(is_forbidden ? &reached->alongside : &reached->done) |= errand->does;
        }
    }
}

/* A subgoal that is never undone has been left ever since the root, wherever it is left. */
void pz_precedence_init(pz_precedence *precedence, const pz_tours *tours, const uint64_t *roots,
                        size_t count)
{
    const pz_task *task = tours->task;
    reach starts[PZ_MOST_SUBGOALS] = { 0 };
    for (const uint64_t *root = roots; root < roots + count * task->words; root += task->words) {
        uint64_t left = pz_subgoals_left(tours, root);
        PZ_FOR_BITS (i, left) {
            starts[i].places |= (uint64_t)1 << pz_state_get(task, root, tours->walker);
            starts[i].done |= ~left;
        }
    }
    *precedence = (pz_precedence){ tours->of_goal };
    for (size_t i = 0; i < tours->subgoal_count; i++) {
        precedence->sites[i] = tours->subgoals[i].site;
        if (!tours->subgoals[i].is_lasting)
            continue;
        spread(tours, (uint64_t)1 << i, &starts[i]);
        if (__builtin_popcountll(starts[i].sites) == 1)
            precedence->sites[i] = (uint32_t)__builtin_ctzll(starts[i].sites);
        precedence->needed |= (uint64_t)((tours->of_goal & ~starts[i].done) != 0) << i;
        precedence->waiting[i] = ~(starts[i].done | starts[i].alongside | (uint64_t)1 << i);
    }
}
