/* An analysis as JSON, or as text with a chart. */
#include "output/analysis_report.h"

#include "chance/dice.h"
#include "output/answer.h"
#include "output/tally.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHART_ROWS = 20, CHART_WIDTH = 40, LABEL_SIZE = 48, EXPECTED_DECIMALS = 6 };

static const struct {
    const char *json, *text;
} effect_names[] = {
    [PZ_EFFECT_UNKNOWN] = { "unknown", "not known" },
    [PZ_EFFECT_NONE] = { "no_change", "no change" },
    [PZ_EFFECT_SHORTER] = { "shorter", "shorter" },
    [PZ_EFFECT_LONGER] = { "longer", "longer" },
    [PZ_EFFECT_UNSOLVABLE] = { "unsolvable", "unsolvable" },
    [PZ_EFFECT_SOLVABLE] = { "solvable", "solvable" },
    [PZ_EFFECT_NO_LEVEL] = { "no_level", "no longer a level" },
};

static bool is_counted(const pz_analysis *analysis)
{
    return analysis->optima.count.length > 0;
}

static const char *solution_count(const pz_analysis *analysis)
{
    if (is_counted(analysis))
        return pz_text_string(&analysis->optima.count);
    return analysis->best.has_solution ? "1" : "0";
}

/* Those that were listed, or failing that the one that the search found. */
static const pz_path *optimal_solutions(const pz_analysis *analysis, size_t *count)
{
    *count = is_counted(analysis) ? analysis->optima.listed : analysis->best.optimal;
    return is_counted(analysis) ? analysis->optima.solutions : &analysis->best.path;
}

static bool knows_every_part(const pz_analysis *analysis)
{
    for (size_t i = 0; i < analysis->parts_tried; i++)
        if (analysis->parts[i].effect == PZ_EFFECT_UNKNOWN)
            return false;
    return analysis->parts_tried == analysis->part_count;
}

/* ---- JSON ---- */

static void add_optimum(const pz_analysis *analysis, pz_text *out)
{
    const pz_result *best = &analysis->best;
    bool unproved = best->status == PZ_STATUS_SOLVED && !best->optimal;
    pz_json_string(out, "status", pz_status_name(unproved ? PZ_STATUS_GAVE_UP : best->status));
    if (best->has_solution)
        pz_json_count(out, best->optimal ? "cost" : "best_cost", best->cost);
    if (analysis->outcome.kind == PZ_OUTCOME_UNKNOWN)
        pz_json_count(out, "lower_bound", best->lower_bound);
}

static void add_expectation(const pz_expectation *expectation, pz_text *out)
{
    if (expectation->known)
        pz_json_real(out, "expected", expectation->cost, EXPECTED_DECIMALS);
}

static void add_solutions(const pz_analysis *analysis, const pz_case *puzzle, pz_text *out)
{
    size_t count;
    const pz_path *paths = optimal_solutions(analysis, &count);
    pz_json_string(out, "optimal_solutions", solution_count(analysis));
    pz_json_open_array(out, "solutions");
    for (size_t i = 0; i < count; i++)
        pz_json_moves(out, NULL, &paths[i], puzzle);
    pz_json_close_array(out);
}

static void add_survey(const pz_survey *survey, pz_text *out)
{
    pz_json_count(out, "states", survey->total.states);
    pz_json_count(out, "dead_ends", survey->total.dead_ends);
    pz_json_open_array(out, "layers");
    for (size_t depth = 0; depth < survey->layer_count; depth++)
        pz_json_count(out, NULL, survey->layers[depth].states);
    pz_json_close_array(out);
    pz_json_open_array(out, "dead_layers");
    for (size_t depth = 0; depth < survey->layer_count; depth++)
        pz_json_count(out, NULL, survey->layers[depth].dead_ends);
    pz_json_close_array(out);
}

static void add_parts(const pz_analysis *analysis, pz_text *out)
{
    pz_json_count(out, "part_count", analysis->part_count);
    pz_json_open_array(out, "parts");
    for (size_t i = 0; i < analysis->parts_tried; i++) {
        const pz_part_report *part = &analysis->parts[i];
        pz_json_open_object(out, NULL);
        pz_json_string(out, "name", pz_text_string(&part->name));
        pz_json_string(out, "without", effect_names[part->effect].json);
        add_expectation(&part->expectation, out);
        if (part->without.kind == PZ_OUTCOME_SOLVED)
            pz_json_count(out, "cost", part->without.cost);
        pz_json_close_object(out);
    }
    pz_json_close_array(out);
}

static void add_bounds(const pz_analysis *analysis, pz_text *out)
{
    const struct {
        const char *field;
        bool exact;
    } figures[] = {
        { "cost", analysis->outcome.kind != PZ_OUTCOME_UNKNOWN },
        { "optimal_solutions", is_counted(analysis) },
        { "states", analysis->survey.has_all_states },
        { "dead_ends", analysis->survey.has_all_dead_ends },
        { "parts", knows_every_part(analysis) },
    };
    pz_json_open_array(out, "bounds");
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        if (!figures[i].exact)
            pz_json_string(out, NULL, figures[i].field);
    pz_json_close_array(out);
}

void pz_analysis_write_json(const pz_analysis *analysis, const pz_case *puzzle, pz_text *out)
{
    add_optimum(analysis, out);
    add_expectation(&analysis->expectation, out);
    if (analysis->games.games)
        pz_tally_write_json(&analysis->games, out);
    add_solutions(analysis, puzzle, out);
    add_survey(&analysis->survey, out);
    if (pz_editing_of(puzzle->setup->game))
        add_parts(analysis, out);
    add_bounds(analysis, out);
}

/* ---- Text ---- */

static const char *bound_prefix(bool exact)
{
    return exact ? "" : "at least ";
}

static void write_optimum(const pz_analysis *analysis, bool has_dice, pz_text *out)
{
    const pz_result *best = &analysis->best;
    if (best->status == PZ_STATUS_UNSOLVABLE) {
        pz_text_add(out, "unsolvable\n");
        return;
    }
    pz_text_printf(out, "%s cost %s%" PRIu64, has_dice ? "the luckiest game has" : "optimal",
                   bound_prefix(best->optimal), best->optimal ? best->cost : best->lower_bound);
    if (!best->has_solution)
        pz_text_add(out, ", if there is a solution");
    else if (!best->optimal)
        pz_text_printf(out, " and at most %" PRIu64, best->cost);
    pz_text_add_char(out, '\n');
}

static void write_solutions(const pz_analysis *analysis, const pz_case *puzzle, pz_text *out)
{
    size_t count;
    const pz_path *paths = optimal_solutions(analysis, &count);
    if (!pz_chance_of(puzzle->setup->game))
        pz_text_printf(out, "  Optimal solutions: %s%s%s\n", bound_prefix(is_counted(analysis)),
                       solution_count(analysis),
                       puzzle->shape.costs == PZ_COSTS_SOME_FREE ? ", free moves aside" : "");
    for (size_t i = 0; i < count; i++) {
        pz_text_add(out, paths[i].length ? "    " : "    (no moves)");
        pz_path_write(&paths[i], puzzle, out);
        pz_text_add_char(out, '\n');
    }
}

static void write_expected_cost(const pz_analysis *analysis, pz_text *out)
{
    if (analysis->expectation.known)
        pz_text_printf(out, "  Expected cost with best play: %.*f\n", EXPECTED_DECIMALS,
                       analysis->expectation.cost);
    if (analysis->games.games) {
        pz_text_add(out, "  Seeded games, not proved best play: ");
        pz_tally_write(&analysis->games, out);
        pz_text_add_char(out, '\n');
    }
}

static void write_parts(const pz_analysis *analysis, const pz_game *game, pz_text *out)
{
    if (!pz_editing_of(game))
        pz_text_printf(out, "  Parts: not known, since %s lacks the editing extension\n",
                       game->name);
    if (pz_chance_of(game) && !analysis->expectation.known && analysis->parts_tried)
        pz_text_add(out, "  What each part does to the luckiest game:\n");
    for (size_t i = 0; i < analysis->parts_tried; i++) {
        const pz_part_report *part = &analysis->parts[i];
        pz_text_add(out, "  Without ");
        pz_text_add_one_line(out, pz_text_string(&part->name));
        pz_text_printf(out, ": %s", effect_names[part->effect].text);
        if (part->expectation.known)
            pz_text_printf(out, ", expected cost %.*f", EXPECTED_DECIMALS, part->expectation.cost);
        if (part->without.kind == PZ_OUTCOME_SOLVED && part->effect != PZ_EFFECT_NONE)
            pz_text_printf(out, ", cost %" PRIu64, part->without.cost);
        pz_text_add_char(out, '\n');
    }
    if (analysis->parts_tried < analysis->part_count)
        pz_text_printf(out, "  Parts not tried: %zu of %zu\n",
                       analysis->part_count - analysis->parts_tried, analysis->part_count);
}

typedef struct chart_row {
    char depths[LABEL_SIZE];
    pz_layer_size sum;
} chart_row;

/* Rows of equally many depths, but for the last. */
static size_t gather_rows(const pz_survey *survey, chart_row rows[CHART_ROWS])
{
    size_t span = (survey->layer_count + CHART_ROWS - 1) / CHART_ROWS, count = 0;
    for (size_t depth = 0; depth < survey->layer_count; count++) {
        chart_row *row = &rows[count];
        size_t first = depth;
        for (row->sum = (pz_layer_size){ 0 }; depth < first + span && depth < survey->layer_count;
             depth++) {
            row->sum.states += survey->layers[depth].states;
            row->sum.dead_ends += survey->layers[depth].dead_ends;
        }
        if (depth - 1 == first)
            snprintf(row->depths, sizeof row->depths, "%zu", first);
        else
            snprintf(row->depths, sizeof row->depths, "%zu-%zu", first, depth - 1);
    }
    return count;
}

static void write_chart(const pz_survey *survey, pz_text *out)
{
    chart_row rows[CHART_ROWS];
    size_t count = gather_rows(survey, rows);
    uint64_t largest = 1;
    for (size_t i = 0; i < count; i++)
        largest = rows[i].sum.states > largest ? rows[i].sum.states : largest;

    pz_text_printf(out, "  %11s %10s%s\n", "Depth", "States",
                   survey->total.dead_ends ? "  (x: dead ends)" : "");
    for (const chart_row *row = rows; row < rows + count; row++) {
        uint64_t states = row->sum.states, width = (states * CHART_WIDTH + largest - 1) / largest;
        uint64_t dead = (row->sum.dead_ends * width + states / 2) / states;
        pz_text_printf(out, "  %11s %10" PRIu64 "  ", row->depths, states);
        for (uint64_t column = 0; column < width; column++)
            pz_text_add_char(out, column < width - dead ? '#' : 'x');
        pz_text_add_char(out, '\n');
    }
}

void pz_analysis_write_text(const pz_analysis *analysis, const pz_case *puzzle, pz_text *out)
{
    const pz_survey *survey = &analysis->survey;
    write_optimum(analysis, pz_chance_of(puzzle->setup->game), out);
    if (analysis->best.optimal)
        write_solutions(analysis, puzzle, out);
    write_expected_cost(analysis, out);
    pz_text_printf(out, "  Reachable states: %s%" PRIu64 "\n", bound_prefix(survey->has_all_states),
                   survey->total.states);
    pz_text_printf(out, "  Dead ends: %s%" PRIu64 "\n", bound_prefix(survey->has_all_dead_ends),
                   survey->total.dead_ends);
    write_parts(analysis, puzzle->setup->game, out);
    write_chart(survey, out);
}
