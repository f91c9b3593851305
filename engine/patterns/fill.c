/* There is no queue: each layer scans the table for the entries at its depth. That takes no memory,
 * meets the entries in order, and splits into chunks that any thread, or any later case, can do. */
#include "patterns/fill.h"

#include <endian.h>
#include <inttypes.h>

enum stage { CLEARING, SEARCHING, CAPPING, PACKING, DONE };

enum { FARTHEST = PZ_UNREACHABLE - 1, CHUNK = 1 << 15, BATCH = 256, CHUNKS_WORTH_SHARING = 8 };

/* One sweep over one table. Threads write different bytes, or the same value. */
typedef struct sweep {
    pz_filling *progress;
    const pz_abstraction *abstraction;
    const pz_atlas *atlas;
    pz_pattern pattern;
    uint8_t *table;
    pz_budget *budget;
    uint64_t chunks;
    atomic_bool out_of_range;
} sweep;

/* A bit for each entry of a line that is at `depth`. */
static uint64_t match_line(const uint8_t *line, unsigned depth)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX, low_bits = ones * INT8_MAX;
    const uint64_t gather_high_bits = UINT64_C(0x0002040810204081);
    uint64_t matches = 0;
#pragma GCC unroll 8
    for (size_t word = 0; word < PZ_TABLE_LINE / sizeof(uint64_t); word++) {
        uint64_t bytes = __atomic_load_n((const uint64_t *)line + word, __ATOMIC_RELAXED);
        bytes = le64toh(bytes) ^ ones * depth;
        uint64_t zeros = ~(((bytes & low_bits) + low_bits) | bytes | low_bits);
        matches |= zeros * gather_high_bits >> 56 << 8 * word;
    }
    return matches;
}

static void reach_neighbours(sweep *work, const uint64_t *entries, size_t count, uint64_t *reached)
{
    pz_filling *progress = work->progress;
    uint8_t *table = work->table, distance = (uint8_t)(progress->depth + 1);
    const uint64_t size = work->pattern.entries;
    size_t total =
        work->abstraction->neighbours(work->atlas, progress->pattern, entries, count, reached);

    /* Sifting first keeps the loop free of branches, and writes to no line without need. */
    size_t fresh = 0;
    for (size_t index = 0; index < total; index++) {
        uint64_t entry = reached[index];
        if (entry >= size) {
            work->out_of_range = true;
            return;
        }
        reached[fresh] = entry;
        fresh += __atomic_load_n(&table[entry], __ATOMIC_RELAXED) == PZ_UNREACHABLE;
    }
    for (size_t index = 0; index < fresh; index++)
        __atomic_store_n(&table[reached[index]], distance, __ATOMIC_RELAXED);
    if (fresh && !progress->found_any)
        progress->found_any = true;
}

static void search_chunk(sweep *work, uint64_t first, uint64_t end, uint64_t *reached)
{
    uint64_t entries[BATCH + PZ_TABLE_LINE];
    const unsigned depth = work->progress->depth;
    size_t count = 0;
    for (uint64_t line = first; line < end; line += PZ_TABLE_LINE) {
        for (uint64_t bits = match_line(work->table + line, depth); bits; bits &= bits - 1)
            entries[count++] = line + (uint64_t)__builtin_ctzll(bits);
        if (count >= BATCH || (count && line + PZ_TABLE_LINE == end)) {
            reach_neighbours(work, entries, count, reached);
            count = 0;
        }
    }
}

static void pack_residues(const uint8_t *distances, uint64_t count, uint8_t *residues)
{
    const uint32_t low_bits = 0x03030303, gather_into_top_byte = 0x01041040;
    for (uint64_t byte = 0; byte < count / PZ_RESIDUES_PER_BYTE; byte++) {
        uint32_t four;
        memcpy(&four, distances + byte * sizeof four, sizeof four);
        residues[byte] = (uint8_t)((le32toh(four) & low_bits) * gather_into_top_byte >> 24);
    }
}

static void do_chunk(sweep *work, uint64_t chunk, uint64_t *reached)
{
    uint64_t room = pz_table_room(work->pattern.entries);
    uint64_t first = chunk * CHUNK, end = first + CHUNK < room ? first + CHUNK : room;
    if (work->progress->stage == CLEARING)
        memset(work->table + first, PZ_UNREACHABLE, end - first);
    else if (work->progress->stage == SEARCHING)
        search_chunk(work, first, end, reached);
    else if (work->progress->stage == PACKING)
        pack_residues(work->table + first, end - first,
                      work->table + room + first / PZ_RESIDUES_PER_BYTE);
    else
        for (uint64_t entry = first; entry < end; entry++)
            work->table[entry] = work->table[entry] < FARTHEST ? work->table[entry] : FARTHEST;
}

/* A chunk that is begun is finished, so `next_chunk` is all that a later case needs to know. */
static void take_chunks(void *context, unsigned member)
{
    (void)member;
    sweep *work = context;
    uint64_t *reached = pz_budget_alloc(work->budget, work->pattern.max_neighbours + 1,
                                        (BATCH + PZ_TABLE_LINE) * sizeof *reached);
    while (reached && pz_budget_poll(work->budget)) {
        uint64_t chunk = work->progress->next_chunk++;
        if (chunk >= work->chunks)
            break;
        do_chunk(work, chunk, reached);
    }
    pz_memory_free(reached);
}

static void mark_goals(sweep *work)
{
    uint64_t entry;
    for (uint64_t number = 0;
         work->abstraction->goal(work->atlas, work->progress->pattern, number, &entry); number++) {
        if (entry >= work->pattern.entries) {
            work->out_of_range = true;
            return;
        }
        work->table[entry] = 0;
    }
}

static void advance(sweep *work)
{
    pz_filling *progress = work->progress;
    if (progress->stage == CLEARING) {
        mark_goals(work);
        progress->stage = SEARCHING;
    } else if (progress->stage == PACKING) {
        progress->stage = DONE;
    } else if (progress->stage == CAPPING || !progress->found_any) {
        progress->stage = PACKING;
    } else if (++progress->depth == FARTHEST) {
        progress->stage = CAPPING;
    }
    progress->next_chunk = 0;
    progress->found_any = false;
}

static bool fill_table(sweep *work)
{
    if (work->progress->has_distances)
        work->progress->stage = PACKING;
    while (work->progress->stage != DONE && !work->out_of_range) {
        if (work->chunks >= CHUNKS_WORTH_SHARING)
            pz_team_run(work->budget->cores, take_chunks, work);
        else
            take_chunks(work, 0);
        if (work->progress->next_chunk < work->chunks)
            return false;
        advance(work);
    }
    return !work->out_of_range;
}

bool pz_fill_tables(pz_filling *progress, const pz_abstraction *abstraction,
                    const pz_layout *layout, uint8_t *const *tables, pz_case *puzzle)
{
    progress->begun = true;
    for (size_t number = progress->pattern; number < layout->pattern_count; number++) {
        sweep work = { .progress = progress,
                       .abstraction = abstraction,
                       .atlas = layout->atlas,
                       .pattern = layout->patterns[number],
                       .table = tables[number],
                       .budget = puzzle->budget,
                       .chunks = (layout->patterns[number].entries + CHUNK - 1) / CHUNK };
        bool filled = fill_table(&work);
        if (work.out_of_range) {
            *progress = (pz_filling){ 0 };
            return pz_error_set(&puzzle->error, PZ_EXIT_PLUGIN,
                                "%s gave an entry beyond the %" PRIu64 " of its pattern %zu",
                                puzzle->setup->game->name, work.pattern.entries, number);
        }
        if (!filled)
            return false;
        progress->pattern++;
        progress->stage = CLEARING;
        progress->depth = 0;
    }
    return true;
}
