#include "support/budget.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define PROGRESS_INTERVAL 0.2
#define LOOK_INTERVAL 0.001
/* A stride is sized on the nodes so far, so it must stay short in case the next ones are slower. */
enum { LONGEST_STRIDE = 1 << 13 };

double pz_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void pz_budget_init(pz_budget *budget, pz_memory *memory, pz_cores *cores,
                    const atomic_bool *cancelled, double seconds, uint64_t nodes)
{
    double now = pz_now();
    *budget = (pz_budget){ .memory = memory,
                           .cores = cores,
                           .cancelled = cancelled,
                           .started = now,
                           .deadline = seconds > 0 ? now + seconds : INFINITY,
                           .node_limit = nodes ? nodes : UINT64_MAX,
                           .best_cost = PZ_NO_BEST_COST };
}

pz_budget pz_budget_unlimited(pz_memory *memory)
{
    pz_budget budget;
    pz_budget_init(&budget, memory, NULL, NULL, 0, 0);
    return budget;
}

pz_budget pz_budget_share(const pz_budget *whole, double time, double nodes)
{
    double now = pz_now();
    uint64_t left = whole->nodes < whole->node_limit ? whole->node_limit - whole->nodes : 0;
    if (whole->node_limit == UINT64_MAX)
        left = UINT64_MAX;
    else if (nodes < 1)
        left = (uint64_t)((double)left * nodes);
    return (pz_budget){ .memory = whole->memory,
                        .cores = whole->cores,
                        .cancelled = whole->cancelled,
                        .started = whole->started,
                        .deadline = now + (whole->deadline - now) * time,
                        .node_limit = left,
                        .memory_is_shared = whole->memory_is_shared,
                        .on_progress = whole->on_progress,
                        .progress_context = whole->progress_context,
                        .next_progress = whole->next_progress,
                        .best_cost = whole->best_cost };
}

void pz_budget_merge(pz_budget *whole, const pz_budget *share)
{
    whole->nodes += share->nodes;
    whole->next_progress = share->next_progress;
    if (share->refused)
        pz_budget_refuse(whole, share->refusal);
}

pz_budget pz_budget_snapshot(const pz_budget *budget)
{
    return (pz_budget){ .memory = budget->memory,
                        .started = budget->started,
                        .nodes = budget->nodes,
                        .lower_bound = budget->lower_bound,
                        .best_cost = budget->best_cost,
                        .maximises = budget->maximises,
                        .best_score = budget->best_score,
                        .upper_bound = budget->upper_bound };
}

bool pz_budget_stop(pz_budget *budget, pz_stop reason)
{
    pz_stop none = PZ_STOP_NONE;
    atomic_compare_exchange_strong(&budget->stop, &none, reason);
    return false;
}

void pz_budget_refuse(pz_budget *budget, const char *reason)
{
    if (!atomic_exchange(&budget->refused, true))
        snprintf(budget->refusal, sizeof budget->refusal, "%s", reason);
    pz_budget_stop(budget, PZ_STOP_REFUSAL);
}

static bool poll_at(pz_budget *budget, double now)
{
    if (budget->cancelled && *budget->cancelled)
        return pz_budget_stop(budget, PZ_STOP_INTERRUPT);
    if (now >= budget->deadline)
        return pz_budget_stop(budget, PZ_STOP_TIME);
    double due = budget->next_progress;
    if (budget->on_progress && now >= due &&
        atomic_compare_exchange_strong(&budget->next_progress, &due, now + PROGRESS_INTERVAL))
        budget->on_progress(budget, budget->progress_context);
    return budget->stop == PZ_STOP_NONE;
}

bool pz_budget_poll(pz_budget *budget)
{
    bool needs_clock = budget->deadline < INFINITY || budget->on_progress;
    return poll_at(budget, needs_clock ? pz_now() : budget->started);
}

bool pz_budget_retry(pz_budget *budget)
{
    pz_stop memory = PZ_STOP_MEMORY;
    return !(budget->memory_is_shared && *budget->memory_is_shared) &&
           atomic_compare_exchange_strong(&budget->stop, &memory, PZ_STOP_NONE);
}

void *pz_budget_alloc(pz_budget *budget, size_t count, size_t size)
{
    void *block = pz_memory_alloc(budget->memory, count, size);
    if (!block)
        pz_budget_stop(budget, PZ_STOP_MEMORY);
    return block;
}

bool pz_budget_reserve(pz_budget *budget, void *array, size_t *capacity, size_t needed, size_t size)
{
    return needed <= *capacity ||
           pz_memory_reserve(budget->memory, array, capacity, needed, size) ||
           pz_budget_stop(budget, PZ_STOP_MEMORY);
}

const char *pz_stop_name(pz_stop reason)
{
    static const char *const names[] = { "none", "time",      "nodes",  "memory",
                                         "cost", "interrupt", "refusal" };
    return names[reason];
}

bool pz_budget_explain(const pz_budget *budget, pz_error *error)
{
    static const char *const phrases[] = {
        [PZ_STOP_NONE] = "stopped at a limit",
        [PZ_STOP_TIME] = "stopped at the time limit",
        [PZ_STOP_NODES] = "stopped at the node limit",
        [PZ_STOP_MEMORY] = "stopped at the memory limit",
        [PZ_STOP_COST] = "stopped at the cost limit",
        [PZ_STOP_INTERRUPT] = "interrupted",
    };
    if (budget->refused)
        return pz_error_set(error, PZ_ERROR_INPUT, "%s", budget->refusal);
    return pz_error_set(error, PZ_ERROR_LIMIT, "%s", phrases[budget->stop]);
}

void pz_meter_finish(pz_meter *meter)
{
    meter->budget->nodes += (uint64_t)(meter->granted - meter->credit);
    meter->granted = meter->credit = 0;
}

bool pz_meter_renew(pz_meter *meter, int64_t nodes)
{
    pz_budget *budget = meter->budget;
    meter->credit += nodes; /* they are not granted yet */
    pz_meter_finish(meter);

    double now = pz_now();
    if (!poll_at(budget, now))
        return false;
    uint64_t spent = budget->nodes;
    uint64_t left = spent < budget->node_limit ? budget->node_limit - spent : 0;
    if (left < (uint64_t)nodes)
        return pz_budget_stop(budget, PZ_STOP_NODES);

    if (now - meter->looked_at > LOOK_INTERVAL)
        meter->stride = meter->stride / 4 + 1;
    else if (meter->stride < LONGEST_STRIDE)
        meter->stride *= 2;
    meter->looked_at = now;

    uint64_t grant = (uint64_t)(meter->stride + nodes);
    meter->granted = (int64_t)(grant < left ? grant : left);
    meter->credit = meter->granted - nodes;
    return true;
}
