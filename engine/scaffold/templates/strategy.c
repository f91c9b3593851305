/* A strategy for any game. It starts out as A* (Hart, Nilsson and Raphael, 1968), with a weight on
 * the estimate as an example of an option. puzzle/strategy.h describes each service. */
#include <puzzle/strategy.h>

typedef struct options {
    int64_t weight;
} options;

static const pz_option option_table[] = {
    { .name = "weight",
      .kind = PZ_OPTION_INTEGER,
      .offset = offsetof(options, weight),
      .fallback = "1",
      .help = "how many times the estimate counts; only 1 proves the answer optimal",
      .min = 1,
      .max = 4 },
    { 0 },
};

/* The least goes first. */
static uint64_t priority(const options *given, pz_node_facts node)
{
    return node.cost + (uint64_t)given->weight * node.estimate;
}

static void enqueue(pz_strategy_host *host, pz_open_list *open, pz_node_id id)
{
    pz_node_facts node = pz_facts_of(host, id);
    pz_push(host, open, priority(host->options, node), node.estimate, id);
}

static pz_status run(pz_strategy_host *host)
{
    const options *given = host->options;
    pz_open_list *open = pz_new_open_list(host);
    enqueue(host, open, PZ_START_NODE);

    uint64_t key, proved = 0;
    for (pz_node_id id; pz_pop(host, open, &key, &id);) {
        /* A node is queued again for each cheaper path, and its estimate may have risen since. */
        pz_node_facts node = pz_facts_of(host, id);
        if (node.is_closed || node.estimate == PZ_DEAD_END)
            continue;
        if (priority(given, node) > key) {
            enqueue(host, open, id);
            continue;
        }
        if (given->weight == 1 && key > proved)
            pz_prove(host, proved = key);

        /* Test for a goal on removal: until then, a cheaper path may still be queued. */
        if (node.is_goal) {
            pz_offer_goal(host, id);
            return PZ_STATUS_SOLVED;
        }
        for (size_t i = 0, count = pz_expand(host, id); i < count; i++)
            if (pz_relax(host, i))
                enqueue(host, open, host->children[i]);
        if (given->weight == 1)
            pz_expand_batch(host, open, key, enqueue); /* only for speed */
        pz_improve_estimates(host);
    }
    return PZ_STATUS_UNSOLVABLE;
}

PZ_STRATEGY = {
    .version = PZ_INTERFACE_VERSION,
    .uses = PZ_USES_ESTIMATES | PZ_USES_DOMINANCE,
    .name = "@NAME@",
    .summary = "least cost plus estimate first",
    .options = option_table,
    .options_size = sizeof(options),
    .run = run,
};
