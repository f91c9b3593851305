/* A way of searching, as a plugin: --strategy=./NAME.so. It is a shared object that defines one
 * constant:
 *
 *     PZ_STRATEGY = { .version = PZ_INTERFACE_VERSION, .name = "mine", .run = run };
 *
 * A strategy decides what to expand next, and knows no game. The engine keeps a node for each state
 * that was reached, with its estimate and the cheapest known path to it. It also keeps the limits,
 * the progress line and the statistics, and plays every solution by the core rules.
 *
 * A service that fails, or meets a limit, does not return: the engine unwinds `run` with longjmp,
 * frees its memory and reports the best solution so far. So a strategy has no error paths, and in
 * C++ holds no object with a destructor across a service. Only the thread that `run` was called on
 * may use them. Other levels may be searched on other threads, so `run` writes to no global.
 */
#ifndef PUZZLE_STRATEGY_H
#define PUZZLE_STRATEGY_H

#include <puzzle/ext/heuristic.h>
#include <puzzle/status.h>

/* Nodes are numbered from 0 as their states are first reached. */
typedef uint32_t pz_node_id;
#define PZ_START_NODE ((pz_node_id)0)

/* What is known of a node at one moment. This struct never grows. */
typedef struct pz_node_facts {
    pz_cost cost;     /* of the cheapest path that was taken to it; UINT64_MAX if none was */
    pz_cost estimate; /* at most the cost left, and below 2^61; or PZ_DEAD_END */
    bool is_goal;
    bool is_closed; /* it was expanded at this cost */
} pz_node_facts;

/* A priority queue of nodes. */
typedef struct pz_open_list pz_open_list;

typedef struct pz_strategy_host pz_strategy_host;

/* The strategy's own way of putting a node on an open list. */
typedef void pz_enqueue_fn(pz_strategy_host *host, pz_open_list *list, pz_node_id node);

/* Call the functions through the wrappers below. */
struct pz_strategy_host {
    const void *options; /* the strategy's own */
    const void *start;   /* a state that is neither a goal nor a known dead end */
    size_t state_size;
    pz_cost_model costs;
    bool has_guidance; /* pz_guess knows more than the estimate */

    /* Of the last pz_expand, in move order. */
    const pz_node_id *children;
    const pz_step *steps;

    size_t (*expand)(pz_strategy_host *host, pz_node_id node);
    bool (*relax)(pz_strategy_host *host, size_t child);
    bool (*consider)(pz_strategy_host *host, size_t child);
    pz_node_facts (*facts)(pz_strategy_host *host, pz_node_id node);
    const void *(*state_of)(pz_strategy_host *host, pz_node_id node);
    uint64_t (*guess)(pz_strategy_host *host, pz_node_id node);
    bool (*improve_estimates)(pz_strategy_host *host);

    pz_open_list *(*new_open_list)(pz_strategy_host *host);
    void (*push)(pz_strategy_host *host, pz_open_list *list, uint64_t key, uint64_t tie,
                 pz_node_id node);
    bool (*pop)(pz_strategy_host *host, pz_open_list *list, uint64_t *key, pz_node_id *node);
    void (*clear)(pz_strategy_host *host, pz_open_list *list);
    void (*expand_batch)(pz_strategy_host *host, pz_open_list *list, uint64_t key,
                         pz_enqueue_fn *enqueue);

    const pz_successors *(*successors)(pz_strategy_host *host, const void *state);
    pz_cost (*estimate)(pz_strategy_host *host, const void *state);
    bool (*is_goal)(pz_strategy_host *host, const void *state);

    void (*offer)(pz_strategy_host *host, pz_node_id goal);
    void (*offer_moves)(pz_strategy_host *host, const pz_move *moves, size_t count);
    void (*prove)(pz_strategy_host *host, pz_cost bound);

    void *(*reserve)(pz_strategy_host *host, void *array, size_t *capacity, size_t needed,
                     size_t size);
    void (*poll)(pz_strategy_host *host);
};

enum pz_strategy_use {
    /* The game's heuristic and the engine's pattern databases. Without it, or in a game that has
     * neither, every estimate is 0. */
    PZ_USES_ESTIMATES = 1 << 0,
    /* The game's guidance, for pz_guess. */
    PZ_USES_GUIDANCE = 1 << 1,
    /* A node gets no children if one at least as good was expanded at no greater cost. That may be
     * the node itself, so expand only those that are not closed. */
    PZ_USES_DOMINANCE = 1 << 2
};

typedef struct pz_strategy_plugin {
    uint32_t version; /* PZ_INTERFACE_VERSION */
    uint32_t uses;    /* pz_strategy_use flags */
    const char *name; /* lower case, and not that of a built-in strategy */
    const char *summary;

    /* Optional. The engine fills a struct of `options_size` bytes from this table and the sections
     * [strategy] and [strategy.NAME], and lends it as host->options. */
    const pz_option *options;
    size_t options_size;

    /* Searches from PZ_START_NODE, and returns one of three.
     *   PZ_STATUS_SOLVED      The best solution that it has offered is the answer.
     *   PZ_STATUS_UNSOLVABLE  It has left nothing untried, and found none.
     *   PZ_STATUS_GAVE_UP     It has found none, but there may be one. */
    pz_status (*run)(pz_strategy_host *host);
} pz_strategy_plugin;

#define PZ_STRATEGY_SYMBOL "pz_strategy_entry"

#ifdef __cplusplus
#define PZ_STRATEGY \
    extern "C" __attribute__((visibility("default"))) const pz_strategy_plugin pz_strategy_entry
#else
#define PZ_STRATEGY \
    __attribute__((visibility("default"))) const pz_strategy_plugin pz_strategy_entry
#endif

/* ---- Nodes ---- */

/* Closes a node to which a path was taken, and finds or makes the node of each successor. Returns
 * how many there are; they stand in host->children. */
static inline size_t pz_expand(pz_strategy_host *host, pz_node_id node)
{
    return host->expand(host, node);
}

/* Takes the path to host->children[child] through the node just expanded, if it is the cheapest so
 * far, and opens the child again. False if not, or if the child is a dead end or too dear for
 * search.max_cost. */
static inline bool pz_relax(pz_strategy_host *host, size_t child)
{
    return host->relax(host, child);
}

/* For a search that never reopens a node. Relaxes the child unless it is closed, and says whether
 * it is open, by this path or an earlier one. */
static inline bool pz_consider(pz_strategy_host *host, size_t child)
{
    return host->consider(host, child);
}

static inline pz_node_facts pz_facts_of(pz_strategy_host *host, pz_node_id node)
{
    return host->facts(host, node);
}

/* Borrowed until the next pz_expand. */
static inline const void *pz_state_of(pz_strategy_host *host, pz_node_id node)
{
    return host->state_of(host, node);
}

/* How far a node seems from a goal: no bound, but the game's guidance or else the estimate. */
static inline uint64_t pz_guess(pz_strategy_host *host, pz_node_id node)
{
    return host->guess(host, node);
}

/* Lets the engine build larger pattern databases, once the work so far shows that they would pay.
 * True if estimates have changed; the old ones stay admissible. It is cheap to call often. */
static inline bool pz_improve_estimates(pz_strategy_host *host)
{
    return host->improve_estimates(host);
}

/* ---- Open lists ---- */

/* An empty one, which is freed when `run` ends. */
static inline pz_open_list *pz_new_open_list(pz_strategy_host *host)
{
    return host->new_open_list(host);
}

/* The least key comes out first. Among equal keys, small ties and late arrivals tend to. */
static inline void pz_push(pz_strategy_host *host, pz_open_list *list, uint64_t key, uint64_t tie,
                           pz_node_id node)
{
    host->push(host, list, key, tie, node);
}

/* False if the list is empty. */
static inline bool pz_pop(pz_strategy_host *host, pz_open_list *list, uint64_t *key,
                          pz_node_id *node)
{
    return host->pop(host, list, key, node);
}

static inline void pz_clear(pz_strategy_host *host, pz_open_list *list)
{
    host->clear(host, list);
}

/* For a search that would expand all nodes up to `key` in any order. Once it is long, this takes
 * some of them off the list and expands them together, which is quicker. It drops those that are
 * closed or dead ends, and relaxes the children. `enqueue` is called for each node that gets a
 * cheaper path, and for each goal that was taken off; it must not expand. */
static inline void pz_expand_batch(pz_strategy_host *host, pz_open_list *list, uint64_t key,
                                   pz_enqueue_fn *enqueue)
{
    host->expand_batch(host, list, key, enqueue);
}

/* ---- States without nodes, for a search that keeps only its path ---- */

/* Counts as an expansion. The result is borrowed until this or pz_expand is called again, and
 * `state` must lie outside it. */
static inline const pz_successors *pz_successors_of(pz_strategy_host *host, const void *state)
{
    return host->successors(host, state);
}

/* At most the cost left, or PZ_DEAD_END. */
static inline pz_cost pz_estimate_of(pz_strategy_host *host, const void *state)
{
    return host->estimate(host, state);
}

static inline bool pz_is_goal(pz_strategy_host *host, const void *state)
{
    return host->is_goal(host, state);
}

/* ---- Results ---- */

/* Offers the path to a goal node as a solution. The engine keeps the cheapest. */
static inline void pz_offer_goal(pz_strategy_host *host, pz_node_id goal)
{
    host->offer(host, goal);
}

/* The same for moves from host->start. */
static inline void pz_offer_moves(pz_strategy_host *host, const pz_move *moves, size_t count)
{
    host->offer_moves(host, moves, count);
}

/* Claims that no solution costs less than `bound`. An answer is called optimal if it meets that. */
static inline void pz_prove(pz_strategy_host *host, pz_cost bound)
{
    host->prove(host, bound);
}

/* ---- Memory and time ---- */

/* Returns `array` with room for `needed` items, the new ones zeroed; it may have moved. Start with
 * NULL and a capacity of 0. It counts against the memory limit, and is freed when `run` ends. */
static inline void *pz_reserve(pz_strategy_host *host, void *array, size_t *capacity, size_t needed,
                               size_t size)
{
    return needed <= *capacity ? array : host->reserve(host, array, capacity, needed, size);
}

/* Call this every few milliseconds of work that neither expands nor pops. */
static inline void pz_check_limits(pz_strategy_host *host)
{
    host->poll(host);
}

#endif
