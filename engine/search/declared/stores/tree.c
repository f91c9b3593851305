#include "search/declared/stores/tree.h"

enum { BATCH = 112, PAIRS_PER_STATE = 16 };

static size_t most_children(const pz_tree *tree)
{
    return BATCH + tree->task->max_successors;
}

void pz_tree_lend(pz_tree *tree, pz_budget *budget)
{
    tree->budget = tree->open.budget = budget;
}

bool pz_tree_init(pz_tree *tree, const pz_task *task, bool layered, pz_budget *budget)
{
    *tree = (pz_tree){ task, .store = { task->words }, .layered = layered };
    pz_tree_lend(tree, budget);
    size_t room = most_children(tree);
    if (!PZ_ARRAY_RESERVE(budget, tree->layer_ends, 1))
        return false;
    tree->layer_ends.items[tree->layer_ends.count++] = 0;
    return (tree->children = pz_budget_alloc(budget, room * task->words + PZ_FANOUT_OVERRUN,
                                             sizeof *tree->children)) &&
           (tree->ids = pz_budget_alloc(budget, room, sizeof *tree->ids)) &&
           (tree->steps = pz_budget_alloc(budget, room, sizeof *tree->steps)) &&
           (tree->reached = pz_budget_alloc(budget, room, sizeof *tree->reached)) &&
           (tree->legal = pz_budget_alloc(budget, room, sizeof *tree->legal));
}

void pz_tree_free(pz_tree *tree)
{
    void *blocks[] = { tree->links, tree->costs,   tree->children, tree->ids,
                       tree->steps, tree->reached, tree->legal,    tree->layer_ends.items };
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++)
        pz_memory_free(blocks[i]);
    pz_state_set_free(&tree->store);
    pz_open_list_free(&tree->open);
    *tree = (pz_tree){ 0 };
}

bool pz_tree_reserve(pz_tree *tree)
{
    size_t needed = tree->store.count + most_children(tree);
    tree->child_count = tree->reached_count = tree->expanded = tree->generated = 0;
    return pz_state_set_reserve(&tree->store, most_children(tree), tree->budget) &&
           PZ_ARRAY_RESERVE(tree->budget, tree->layer_ends, tree->layer_ends.count + 1) &&
           (needed <= tree->link_capacity ||
            pz_budget_reserve(tree->budget, &tree->links, &tree->link_capacity, needed,
                              sizeof *tree->links)) &&
           (tree->layered || needed <= tree->cost_capacity ||
            pz_budget_reserve(tree->budget, &tree->costs, &tree->cost_capacity, needed,
                              sizeof *tree->costs));
}

pz_cost pz_tree_cost(const pz_tree *tree, pz_id id)
{
    if (!tree->layered)
        return tree->costs[id];
    size_t first = 0;
    for (size_t end = tree->layer_ends.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (tree->layer_ends.items[middle] <= id)
            first = middle + 1;
        else
            end = middle;
    }
    return first * tree->task->least_cost;
}

bool pz_tree_add_root(pz_tree *tree, const uint64_t *state, pz_cost cost)
{
    if (!pz_tree_reserve(tree))
        return false;
    size_t words = tree->task->words, known = tree->store.count;
    pz_state_assign(tree->children, state, words);
    if (tree->orbits)
        pz_orbits_reduce(tree->orbits, tree->children, 1);
    pz_id id = pz_state_set_put(&tree->store, tree->children, words);
    if (id < known && pz_tree_cost(tree, id) <= cost)
        return true;
    tree->links[id] = (pz_tree_link){ PZ_NO_ID, (uint32_t)tree->task->action_count };
    tree->layer_ends.items[0] = (pz_id)tree->store.count;
    if (!tree->layered)
        tree->costs[id] = cost;
    tree->reached[tree->reached_count++] = id;
    return true;
}

/* Breadth-first search meets paths in the order that move pruning goes by, unless it replaces
 * states by their images. */
bool pz_tree_is_worth_pruning(const pz_tree *tree)
{
    size_t actions = tree->task->action_count;
    return tree->layered && !(tree->orbits && tree->orbits->group_size > 0) &&
           tree->store.count * PAIRS_PER_STATE > actions * actions;
}

PZ_BY_WORDS void gather(pz_tree *tree, pz_id id, size_t words)
{
    const pz_task *task = tree->task;
    const uint64_t *state = pz_tree_state(tree, id);
    size_t first = tree->child_count, count = task->action_count;
    if (tree->fanout && tree->fanout->slice_count > 0) {
        pz_fanout_expand(tree->fanout, state, tree->children + first * words);
        for (uint32_t action = 0; action < count; action++)
            tree->steps[first + action] = (pz_tree_link){ id, action };
    } else {
        const uint64_t *among =
            tree->pruning ? pz_followers(tree->pruning, task, tree->links[id].action) : NULL;
        count = pz_task_legal_among(task, state, among, tree->legal);
        for (size_t i = 0; i < count; i++) {
            pz_task_apply(task, tree->legal[i], state, tree->children + (first + i) * words, words);
            tree->steps[first + i] = (pz_tree_link){ id, tree->legal[i] };
        }
    }
    tree->child_count += count;
    tree->expanded++;
}

static pz_cost cost_after(const pz_tree *tree, pz_tree_link taken)
{
    return tree->costs[taken.parent] + tree->task->actions[taken.action].cost;
}

/* Lists the children that are not known at as low a cost, in `legal`. */
static size_t sift_children(pz_tree *tree)
{
    size_t kept = 0;
    pz_state_set_find_all(&tree->store, tree->children, tree->child_count, tree->ids);
    for (uint32_t i = 0; i < tree->child_count; i++) {
        pz_id id = tree->ids[i];
        tree->legal[kept] = i;
        kept += id == PZ_NO_ID ||
                (!tree->layered && cost_after(tree, tree->steps[i]) < tree->costs[id]);
    }
    return kept;
}

PZ_BY_WORDS void settle(pz_tree *tree, size_t words)
{
    tree->generated = tree->child_count;
    if (tree->orbits)
        pz_orbits_reduce(tree->orbits, tree->children, tree->child_count);
    size_t count = sift_children(tree), reached = 0;
    pz_state_set store = tree->store;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *child = tree->children + tree->legal[i] * words;
        pz_tree_link taken = tree->steps[tree->legal[i]];
        size_t known = store.count;
        pz_id id = pz_state_set_put(&store, child, words);
        if (id < known && (tree->layered || tree->costs[id] <= cost_after(tree, taken)))
            continue;
        if (!tree->layered)
            tree->costs[id] = cost_after(tree, taken);
        tree->links[id] = taken;
        pz_state_assign(tree->children + reached * words, child, words);
        tree->reached[reached++] = id;
    }
    tree->store.count = store.count;
    tree->reached_count = reached;
}

PZ_BY_WORDS void expand(pz_tree *tree, pz_id id, size_t words)
{
    gather(tree, id, words);
    settle(tree, words);
}

bool pz_tree_expand(pz_tree *tree, pz_id id)
{
    if (!pz_tree_reserve(tree))
        return false;
    PZ_WITH_WORDS(tree->task->words, expand, tree, id);
    return true;
}

bool pz_tree_queue(pz_tree *tree)
{
    for (size_t i = 0; !tree->layered && i < tree->reached_count; i++)
        if (!pz_open_list_push(&tree->open, tree->costs[tree->reached[i]], 0, tree->reached[i]))
            return false;
    return true;
}

PZ_BY_WORDS void advance_in_layer(pz_tree *tree, size_t words)
{
    pz_id end = tree->layer_ends.items[tree->layer_ends.count - 1];
    while (tree->child_count < BATCH && tree->expanded < BATCH && tree->next < end)
        gather(tree, tree->next++, words);
    settle(tree, words);
    if (tree->next == end)
        tree->layer_ends.items[tree->layer_ends.count++] = (pz_id)tree->store.count;
}

/* A state is queued again when its cost falls, and its old entry is then passed over. */
PZ_BY_WORDS void advance(pz_tree *tree, size_t words)
{
    pz_cost top = pz_open_list_least(&tree->open);
    for (size_t taken = 0; tree->child_count < BATCH && taken < BATCH && top != PZ_EXHAUSTED &&
                           pz_open_list_least(&tree->open) == top;
         taken++) {
        pz_id id = pz_open_list_pop(&tree->open);
        if (tree->costs[id] == top) {
            gather(tree, id, words);
            tree->next++;
        }
    }
    settle(tree, words);
}

bool pz_tree_advance(pz_tree *tree)
{
    if (!pz_tree_reserve(tree))
        return false;
    if (tree->layered)
        PZ_WITH_WORDS(tree->task->words, advance_in_layer, tree);
    else
        PZ_WITH_WORDS(tree->task->words, advance, tree);
    return pz_tree_queue(tree);
}
