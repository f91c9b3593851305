#include "output/verdict_report.h"

#include "host/position.h"
#include "search/maximise/score.h"
#include "support/json.h"

#include <inttypes.h>

static bool is_unsettled(const pz_verdict *verdict)
{
    return verdict->optimality == PZ_OPTIMALITY_UNSETTLED;
}

static bool write_state(pz_query query, const void *state, pz_text *out)
{
    /* The limits were for the search; where the moves lead is told in any case. */
    pz_budget unlimited = pz_budget_unlimited(query.budget->memory);
    query.budget = &unlimited;
    query.error->kind = PZ_ERROR_NONE;
    pz_text text = { 0 };
    bool is_json;
    bool written = pz_position_write(query, state, &text, &is_json);
    if (written)
        (is_json ? pz_json_verbatim : pz_json_string)(out, "state", pz_text_string(&text));
    pz_text_free(&text);
    return written;
}

bool pz_verdict_write_json(pz_query query, const pz_verdict *verdict, bool is_answer, pz_text *out)
{
    pz_json_bool(out, "valid", verdict->valid);
    if (is_answer && !is_unsettled(verdict))
        pz_json_bool(out, "accepted", pz_verdict_is_right(verdict));
    if (verdict->valid && verdict->unsolvable)
        pz_json_bool(out, "unsolvable", true);
    else if (verdict->valid && verdict->has_score)
        pz_json_score(out, "score", verdict->score);
    else if (verdict->valid)
        pz_json_count(out, "cost", verdict->cost);
    if (verdict->optimality != PZ_OPTIMALITY_UNASKED && !is_unsettled(verdict))
        pz_json_bool(out, "optimal", verdict->optimality == PZ_OPTIMALITY_PROVED);
    if (verdict->step)
        pz_json_count(out, "step", verdict->step);
    if (verdict->reason.length)
        pz_json_string(out, "reason", pz_text_string(&verdict->reason));
    return !verdict->all_legal || write_state(query, verdict->state, out);
}

void pz_verdict_write_text(const pz_verdict *verdict, bool is_answer, pz_text *out)
{
    static const char *const optimality[] = {
        [PZ_OPTIMALITY_UNASKED] = "",
        [PZ_OPTIMALITY_PROVED] = ", optimal",
        [PZ_OPTIMALITY_REFUTED] = ", not optimal",
        [PZ_OPTIMALITY_UNSETTLED] = ", not known to be optimal",
    };
    if (is_answer && !is_unsettled(verdict))
        pz_text_add(out, pz_verdict_is_right(verdict) ? "right" : "wrong");
    else
        pz_text_add(out, verdict->valid ? "valid" : "invalid");

    if (verdict->valid && verdict->unsolvable)
        pz_text_add(out, ", unsolvable");
    else if (verdict->valid && verdict->has_score)
        pz_text_printf(out, ", score %" PRId64 "%s", verdict->score,
                       optimality[verdict->optimality]);
    else if (verdict->valid)
        pz_text_printf(out, ", cost %" PRIu64 "%s", verdict->cost, optimality[verdict->optimality]);
    if (verdict->step)
        pz_text_printf(out, " at step %zu", verdict->step);
    if (verdict->reason.length) {
        pz_text_add(out, ": ");
        pz_text_add_one_line(out, pz_text_string(&verdict->reason));
    }
    pz_text_add_char(out, '\n');
}
