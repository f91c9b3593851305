#include "host/extension.h"

#include "host/locate.h"

#include <ctype.h>
#include <puzzle/ext/abstraction.h>
#include <puzzle/ext/chance.h>
#include <puzzle/ext/diagnosis.h>
#include <puzzle/ext/dominance.h>
#include <puzzle/ext/drawing.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/graphics.h>
#include <puzzle/ext/guidance.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/in_place.h>
#include <puzzle/ext/macro.h>
#include <puzzle/ext/model.h>
#include <puzzle/ext/notation.h>
#include <puzzle/ext/position.h>
#include <puzzle/ext/pruning.h>
#include <puzzle/ext/quick_macro.h>
#include <puzzle/ext/ranking.h>
#include <puzzle/ext/reverse.h>
#include <puzzle/ext/route.h>
#include <puzzle/ext/rule_parts.h>
#include <puzzle/ext/score.h>
#include <puzzle/ext/solutions.h>
#include <puzzle/ext/sweep.h>
#include <puzzle/ext/tie_break.h>

const pz_extension *pz_extension_find(const pz_extension *list, const char *name)
{
    for (; list && list->name; list++)
        if (strcmp(list->name, name) == 0)
            return list;
    return NULL;
}

const void *pz_extension_functions(const pz_extension *list, const char *name)
{
    const pz_extension *extension = pz_extension_find(list, name);
    return extension ? extension->functions : NULL;
}

/* Each function below returns the name of a member that is missing, or NULL. */
#define NEED(table, member) \
    if (!(table)->member)   \
    return #member

static const char *core_lacks(const pz_game *game)
{
    NEED(game, name);
    NEED(game, read);
    if (!game->successors && pz_extension_find(game->extensions, PZ_EXT_MODEL))
        return NULL; /* model/adapter.h supplies the rest */
    NEED(game, shape);
    NEED(game, initial);
    NEED(game, is_goal);
    NEED(game, successors);
    return game->move_letters || game->move_name ? NULL : "move_name (or move_letters)";
}

static const char *abstraction_lacks(const void *functions)
{
    const pz_abstraction *abstraction = functions;
    NEED(abstraction, plan);
    NEED(abstraction, lay_out);
    NEED(abstraction, goal);
    NEED(abstraction, neighbours);
    NEED(abstraction, project);
    return NULL;
}

static const char *chance_lacks(const void *functions)
{
    const pz_chance *chance = functions;
    NEED(chance, is_roll);
    if (chance->study || chance->notebook_size) {
        NEED(chance, study);
        NEED(chance, notebook_size);
        NEED(chance, estimate);
    }
    if (chance->protocol) {
        NEED(chance, protocol->write_opening);
        NEED(chance, protocol->write_roll);
        NEED(chance, protocol->read_roll);
    }
    return NULL;
}

static const char *diagnosis_lacks(const void *functions)
{
    const pz_diagnosis *diagnosis = functions;
    NEED(diagnosis, explain_unsolvable);
    return NULL;
}

static const char *dominance_lacks(const void *functions)
{
    const pz_dominance *dominance = functions;
    NEED(dominance, group);
    NEED(dominance, dominates);
    return NULL;
}

static const char *drawing_lacks(const void *functions)
{
    const pz_drawing *drawing = functions;
    NEED(drawing, size);
    NEED(drawing, draw);
    return NULL;
}

static const char *editing_lacks(const void *functions)
{
    const pz_editing *editing = functions;
    NEED(editing, write);
    if (editing->count_parts)
        NEED(editing, name_part);
    return NULL;
}

static const char *graphics_lacks(const void *functions)
{
    const pz_graphics *graphics = functions;
    NEED(graphics, lay_out);
    return NULL;
}

static const char *features_lack(const pz_guidance *guidance)
{
    for (int count = 0; guidance; guidance = guidance->alternative) {
        NEED(guidance, features);
        if (guidance->goal)
            NEED(guidance, moves);
        if (guidance->axis_count == 0 || guidance->axis_count > guidance->feature_count ||
            guidance->feature_count > PZ_MAX_FEATURES)
            return "axis_count (from 1 to a feature_count of at most PZ_MAX_FEATURES)";
        if (++count > PZ_MAX_ALTERNATIVES)
            return "alternative (NULL, to end the list within PZ_MAX_ALTERNATIVES)";
    }
    return NULL;
}

static const char *guidance_lacks(const void *functions)
{
    const pz_guidance *guidance = functions;
    NEED(guidance, guess);
    return guidance->features ? features_lack(guidance) : NULL;
}

static const char *heuristic_lacks(const void *functions)
{
    const pz_heuristic *heuristic = functions;
    NEED(heuristic, estimate);
    return NULL;
}

static const char *in_place_lacks(const void *functions)
{
    const pz_in_place *in_place = functions;
    NEED(in_place, position_size);
    NEED(in_place, enter);
    NEED(in_place, offer);
    NEED(in_place, apply);
    NEED(in_place, save);
    return NULL;
}

static const char *macro_lacks(const void *functions)
{
    const pz_macro *macro = functions;
    NEED(macro, shape);
    NEED(macro, is_goal);
    NEED(macro, successors);
    NEED(macro, project);
    NEED(macro, expand);
    return NULL;
}

static const char *position_lacks(const void *functions)
{
    const pz_position_text *position = functions;
    NEED(position, write);
    return NULL;
}

static const char *pruning_lacks(const void *functions)
{
    const pz_pruning *pruning = functions;
    bool prunes = pruning->keeping_all || pruning->keeping_first || pruning->keeping_one;
    return prunes ? NULL : "keeping_all (or keeping_first or keeping_one)";
}

static const char *quick_macro_lacks(const void *functions)
{
    const pz_macro *macro = functions;
    const pz_guidance *guidance = pz_extension_functions(macro->extensions, PZ_EXT_GUIDANCE);
    const char *lack = guidance ? features_lack(guidance) : "extensions (with guidance)";
    return lack ? lack : macro_lacks(macro);
}

static const char *ranking_lacks(const void *functions)
{
    const pz_ranking *ranking = functions;
    NEED(ranking, size);
    NEED(ranking, rank);
    return NULL;
}

static const char *reverse_lacks(const void *functions)
{
    const pz_reverse *reverse = functions;
    NEED(reverse, goal);
    if (reverse->predecessors)
        NEED(reverse, max_predecessors);
    return NULL;
}

static const char *solutions_lacks(const void *functions)
{
    const pz_solutions *solutions = functions;
    NEED(solutions, stored);
    NEED(solutions, write);
    return NULL;
}

static const char *route_lacks(const void *functions)
{
    const pz_routing *routing = functions;
    NEED(routing, play);
    NEED(routing, suggest);
    return NULL;
}

static const char *rule_parts_lacks(const void *functions)
{
    const pz_rule_parts *parts = functions;
    NEED(parts, count);
    return NULL;
}

static const char *score_lacks(const void *functions)
{
    const pz_scoring *scoring = functions;
    NEED(scoring, score);
    if (scoring->group || scoring->dominates) {
        NEED(scoring, group);
        NEED(scoring, dominates);
    }
    return NULL;
}

static const char *sweep_lacks(const void *functions)
{
    const pz_sweep *sweep = functions;
    NEED(sweep, shape);
    NEED(sweep, contains);
    NEED(sweep, count);
    NEED(sweep, backward.begin);
    NEED(sweep, backward.step);
    bool refutes = sweep->refutation.begin || sweep->refutation.step;
    if (refutes) {
        NEED(sweep, refutation.begin);
        NEED(sweep, refutation.step);
    }
    if (refutes || sweep->forward.begin || sweep->forward.step || sweep->holds_goal) {
        NEED(sweep, forward.begin);
        NEED(sweep, forward.step);
        NEED(sweep, holds_goal);
    }
    return NULL;
}

static const char *tie_break_lacks(const void *functions)
{
    const pz_tie_break *tie_break = functions;
    NEED(tie_break, combine_costs);
    NEED(tie_break, scale);
    return NULL;
}

typedef struct known_extension {
    const char *name;
    const char *(*lacks)(const void *functions);
    bool only_speeds_up;
} known_extension;

static const known_extension known_extensions[] = {
    { PZ_EXT_ABSTRACTION, abstraction_lacks, .only_speeds_up = true },
    { PZ_EXT_CHANCE, chance_lacks },
    { PZ_EXT_DIAGNOSIS, diagnosis_lacks },
    { PZ_EXT_DOMINANCE, dominance_lacks, .only_speeds_up = true },
    { PZ_EXT_DRAWING, drawing_lacks },
    { PZ_EXT_EDITING, editing_lacks },
    { PZ_EXT_GRAPHICS, graphics_lacks },
    { PZ_EXT_GUIDANCE, guidance_lacks, .only_speeds_up = true },
    { PZ_EXT_HEURISTIC, heuristic_lacks, .only_speeds_up = true },
    { PZ_EXT_IN_PLACE, in_place_lacks, .only_speeds_up = true },
    { PZ_EXT_MACRO, macro_lacks, .only_speeds_up = true },
    { PZ_EXT_MODEL, NULL },
    { PZ_EXT_NOTATION, NULL },
    { PZ_EXT_POSITION, position_lacks },
    { PZ_EXT_PRUNING, pruning_lacks, .only_speeds_up = true },
    { PZ_EXT_QUICK_MACRO, quick_macro_lacks, .only_speeds_up = true },
    { PZ_EXT_RANKING, ranking_lacks, .only_speeds_up = true },
    { PZ_EXT_REVERSE, reverse_lacks, .only_speeds_up = true },
    { PZ_EXT_SOLUTIONS, solutions_lacks },
    { PZ_EXT_ROUTE, route_lacks, .only_speeds_up = true },
    { PZ_EXT_RULE_PARTS, rule_parts_lacks },
    { PZ_EXT_SCORE, score_lacks },
    { PZ_EXT_SWEEP, sweep_lacks, .only_speeds_up = true },
    { PZ_EXT_TIE_BREAK, tie_break_lacks },
};

static const known_extension *find_known(const char *name)
{
    for (size_t i = 0; i < sizeof known_extensions / sizeof known_extensions[0]; i++)
        if (strcmp(known_extensions[i].name, name) == 0)
            return &known_extensions[i];
    return NULL;
}

bool pz_extension_is_known(const char *name)
{
    return find_known(name);
}

bool pz_extension_only_speeds_up(const pz_extension *extension)
{
    const known_extension *known = find_known(extension->name);
    return known && known->only_speeds_up;
}

static bool validate_extensions(const pz_extension *list, const char *path, pz_error *error)
{
    for (; list && list->name; list++) {
        const known_extension *known = find_known(list->name);
        if (!known && list->required)
            return pz_error_set(error, PZ_ERROR_PLUGIN,
                                "plugin %s needs extension %s, which this engine does not know; "
                                "upgrade the engine",
                                path, list->name);
        if (!known)
            continue;
        const char *missing = !list->functions ? "functions"
                              : known->lacks   ? known->lacks(list->functions)
                                               : NULL;
        if (missing)
            return pz_error_set(error, PZ_ERROR_PLUGIN, "plugin %s: extension %s is missing `%s`",
                                path, list->name, missing);
    }
    return true;
}

static bool are_move_letters(const char *letters)
{
    for (; *letters; letters++)
        if (!isgraph((unsigned char)*letters) || *letters == ',')
            return false;
    return true;
}

bool pz_game_validate(const pz_game *game, const char *path, pz_error *error)
{
    if (game->version > PZ_INTERFACE_VERSION)
        return pz_error_set(
            error, PZ_ERROR_PLUGIN,
            "plugin %s was built for a newer engine: it has interface version %u, and "
            "this engine knows up to %d; upgrade the engine or rebuild the plugin",
            path, game->version, PZ_INTERFACE_VERSION);
    if (game->version == 0)
        return pz_error_set(
            error, PZ_ERROR_PLUGIN,
            "plugin %s has interface version 0; set .version = PZ_INTERFACE_VERSION", path);
    const char *missing = core_lacks(game);
    if (missing)
        return pz_error_set(error, PZ_ERROR_PLUGIN,
                            "plugin %s is missing `%s`, which every game needs", path, missing);
    if (!pz_is_plugin_name(game->name))
        return pz_error_set(error, PZ_ERROR_PLUGIN,
                            "plugin %s: a game's name has only a-z, 0-9, '_' and '-'", path);
    if (game->move_letters && !are_move_letters(game->move_letters))
        return pz_error_set(error, PZ_ERROR_PLUGIN,
                            "plugin %s: move letters are visible ASCII characters, but not a comma",
                            path);

    if (!validate_extensions(game->extensions, path, error))
        return false;
    const pz_macro *macro = pz_extension_functions(game->extensions, PZ_EXT_MACRO);
    return !macro || validate_extensions(macro->extensions, path, error);
}
