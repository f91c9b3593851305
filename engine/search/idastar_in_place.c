/* A descent that applies and undoes moves on one position (ext/in_place.h). It keeps no states. */
#include "search/idastar_pass.h"
#include "search/state.h"

/* One position on the path. `next` is the choice being tried. */
typedef struct frame {
    pz_choice *next, *end;
    pz_cost cost;
} frame;

typedef struct stack {
    void *position;
    void *state;
    frame *frames;
    pz_choice *choices;
    size_t depth; /* the most moves that there is room for */
} stack;

static void free_stack(void *memory)
{
    stack *own = memory;
    pz_memory_free(own->position);
    pz_memory_free(own->state);
    pz_memory_free(own->frames);
    pz_memory_free(own->choices);
    pz_memory_free(own);
}

static bool replace_stack(pz_descent *descent, size_t depth)
{
    const pz_search *search = descent->pass->search;
    const pz_space *space = &search->space;
    if (descent->memory)
        free_stack(descent->memory);
    stack *own = descent->memory = pz_budget_alloc(search->budget, 1, sizeof *own);
    if (!own)
        return false;
    size_t position_size = descent->pass->in_place->position_size(space->level);
    own->position = pz_budget_alloc(search->budget, 1, position_size);
    own->state = pz_budget_alloc(search->budget, 1, space->shape.state_size);
    own->frames = pz_budget_alloc(search->budget, depth + 1, sizeof *own->frames);
    own->choices = pz_budget_alloc(search->budget, (depth + 1) * space->shape.max_successors,
                                   sizeof *own->choices);
    own->depth = depth;
    return own->position && own->state && own->frames && own->choices;
}

static bool at_goal(const pz_descent *descent)
{
    const pz_space *space = &descent->pass->search->space;
    const stack *own = descent->memory;
    memset(own->state, 0, space->shape.state_size);
    descent->pass->in_place->save(space->level, own->position, own->state);
    return space->is_goal(space->level, own->state);
}

/* Writes the moves that are being tried, down to that of `last`. */
static bool write_path(pz_descent *descent, const frame *last)
{
    const stack *own = descent->memory;
    descent->path.length = 0;
    for (const frame *step = own->frames; step <= last; step++)
        if (!pz_path_push(&descent->path, step->next->move, descent->pass->search->budget))
            return false;
    return true;
}

/* Plays the task's moves but the last, which is left as the only choice. */
static frame *follow_prefix(pz_descent *descent, pz_offers *offers)
{
    const pz_pass *pass = descent->pass;
    const pz_space *space = &pass->search->space;
    const stack *own = descent->memory;
    frame *top = own->frames;
    *offers = (pz_offers){ own->choices, descent->ceiling - 1, PZ_NO_BOUND, 0 };
    memset(own->position, 0, pass->in_place->position_size(space->level));
    pass->in_place->enter(space->level, own->position, space->start, pass->guide.patterns.database,
                          offers);
    *top = (frame){ own->choices, offers->next, 0 };

    for (size_t depth = 0; depth < descent->prefix_length; depth++, top++) {
        top->end = pz_choices_narrow(top->next, top->end, descent->prefix[depth]);
        offers->count = 0;
        if (top->next == top->end || depth + 1 == descent->prefix_length)
            break;
        pz_cost cost = top->cost + top->next->cost;
        offers->next = top->end;
        offers->allowance = descent->ceiling - 1 - cost;
        pass->in_place->apply(space->level, own->position, top->next, offers);
        top[1] = (frame){ top->end, offers->next, cost };
    }
    return top;
}

/* Searches on from `top`. False if the stack was too short. */
PZ_SPECIALISED bool search_from(pz_descent *descent, frame *top, pz_offers *offers, int64_t fuel,
                                bool best_first)
{
    const stack *own = descent->memory;
    const pz_in_place moves = *descent->pass->in_place;
    const pz_level *level = descent->pass->search->space.level;
    void *position = own->position;
    const bool splitting = descent->cut_depth != SIZE_MAX;
    const frame *first = own->frames;
    const frame *last = first + (splitting ? descent->cut_depth : own->depth) - 1;
    bool fits = true;

    if (best_first)
        pz_choices_sort(top->next, top->end);
    for (;;) {
        if (top->next == top->end) {
            if (top == first)
                break;
            top--;
            moves.undo(level, position, top->next++);
            continue;
        }
        if (__builtin_expect(fuel == 0, false) && (fuel = pz_descent_refuel(descent)) == 0)
            break;
        const pz_choice *choice = top->next;
        pz_cost cost = top->cost + choice->cost;
        /* The ceiling may have fallen since the choice was offered. */
        if (__builtin_expect(cost + choice->estimate >= descent->ceiling, false)) {
            top->next++;
            continue;
        }
        if (__builtin_expect(top == last, false)) {
            fits = splitting;
            if (!splitting || !write_path(descent, top) || !pz_descent_defer(descent))
                break;
            top->next++;
            continue;
        }

        fuel--;
        offers->next = top->end;
        offers->allowance = descent->ceiling - 1 - cost;
        moves.apply(level, position, choice, offers);
        top[1] = (frame){ top->end, offers->next, cost };
        top++;
        if (best_first)
            pz_choices_sort(top->next, top->end);
        if (__builtin_expect(choice->estimate == 0, false) && at_goal(descent)) {
            top->end = top->next;
            if (!write_path(descent, top - 1) || !pz_descent_solved(descent, cost))
                break;
        }
    }
    pz_descent_refund(descent, fuel);
    return fits;
}

/* Once a solution has lowered the ceiling this is too high, but then nobody reads it. */
static void record_excess(pz_descent *descent, pz_cost excess)
{
    pz_cost bound = descent->pass->bound;
    pz_cost total = excess > PZ_COST_MAX - bound ? PZ_COST_MAX + 1 : bound + excess;
    if (excess != PZ_NO_BOUND && total < descent->least_refused)
        descent->least_refused = total;
}

static bool try_descent(pz_descent *descent)
{
    int64_t fuel = pz_descent_refuel(descent);
    if (fuel == 0)
        return true;
    pz_offers offers;
    frame *top = follow_prefix(descent, &offers);
    fuel -= descent->prefix_length == 0;
    bool fits = descent->pass->best_first ? search_from(descent, top, &offers, fuel, true)
                                          : search_from(descent, top, &offers, fuel, false);
    descent->generated += offers.count;
    record_excess(descent, offers.excess);
    return fits;
}

/* Starting again with a longer stack is rare, and lets the loop above use plain pointers. */
static void descend(pz_descent *descent)
{
    if (!descent->memory && !replace_stack(descent, PZ_MAX_TASK_DEPTH))
        return;
    while (!try_descent(descent))
        if (!replace_stack(descent, 4 * ((stack *)descent->memory)->depth))
            return;
}

const pz_method pz_descend_in_place = { .descend = descend,
                                        .free = free_stack,
                                        .effort_per_node = 1 };
