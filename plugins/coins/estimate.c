/* The estimate of a position. Each time the piece comes to a new cell, the frozen model follows the
 * board (model.h), the changes within reach are priced (worth.h), and the stay on that cell is
 * solved (stay.h). That plan holds until the piece leaves: one made anew after each edit would
 * price the edits a little differently each time, and the player would dither. */
#include "stay.h"

typedef struct plan {
    model frozen;
    worth changes;
    float stay[PATTERNS];
    stance root;      /* where the piece stood when the plan was made */
    uint64_t *blocks; /* and the board at that time; NULL before the first plan */
    int saved_effort; /* toward the next sweep of the whole board */
} plan;

static void lay_out(plan *notes, const pz_level *level, shelf *memory)
{
    shelf_take(memory, 1, sizeof *notes);
    notes->blocks = shelf_take(memory, pz_words_for(level->cells), sizeof *notes->blocks);
    model_lay_out(&notes->frozen, level, memory);
    worth_lay_out(&notes->changes, level, memory);
}

size_t coins_notebook_size(const pz_level *level)
{
    plan unused;
    shelf memory = { 0 };
    lay_out(&unused, level, &memory);
    return memory.used;
}

/* Whether the piece is still on the plan's cell, and has changed nothing but its neighbours. */
static bool is_staying(const plan *notes, const pz_level *level, const position *now, stance where)
{
    if (now->piece != cell_of(notes->root))
        return false;
    int changed = 0;
    for (size_t word = 0; word < pz_words_for(level->cells); word++)
        for (uint64_t rest = now->blocks[word] ^ notes->blocks[word]; rest; rest &= rest - 1)
            changed++;
    return changed == __builtin_popcount(where ^ notes->root);
}

void coins_study(const pz_level *level, const void *state, void *notebook, int effort,
                 pz_host *host)
{
    const position *now = state;
    plan *notes = notebook;
    stance where = stance_of(level, now);
    if (!notes->blocks) {
        lay_out(notes, level, &(shelf){ .base = notebook });
        model_start(&notes->frozen, now, effort, host);
    } else if (is_staying(notes, level, now, where)) {
        return;
    } else {
        model_follow(&notes->frozen, now);
        notes->saved_effort += effort;
        model_sweep(&notes->frozen, notes->frozen.all, notes->saved_effort / PZ_FULL_EFFORT, host);
        notes->saved_effort %= PZ_FULL_EFFORT;
    }
    worth_assess(&notes->changes, &notes->frozen, now->piece, effort, host);
    stay_solve(notes->stay, &notes->frozen, &notes->changes, now->piece);
    notes->root = where;
    memcpy(notes->blocks, now->blocks, pz_words_for(level->cells) * sizeof *now->blocks);
}

static float value_of(const plan *notes, const pz_level *level, const position *now)
{
    stance where = stance_of(level, now);
    if (is_staying(notes, level, now, where))
        return notes->stay[where % PATTERNS];
    float value = notes->frozen.values[where];
    for (size_t word = 0; word < pz_words_for(level->cells); word++)
        for (uint64_t rest = now->blocks[word] ^ notes->blocks[word]; rest; rest &= rest - 1)
            value *= worth_ratio(&notes->changes, (int)word * 64 + __builtin_ctzll(rest), now->piece);
    return value;
}

/* No position is won in less than a query, though the long steps of the solver may overshoot. */
double coins_estimate(const pz_level *level, const void *state, const void *notebook)
{
    float value = value_of(notebook, level, state);
    return value > 1 ? value : 1;
}
