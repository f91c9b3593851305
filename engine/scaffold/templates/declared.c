/* A starting point: the Towers of Hanoi, on four pegs. A level gives the peg of each disc, smallest
 * first, as in AAAB. The move AB takes the top disc of peg A to peg B, and all must end on peg D.
 * Replace these rules with your own: the engine works out from them how to search. */
#include <puzzle/ext/model.h>

enum { PEGS = 4, MOST_DISCS = 32 };

struct pz_level {
    pz_problem problem; /* must come first */
    int discs;
    pz_value start[MOST_DISCS];
};

static void add_move(pz_model *model, int disc, int from, int to)
{
    pz_add_operator(model, 1, "%c%c", 'A' + from, 'A' + to);
    pz_if_equal(model, disc, from);
    for (int smaller = 0; smaller < disc; smaller++) {
        pz_if_not(model, smaller, from);
        pz_if_not(model, smaller, to);
    }
    pz_then_set(model, disc, to);
}

/* Variable i is the peg of disc i. */
static pz_level *new_level(size_t discs, pz_host *host)
{
    if (discs > MOST_DISCS)
        pz_fail(host, NULL, "a level has at most %d discs", MOST_DISCS);
    pz_level *level = (pz_level *)pz_alloc(host, 1, sizeof *level);
    level->discs = (int)discs;
    pz_model *model = pz_model_new(host);
    pz_add_variables(model, level->discs, PEGS);
    for (int disc = 0; disc < level->discs; disc++)
        for (int from = 0; from < PEGS; from++)
            for (int to = 0; to < PEGS; to++)
                if (to != from)
                    add_move(model, disc, from, to);
    pz_add_goal(model);
    for (int disc = 0; disc < level->discs; disc++)
        pz_if_equal(model, disc, PEGS - 1);
    pz_pose(&level->problem, model, level->start);
    return level;
}

static pz_level *read_level(pz_host *host)
{
    pz_span word = pz_read_word(host, "the pegs of the discs");
    pz_level *level = new_level(word.length, host);
    for (int disc = 0; disc < level->discs; disc++) {
        level->start[disc] = (pz_value)(word.text[disc] - 'A');
        if (level->start[disc] >= PEGS)
            pz_fail(host, word.text + disc, "a peg is a letter from A to %c", 'A' + PEGS - 1);
    }
    return level;
}

/* These two are optional, and unlock `engine generate`. */
static void write_level(const pz_level *level, const pz_value *pegs, pz_host *host)
{
    for (int disc = 0; disc < level->discs; disc++)
        pz_print(host, "%c%s", 'A' + pegs[disc], disc + 1 < level->discs ? "" : "\n");
}

static pz_level *example(const pz_recipe *recipe, pz_host *host)
{
    return new_level(recipe->parts > 0 ? recipe->parts : recipe->rows ? recipe->rows : 6, host);
}

static const pz_declared_rules rules = { .write = write_level, .example = example };
static const pz_extension extensions[] = { { PZ_EXT_MODEL, &rules, NULL, true }, { 0 } };

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "@NAME@",
    .summary = "move the discs to the last peg",
    .read = read_level,
    .extensions = extensions,
};
