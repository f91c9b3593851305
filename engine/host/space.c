#include "host/space.h"

/* Room beyond what the plugin declared, so that a few successors too many are caught by their count
 * before they do harm. */
enum { SPARE_SUCCESSORS = 16 };

pz_space pz_space_core(pz_case *puzzle)
{
    const pz_game *game = puzzle->setup->game;
    return (pz_space){ .puzzle = puzzle,
                       .level = puzzle->level,
                       .shape = puzzle->shape,
                       .start = puzzle->initial,
                       .is_goal = game->is_goal,
                       .successors = game->successors,
                       .extensions = game->extensions };
}

bool pz_space_macro(const pz_space *core, pz_space *macro)
{
    pz_case *puzzle = core->puzzle;
    const pz_macro *rules = pz_space_extension(core, PZ_EXT_MACRO);
    if (!rules)
        return false;
    pz_shape shape = { 0 };
    rules->shape(puzzle->level, &shape);
    if (!pz_case_check_shape(puzzle, &shape))
        return false;

    void *start = pz_case_alloc(puzzle, 1, shape.state_size);
    void *scratch = start ? pz_budget_alloc(puzzle->budget, 1, shape.scratch_size) : NULL;
    if (!scratch)
        return pz_case_out_of_memory(puzzle);
    rules->project(puzzle->level, core->start, start, scratch);
    pz_memory_free(scratch);

    *macro = (pz_space){ .puzzle = puzzle,
                         .level = puzzle->level,
                         .shape = shape,
                         .start = start,
                         .is_goal = rules->is_goal,
                         .successors = rules->successors,
                         .extensions = rules->extensions,
                         .macro = rules };
    return true;
}

bool pz_successors_init(pz_successors *buffer, const pz_space *space, size_t parents)
{
    pz_budget *budget = space->puzzle->budget;
    size_t room = parents * space->shape.max_successors + SPARE_SUCCESSORS;
    *buffer = (pz_successors){ .states = pz_budget_alloc(budget, room, space->shape.state_size),
                               .steps = pz_budget_alloc(budget, room, sizeof(pz_step)),
                               .state_size = space->shape.state_size,
                               .scratch = pz_budget_alloc(budget, 1, space->shape.scratch_size) };
    if (buffer->states && buffer->steps && buffer->scratch)
        return true;
    pz_successors_free(buffer);
    return false;
}

void pz_successors_free(pz_successors *buffer)
{
    pz_memory_free(buffer->states);
    pz_memory_free(buffer->steps);
    pz_memory_free(buffer->scratch);
    *buffer = (pz_successors){ 0 };
}
