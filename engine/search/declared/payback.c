#include "search/declared/payback.h"

enum { MOST_LAYERS = 3, LEAST_GROWTH = 3 };

#define MARGIN 1.5

void pz_payback_note(pz_payback *payback, uint64_t moves, uint64_t work)
{
    payback->lengths[moves < PZ_LONGEST_FORESEEN ? moves : PZ_LONGEST_FORESEEN]++;
    payback->cases++;
    payback->work += work;
}

/* The states that a search from the start expands in the mean, before it meets the perimeter. The
 * last layer is taken to be half done by then. */
static double mean_expanded(const pz_payback *payback, double growth, uint64_t radius)
{
    double sum = 0;
    for (uint64_t moves = PZ_LONGEST_FORESEEN; moves >= radius; moves--)
        sum = sum * growth + payback->lengths[moves];
    return sum / 2 / (double)payback->cases;
}

static uint64_t investment(const pz_payback *payback, const pz_perimeter *perimeter, uint64_t cases)
{
    const pz_task *task = perimeter->task;
    double best = (double)payback->work / (double)payback->cases * (double)cases / MARGIN;
    double expanded = (double)perimeter->width, layer = (double)perimeter->full_width, invested = 0;
    for (uint64_t more = 1; more <= MOST_LAYERS; more++, expanded += layer) {
        layer *= perimeter->growth;
        if (!pz_perimeter_has_room(perimeter, (double)perimeter->size + layer))
            break;
        double forward =
            mean_expanded(payback, perimeter->growth, perimeter->radius / task->least_cost + more);
        double total = (expanded + (double)cases * forward) * (double)perimeter->work_per_state;
        invested = total < best ? expanded * (double)perimeter->work_per_state : invested;
        best = total < best ? total : best;
    }
    return (uint64_t)invested;
}

uint64_t pz_payback_investment(const pz_payback *payback, pz_perimeter *perimeter, uint64_t cases)
{
    if (!perimeter->exists)
        return 0;
    pthread_rwlock_rdlock(&perimeter->lock);
    uint64_t work =
        !perimeter->is_final && perimeter->tree.layered && perimeter->growth >= LEAST_GROWTH
            ? investment(payback, perimeter, cases)
            : 0;
    pthread_rwlock_unlock(&perimeter->lock);
    return work;
}
