/* The promises of ext/guidance.h. Its hints may be wrong, so a state that is called lost and is not
 * gets only a warning. */
#include "check/steps.h"

#include <puzzle/ext/guidance.h>

enum { SAMPLE_COST = 16 };

/* The two calls write over different bytes, so that a feature which is left unset shows. */
static void check_features(pz_subgraph *graph, const pz_guidance *guidance, size_t most)
{
    static const char callback[] = "guidance.features";
    size_t size = guidance->feature_count * sizeof(uint32_t);
    uint32_t *features = pz_checker_alloc_guarded(graph->check, 1, size, "the features");
    PZ_FOR_SAMPLE (node, graph, most) {
        uint32_t first[PZ_MAX_FEATURES];
        for (int turn = 0; turn < 2; turn++) {
            memcpy(first, features, size);
            memset(features, turn ? UINT8_MAX : 0, size);
            PZ_CALL(pz_at(graph, node), callback,
                    guidance->features(graph->space.level, pz_subgraph_state(graph, node), features,
                                       graph->scratch));
        }
        if (memcmp(first, features, size) != 0)
            pz_fault(pz_at(graph, node), callback, PZ_PROMISE_REPEATABLE,
                     "leaves a feature unset, or gives it another value on a second call");
    }
}

static void check_lost_states(pz_subgraph *graph, const pz_guidance *guidance, size_t most)
{
    PZ_FOR_SAMPLE (node, graph, most) {
        if (graph->nodes[node].goal)
            continue;
        bool lost;
        PZ_CALL(pz_at(graph, node), "guidance.is_lost",
                lost = guidance->is_lost(graph->space.level, pz_subgraph_state(graph, node),
                                         graph->scratch));
        if (lost && graph->nodes[node].upper != PZ_INFINITE_COST) {
            pz_lines_add(
                &graph->check->report->warnings,
                "%sguidance.is_lost gives up on a state from which a goal can be reached: %s",
                graph->prefix, pz_state_label(graph, node).text);
            return;
        }
    }
}

void pz_check_guidance(pz_subgraph *graph, const void *functions)
{
    size_t most = pz_sample_size(graph, SAMPLE_COST);
    pz_note_sample(graph, "guidance", most);
    for (const pz_guidance *guidance = functions; guidance; guidance = guidance->alternative) {
        if (guidance->aim)
            PZ_CALL(pz_at(graph, 0), "guidance.aim",
                    guidance->aim(graph->space.level, pz_subgraph_state(graph, 0), graph->scratch));
        if (guidance->features)
            check_features(graph, guidance, most);
        if (guidance->is_lost)
            check_lost_states(graph, guidance, most);
    }
}
