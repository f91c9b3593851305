/* Verifying a list of moves. */
#include "api/puzzle.h"

#include "chance/dice.h"
#include "workbench/verify/verdict.h"

#include <stdlib.h>

struct pz_review {
    pz_verdict verdict;
    pz_position *position;
};

static bool judge(pz_review *review, pz_puzzle *puzzle, const char *moves, bool weigh)
{
    pz_verdict *verdict = &review->verdict;
    pz_query query;
    if (!pz_question_begin(puzzle, &query) || !pz_verdict_play(query, pz_span_of(moves), verdict))
        return false;
    /* With dice, a cheap game may be luck. */
    if (weigh && verdict->valid && !pz_chance_of(puzzle->engine->plugin.game)) {
        pz_request request = pz_engine_request(puzzle->engine, query);
        if (!pz_verdict_check_optimality(&request, verdict))
            return false;
    }
    review->position = pz_question_position(puzzle, verdict->state, verdict->cost);
    return review->position;
}

pz_review *pz_puzzle_verify(pz_puzzle *puzzle, const char *moves, bool weigh, pz_error *error)
{
    pz_review *review = calloc(1, sizeof *review);
    if (!review)
        pz_error_no_memory(error);
    else if (pz_question_end(puzzle, judge(review, puzzle, moves, weigh), error))
        return review;
    pz_review_free(review);
    return NULL;
}

void pz_review_free(pz_review *review)
{
    if (!review)
        return;
    pz_position_free(review->position);
    pz_verdict_free(&review->verdict);
    free(review);
}

bool pz_review_is_valid(const pz_review *review)
{
    return review->verdict.valid;
}

pz_optimality pz_review_optimality(const pz_review *review)
{
    return review->verdict.optimality;
}

size_t pz_review_step(const pz_review *review)
{
    return review->verdict.step;
}

const char *pz_review_reason(const pz_review *review)
{
    return pz_text_string(&review->verdict.reason);
}

pz_position *pz_review_position(pz_review *review)
{
    return review->position;
}
