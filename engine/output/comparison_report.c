#include "output/comparison_report.h"

#include "chance/dice.h"
#include "output/tally.h"
#include "search/maximise/score.h"
#include "support/json.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <puzzle/ext/heuristic.h>
#include <stdio.h>

#define MEGABYTE 1048576.0

enum { SECONDS_DECIMALS = 6, RATIO_DECIMALS = 4, CELL_SIZE = 48 };

static bool has_dice(const pz_comparison *comparison)
{
    return pz_chance_of(comparison->rows->setup.game);
}

static bool has_score(const pz_comparison *comparison)
{
    return pz_scoring_of(comparison->rows->setup.game);
}

/* ---- JSON ---- */

static void add_row_name(const pz_comparison_row *row, pz_text *out)
{
    pz_json_string(out, "name", row->name);
    if (row->config)
        pz_json_string(out, "config", row->config);
    for (const pz_varied_setting *setting = row->varied; setting->key; setting++)
        pz_json_string(out, setting->key, setting->value);
}

static void list_row_name_fields(const pz_comparison_row *row, pz_text *names)
{
    pz_text_add(names, row->config ? "name,config" : "name");
    for (const pz_varied_setting *setting = row->varied; setting->key; setting++)
        pz_text_printf(names, ",%s", setting->key);
}

static void add_outcome(const pz_measurement *run, bool scored, pz_text *out)
{
    pz_json_string(out, "status", pz_status_name(run->status));
    pz_json_string(out, "strategy", run->strategy);
    if (run->has_solution && scored)
        pz_json_score(out, "score", run->score);
    else if (run->has_solution)
        pz_json_count(out, "cost", run->cost);
    if (run->has_solution)
        pz_json_bool(out, "optimal", run->optimal);
    if (run->games.games)
        pz_tally_write_json(&run->games, out);
    if (run->status == PZ_STATUS_LIMIT)
        pz_json_string(out, "limit", pz_stop_name(run->limit));
    if (scored && (run->status == PZ_STATUS_LIMIT || run->has_solution))
        pz_json_score(out, "upper_bound", run->upper_bound);
    else if (run->status == PZ_STATUS_LIMIT || (run->has_solution && !run->optimal))
        pz_json_count(out, "lower_bound", run->lower_bound);
    if (run->message)
        pz_json_string(out, "message", run->message);
}

static void add_heuristic(const pz_heuristic_use *use, pz_text *out)
{
    pz_json_string(out, "heuristic", use->name ? use->name : "none");
    if (use->has_estimate && use->first_estimate != PZ_DEAD_END)
        pz_json_count(out, "first_estimate", use->first_estimate);
    pz_json_count(out, "tables", use->table_count);
    pz_json_count(out, "table_bytes", use->table_bytes);
}

static void add_spread(const pz_measurement *runs, size_t count, pz_text *out)
{
    double least = INFINITY, most = 0;
    for (const pz_measurement *run = runs; run < runs + count; run++) {
        least = run->cpu_seconds < least ? run->cpu_seconds : least;
        most = run->cpu_seconds > most ? run->cpu_seconds : most;
    }
    pz_json_count(out, "repeats", count);
    pz_json_real(out, "min_cpu_seconds", least, SECONDS_DECIMALS);
    pz_json_real(out, "max_cpu_seconds", most, SECONDS_DECIMALS);
}

void pz_comparison_write_run_json(const pz_comparison *comparison, size_t level, size_t row,
                                  pz_text *out)
{
    const pz_measurement *run = pz_comparison_median(comparison, level, row);
    add_row_name(&comparison->rows[row], out);
    add_outcome(run, has_score(comparison), out);
    pz_json_count(out, "expanded", run->statistics.expanded);
    pz_json_count(out, "generated", run->statistics.generated);
    pz_json_count(out, "stored", run->statistics.stored);
    pz_json_real(out, "seconds", run->seconds, SECONDS_DECIMALS);
    pz_json_real(out, "cpu_seconds", run->cpu_seconds, SECONDS_DECIMALS);
    pz_json_count(out, "bytes", run->peak_bytes);
    add_heuristic(&run->heuristic, out);
    pz_json_real(out, "build_seconds", run->build_seconds, SECONDS_DECIMALS);
    if (comparison->repeats > 1) {
        size_t count;
        const pz_measurement *runs = pz_comparison_repeats(comparison, level, row, &count);
        add_spread(runs, count, out);
    }
}

void pz_comparison_list_run_fields(const pz_comparison *comparison, pz_text *names)
{
    list_row_name_fields(comparison->rows, names);
    pz_text_printf(names,
                   ",status,strategy,%s,limit,expanded,generated,stored,seconds,"
                   "cpu_seconds,bytes,heuristic,first_estimate,tables,table_bytes,build_seconds%s,"
                   "message",
                   has_dice(comparison)    ? PZ_TALLY_FIELDS ",lower_bound"
                   : has_score(comparison) ? "score,optimal,upper_bound"
                                           : "cost,optimal,lower_bound",
                   comparison->repeats > 1 ? ",repeats,min_cpu_seconds,max_cpu_seconds" : "");
}

void pz_comparison_write_summary_json(const pz_comparison *comparison,
                                      const pz_row_summary *summaries, size_t row, pz_text *out)
{
    const pz_row_summary *summary = &summaries[row];
    add_row_name(&comparison->rows[row], out);
    pz_json_count(out, "levels", comparison->levels_done);
    pz_json_count(out, "solved", summary->solved);
    pz_json_count(out, "optimal", summary->optimal);
    pz_json_count(out, "common", summary->common);
    pz_json_real(out, "cpu_seconds", summary->cpu_seconds, SECONDS_DECIMALS);
    pz_json_real(out, "cpu_seconds_geomean", summary->cpu_seconds_geomean, SECONDS_DECIMALS);
    pz_json_count(out, "expanded", summary->expanded);
    pz_json_real(out, "expanded_geomean", summary->expanded_geomean, 1);
    pz_json_real(out, "build_seconds", summary->build_seconds, SECONDS_DECIMALS);
    if (has_score(comparison))
        pz_json_real(out, "score_gap", summary->score_gap, 1);
    else
        pz_json_real(out, "cost_ratio", summary->cost_ratio, RATIO_DECIMALS);
    pz_json_count(out, "bytes", summary->peak_bytes);
}

void pz_comparison_list_summary_fields(const pz_comparison *comparison, pz_text *names)
{
    list_row_name_fields(comparison->rows, names);
    pz_text_printf(names,
                   ",levels,solved,optimal,common,cpu_seconds,cpu_seconds_geomean,expanded,"
                   "expanded_geomean,build_seconds,%s,bytes",
                   has_score(comparison) ? "score_gap" : "cost_ratio");
}

/* ---- Text ---- */

/* Starts a line with the name, padded to the longest of the rows' names. */
static void begin_line(const pz_comparison *comparison, const char *name, pz_text *out)
{
    int width = 0;
    for (size_t row = 0; row < comparison->row_count; row++) {
        int own = (int)pz_utf8_count(comparison->rows[row].name);
        width = own > width ? own : width;
    }
    pz_text_add(out, "  ");
    pz_text_add_one_line(out, name);
    pz_text_printf(out, "%*s", width - (int)pz_utf8_count(name), "");
}

static void write_status(const pz_measurement *run, pz_text *out)
{
    char status[CELL_SIZE];
    if (run->status == PZ_STATUS_LIMIT)
        snprintf(status, sizeof status, "limit: %s", pz_stop_name(run->limit));
    else
        snprintf(status, sizeof status, "%s",
                 run->optimal                       ? "optimal"
                 : run->status == PZ_STATUS_GAVE_UP ? "gave up"
                                                    : pz_status_name(run->status));
    pz_text_printf(out, "  %-16s", status);
}

static void write_cost(const pz_measurement *run, pz_text *out)
{
    char cost[CELL_SIZE] = "-";
    if (run->has_solution)
        snprintf(cost, sizeof cost, "%" PRIu64, run->cost);
    else if (run->games.games)
        snprintf(cost, sizeof cost, "%.2f", run->games.mean);
    else if (run->status == PZ_STATUS_LIMIT)
        snprintf(cost, sizeof cost, ">= %" PRIu64, run->lower_bound);
    pz_text_printf(out, " %8s", cost);
}

static void write_score(const pz_measurement *run, pz_text *out)
{
    char score[CELL_SIZE] = "-";
    if (run->has_solution)
        snprintf(score, sizeof score, "%" PRId64, run->score);
    else if (run->status == PZ_STATUS_LIMIT && run->upper_bound != PZ_UNBOUNDED)
        snprintf(score, sizeof score, "<= %" PRId64, run->upper_bound);
    pz_text_printf(out, " %8s", score);
}

static void write_heuristic(const pz_measurement *run, pz_text *out)
{
    const pz_heuristic_use *use = &run->heuristic;
    char estimate[CELL_SIZE] = "-";
    if (use->has_estimate && use->first_estimate == PZ_DEAD_END)
        snprintf(estimate, sizeof estimate, "dead end");
    else if (use->has_estimate)
        snprintf(estimate, sizeof estimate, "%" PRIu64, use->first_estimate);
    pz_text_printf(out, " %8.4f %8s  ", run->build_seconds, estimate);
    pz_text_add_one_line(out, use->name ? use->name : use->table_count ? "" : "none");
    if (use->table_count)
        pz_text_printf(out, "%s%zu table%s (%.1f MB)", use->name ? " + " : "", use->table_count,
                       use->table_count == 1 ? "" : "s", (double)use->table_bytes / MEGABYTE);
}

void pz_comparison_write_level(const pz_comparison *comparison, size_t level, pz_text *out)
{
    begin_line(comparison, "", out);
    pz_text_printf(out, "  %-16s %8s %12s %12s %10s %9s %8s %8s  %s\n", "result",
                   has_dice(comparison)    ? "mean"
                   : has_score(comparison) ? "score"
                                           : "cost",
                   "expanded", "stored", "seconds", "MB", "build", "estimate", "heuristic");
    for (size_t row = 0; row < comparison->row_count; row++) {
        const pz_measurement *run = pz_comparison_median(comparison, level, row);
        if (run->left_out)
            continue;
        begin_line(comparison, comparison->rows[row].name, out);
        write_status(run, out);
        (has_score(comparison) ? write_score : write_cost)(run, out);
        pz_text_printf(out, " %12" PRIu64 " %12" PRIu64 " %10.4f %9.2f", run->statistics.expanded,
                       run->statistics.stored, run->seconds, (double)run->peak_bytes / MEGABYTE);
        write_heuristic(run, out);
        pz_text_add_char(out, '\n');
    }
}

static void write_real(double value, int width, int decimals, pz_text *out)
{
    if (isnan(value))
        pz_text_printf(out, " %*s", width, "-");
    else
        pz_text_printf(out, " %*.*f", width, decimals, value);
}

void pz_comparison_write_summary(const pz_comparison *comparison, const pz_row_summary *summaries,
                                 pz_text *out)
{
    pz_text_printf(out, "Summary of %zu level%s; time and nodes are for the %zu that all solved:\n",
                   comparison->levels_done, comparison->levels_done == 1 ? "" : "s",
                   summaries->common);
    begin_line(comparison, "", out);
    pz_text_printf(out, "  %6s %7s %11s %10s %13s %12s %10s %9s\n", "solved", "optimal",
                   "CPU seconds", "geomean", "expanded", "geomean",
                   has_score(comparison) ? "below best" : "cost/best", "peak MB");
    for (size_t row = 0; row < comparison->row_count; row++) {
        const pz_row_summary *summary = &summaries[row];
        if (summary->left_out)
            continue;
        begin_line(comparison, comparison->rows[row].name, out);
        pz_text_printf(out, "  %6zu %7zu %11.4f", summary->solved, summary->optimal,
                       summary->cpu_seconds);
        write_real(summary->cpu_seconds_geomean, 10, SECONDS_DECIMALS, out);
        pz_text_printf(out, " %13" PRIu64, summary->expanded);
        write_real(summary->expanded_geomean, 12, 1, out);
        if (has_score(comparison))
            write_real(summary->score_gap, 10, 1, out);
        else
            write_real(summary->cost_ratio, 10, RATIO_DECIMALS, out);
        pz_text_printf(out, " %9.2f\n", (double)summary->peak_bytes / MEGABYTE);
    }
}
