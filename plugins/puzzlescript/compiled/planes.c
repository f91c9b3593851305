#include "planes.h"

/* ---- The layout of a board ---- */

static void assign_codes(ps_program *program, int layer, ps_arena *arena)
{
    const ps_game *game = program->machine.game;
    ps_packing *packing = &program->packing;
    int count = 0;
    PS_APPEND(arena, packing->objects[layer], count, PS_NOTHING);
    PS_FOR_EACH (object, game->layers[layer].objects, game->words)
        if (ps_varies(program->reach, object)) {
            packing->codes[object] = (uint16_t)count;
            PS_APPEND(arena, packing->objects[layer], count, object);
        }
}

/* Gives a field to each cell where the layer varies, wide enough for the codes that it may hold. */
static void assign_fields(ps_program *program, int layer, uint8_t *widths, uint32_t *used,
                          ps_arena *arena)
{
    const ps_reach *reach = program->reach;
    ps_packing *packing = &program->packing;
    memset(widths, 0, (size_t)reach->grid->cells);
    PS_FOR_EACH (object, reach->game->layers[layer].objects, reach->game->words)
        if (packing->codes[object])
            PS_FOR_EACH (cell, ps_possible(reach, object), reach->words)
                widths[cell] = (uint8_t)pz_bits_for(packing->codes[object]);

    for (int cell = 0; cell < reach->grid->cells; cell++) {
        if (!widths[cell] || pz_bit_test(ps_fixed(reach, layer), cell))
            continue;
        while (*used % 64 + widths[cell] > 64)
            PS_APPEND(arena, packing->fields, *used, (ps_field){ 0 });
        ps_field field = { (uint16_t)cell, (uint16_t)layer, (uint8_t)(*used % 64), widths[cell] };
        packing->positions[layer * reach->grid->cells + cell] = *used;
        for (int bit = 0; bit < field.width; bit++)
            PS_APPEND(arena, packing->fields, *used, field);
    }
}

void ps_plan_packing(ps_program *program, ps_arena *arena)
{
    const ps_grid *grid = &program->machine.start;
    ps_packing *packing = &program->packing;
    packing->positions = PS_NEW(arena, uint32_t, ps_grid_size(grid));
    packing->codes = PS_NEW(arena, uint16_t, program->machine.game->object_count);
    packing->objects = PS_NEW(arena, int *, grid->layers);

    uint8_t *widths = PS_NEW(arena, uint8_t, grid->cells);
    uint32_t used = 0;
    /* The lowest bit is not the machine's. */
    PS_APPEND(arena, packing->fields, used, (ps_field){ 0 });
    for (int layer = 0; layer < grid->layers; layer++) {
        assign_codes(program, layer, arena);
        assign_fields(program, layer, widths, &used, arena);
    }
    program->machine.board_words = pz_words_for(used);
}

static uint64_t field_mask(ps_field field)
{
    return (((uint64_t)1 << field.width) - 1) << field.shift;
}

static int object_in(const ps_packing *packing, ps_field field, uint64_t word)
{
    return packing->objects[field.layer][(word & field_mask(field)) >> field.shift];
}

int ps_packed_object(const ps_machine *machine, const uint64_t *board, int cell, int layer)
{
    const ps_packing *packing = &((const ps_program *)machine)->packing;
    uint32_t position = packing->positions[layer * machine->start.cells + cell];
    return position ? object_in(packing, packing->fields[position], board[position / 64])
                    : *ps_grid_at(&machine->start, cell, layer);
}

void ps_pack_object(const ps_machine *machine, uint64_t *board, int cell, int object)
{
    const ps_packing *packing = &((const ps_program *)machine)->packing;
    uint32_t position =
        packing->positions[machine->game->objects[object].layer * machine->start.cells + cell];
    if (position)
        board[position / 64] |= (uint64_t)packing->codes[object] << position % 64;
}

/* ---- The workspace ---- */

static size_t plane_words(const ps_program *program)
{
    return (size_t)(program->plane_end + PS_SPARE_PLANES) * program->words;
}

size_t ps_workspace_size(const ps_program *program)
{
    const ps_machine *machine = &program->machine;
    size_t sets = (size_t)machine->game->most_segments + PS_SPARE_SETS;
    size_t words = machine->board_words + 2 * plane_words(program) + sets * program->words;
    size_t marks = machine->game->rigid_group_count ? ps_grid_size(&machine->start) : 0;
    return sizeof(ps_workspace) + words * sizeof(uint64_t) + marks;
}

/* Starts with the board of all zeros, which has just what is certain. */
static void set_up(const ps_program *program, ps_workspace *workspace)
{
    memset(workspace, 0, program->machine.scratch_size);
    workspace->is_ready = true;
    workspace->board = (uint64_t *)(workspace + 1);
    workspace->unpacked = workspace->board + program->machine.board_words;
    workspace->planes = workspace->unpacked + plane_words(program);
    workspace->matches = workspace->planes + plane_words(program);
    workspace->spare =
        workspace->matches + (size_t)program->machine.game->most_segments * program->words;
    workspace->rigid_groups = (uint8_t *)(workspace->spare + PS_SPARE_SETS * program->words);

    for (int plane = PS_FIRST_PLANE; plane < program->object_plane_end; plane++) {
        const uint64_t *certain = ps_certain(program->reach, program->feature_of[plane]);
        ps_assign(workspace->unpacked + (size_t)plane * program->words, certain, program->words);
        if (!ps_is_empty(certain, program->words)) {
            workspace->populations[plane % 64]++;
            workspace->filled |= ps_summary_of(plane);
        }
    }
    ps_assign(workspace->planes, workspace->unpacked, plane_words(program));
}

static inline void flip(const ps_program *program, ps_workspace *workspace, int object,
                        unsigned cell, uint32_t change)
{
    if (object == PS_NOTHING)
        return;
    unsigned plane = (unsigned)program->plane_of[object];
    size_t word = plane * program->words + cell / 64;
    workspace->planes[word] = workspace->unpacked[word] ^= (uint64_t)1 << cell % 64;
    bool is_filled = (workspace->populations[plane % 64] += change) != 0;
    ps_summary others = workspace->filled & ~((ps_summary)1 << plane % 64);
    workspace->filled = others | (ps_summary)is_filled << plane % 64;
}

ps_workspace *ps_unpack(const ps_program *program, const uint64_t *board, void *scratch)
{
    const ps_packing *packing = &program->packing;
    ps_workspace *workspace = scratch;
    if (!workspace->is_ready)
        set_up(program, workspace);

    for (size_t i = 0; i < program->machine.board_words; i++) {
        uint64_t old = workspace->board[i], new = i == 0 ? board[i] & ~(uint64_t)1 : board[i];
        for (uint64_t changes = old ^ new; changes;) {
            ps_field field = packing->fields[i * 64 + (size_t)__builtin_ctzll(changes)];
            flip(program, workspace, object_in(packing, field, old), field.cell, UINT32_MAX);
            flip(program, workspace, object_in(packing, field, new), field.cell, 1);
            changes &= ~field_mask(field);
        }
        workspace->board[i] = new;
    }
    return workspace;
}

/* A field is the exclusive or of the codes of the objects on it, so each change is one flip. */
static void pack_plane(const ps_program *program, ps_workspace *workspace, int plane,
                       uint64_t *board)
{
    size_t words = program->words;
    uint64_t *now = workspace->planes + (size_t)plane * words;
    const uint64_t *before = workspace->unpacked + (size_t)plane * words;
    for (size_t i = 0; i < words; i++) {
        uint64_t changes = now[i] ^ before[i];
        if (!changes)
            continue;
        now[i] = before[i];
        int object = program->feature_of[plane];
        uint64_t code = program->packing.codes[object];
        size_t first =
            (size_t)(program->machine.game->objects[object].layer * program->machine.start.cells) +
            i * 64;
        for (; changes && board; changes &= changes - 1) {
            uint32_t position =
                program->packing.positions[first + (size_t)__builtin_ctzll(changes)];
            board[position / 64] ^= code << position % 64;
        }
    }
}

void ps_pack_changes(const ps_program *program, ps_workspace *workspace, ps_summary touched,
                     uint64_t *board)
{
    for (touched &= program->object_summary; touched; touched &= touched - 1)
        for (int plane = __builtin_ctzll(touched); plane < program->object_plane_end; plane += 64)
            pack_plane(program, workspace, plane, board);
}
