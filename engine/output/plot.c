#include "output/plot.h"

#include "support/utf8.h"
#include "workbench/analyze/logarithm.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In pixels. Each panel is a square. */
enum {
    SIDE = 360,
    MARGIN = 76,
    TOP = 40,
    BOTTOM = TOP + SIDE,
    UNSOLVED_BAND = 24, /* at the far end of both axes of the scatter plot */
    LEGEND_TOP = BOTTOM + 72,
    LEGEND_LINE = 20,
    LEGEND_INDENT = 44,
    CHARACTER_WIDTH = 8
};
enum { MOST_TICKS = 8, LONGEST_AXIS_NAME = 32 };

#define LEAST_SECONDS 1e-6
#define GRID_STYLE "stroke=\"#ddd\""

/* Okabe and Ito's colours, which people with colour blindness can tell apart. Dashes and markers
 * keep rows apart in grey, and once the colours run out. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                       "#e69f00", "#56b4e9", "#000000" };
static const char *const dashes[] = { "none", "7 3", "2 3", "9 3 2 3" };
static const char *const markers[] = {
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",          "m0-4l4 7h-8z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",           "m-3.5-3.5l7 7m0-7l-7 7",
};
#define CYCLE(list, index) (list)[(index) % (sizeof(list) / sizeof *(list))]

typedef struct plot {
    const pz_comparison *comparison;
    const pz_row_summary *summaries;
    pz_text *out;
    int first_decade, last_decade; /* the time axes run between these powers of ten */
} plot;

static double log10_of(double seconds)
{
    return pz_log2(seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS) * M_LN2 / M_LN10;
}

/* Infinite if the row did not solve the level. */
static double time_of(const plot *self, size_t level, size_t row)
{
    const pz_measurement *run = pz_comparison_median(self->comparison, level, row);
    return pz_measurement_is_answer(run) ? run->cpu_seconds : INFINITY;
}

static void choose_decades(plot *self)
{
    double least = INFINITY, most = 0;
    for (size_t level = 0; level < self->comparison->levels_done; level++)
        for (size_t row = 0; row < self->comparison->row_count; row++) {
            double time = time_of(self, level, row);
            least = time < least ? time : least;
            most = isfinite(time) && time > most ? time : most;
        }
    double low = isfinite(least) ? log10_of(least) : 0, high = log10_of(most);
    self->first_decade = (int)low - (low < (int)low);
    for (self->last_decade = self->first_decade + 1; self->last_decade < high;)
        self->last_decade++;
}

/* How far along a time axis of this length the power of ten lies. */
static double place_of_decade(const plot *self, double decade, int length)
{
    return (decade - self->first_decade) / (self->last_decade - self->first_decade) * length;
}

static void write_shortened(const char *name, pz_text *out)
{
    size_t length = strlen(name), kept = 0;
    for (int count = 0; count < LONGEST_AXIS_NAME && kept < length; count++)
        kept += pz_utf8_skip(name + kept, length - kept);
    pz_text_add_for_markup(out, (pz_span){ name, kept });
    pz_text_add(out, kept < length ? "…" : "");
}

/* ---- Axes. Each panel has coordinates of its own, from its top left corner. ---- */

static void draw_column_tick(const plot *self, double x, const char *label)
{
    pz_text_printf(self->out,
                   "<path d=\"M%.1f 0v%d\" " GRID_STYLE "/>"
                   "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                   x, SIDE, x, SIDE + 18, label);
}

static void draw_row_tick(const plot *self, double height, const char *label)
{
    pz_text_printf(self->out,
                   "<path d=\"M0 %.1fh%d\" " GRID_STYLE "/>"
                   "<text x=\"-6\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                   SIDE - height, SIDE, SIDE - height + 4, label);
}

static void draw_time_ticks(const plot *self, int length,
                            void (*draw)(const plot *self, double place, const char *label))
{
    static const char *const labels[] = { "1 µs", "10 µs", "100 µs", "1 ms",  "10 ms", "0.1 s",
                                          "1 s",  "10 s",  "100 s",  "10³ s", "10⁴ s", "10⁵ s" };
    const int first_label = -6;
    for (int decade = self->first_decade; decade <= self->last_decade; decade++) {
        size_t index = (size_t)(decade - first_label);
        draw(self, place_of_decade(self, decade, length),
             index < sizeof labels / sizeof *labels ? labels[index] : "");
    }
}

/* The least of 1, 2, 5, 10, 20, ... that gives few enough ticks. */
static size_t tick_step(size_t top)
{
    size_t power = 1;
    while (top > 5 * power * MOST_TICKS)
        power *= 10;
    return top <= power * MOST_TICKS       ? power
           : top <= 2 * power * MOST_TICKS ? 2 * power
                                           : 5 * power;
}

static void open_panel(const plot *self, int index, const char *heading)
{
    pz_text_printf(self->out,
                   "<g transform=\"translate(%d %d)\">\n"
                   "<text y=\"-14\" font-size=\"14\" font-weight=\"bold\">%s</text>\n",
                   MARGIN + index * (SIDE + MARGIN + MARGIN / 2), TOP, heading);
}

/* An axis is called "CPU time of ROW" if it has a row's name, or else by its plain name. */
static void name_axis(const plot *self, bool upright, const char *plain, const char *row)
{
    pz_text_printf(self->out, "<text transform=\"%s\" x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
                   upright ? "rotate(-90)" : "rotate(0)", upright ? -SIDE / 2 : SIDE / 2,
                   upright ? -58 : SIDE + 40);
    pz_text_add(self->out, row ? "CPU time of " : plain);
    if (row)
        write_shortened(row, self->out);
    pz_text_add(self->out, "</text>\n");
}

static void close_panel(const plot *self)
{
    pz_text_printf(self->out,
                   "<rect width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#555\"/>\n</g>\n", SIDE,
                   SIDE);
}

/* ---- The rows ---- */

/* Ends a path whose data has been written. */
static void end_line(const plot *self, size_t row)
{
    pz_text_printf(self->out,
                   "\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\"/>\n",
                   CYCLE(colours, row), CYCLE(dashes, row));
}

/* Leaves the element open, for a title. */
static void open_marker(const plot *self, size_t row, double x, double y)
{
    pz_text_printf(self->out,
                   "<path d=\"M%.1f %.1f%s\" fill=\"none\" stroke=\"%s\" "
                   "stroke-width=\"1.4\" pointer-events=\"all\">",
                   x, y, CYCLE(markers, row), CYCLE(colours, row));
}

static int ascending(const void *one, const void *other)
{
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static void draw_steps(const plot *self, size_t row, double level_height, double *times)
{
    size_t count = self->comparison->levels_done;
    for (size_t level = 0; level < count; level++)
        times[level] = time_of(self, level, row);
    qsort(times, count, sizeof *times, ascending);
    pz_text_printf(self->out, "<path d=\"M0 %d", SIDE);
    for (size_t solved = 0; solved < count && isfinite(times[solved]); solved++)
        pz_text_printf(self->out, "H%.1fV%.1f",
                       place_of_decade(self, log10_of(times[solved]), SIDE),
                       SIDE - (double)(solved + 1) * level_height);
    pz_text_printf(self->out, "H%d", SIDE);
    end_line(self, row);
}

static void draw_cactus(const plot *self)
{
    const pz_comparison *comparison = self->comparison;
    size_t count = comparison->levels_done;
    double level_height = (double)(SIDE - UNSOLVED_BAND) / (double)(count ? count : 1);
    open_panel(self, 0, "Levels solved against time");
    draw_time_ticks(self, SIDE, draw_column_tick);
    for (size_t solved = 0; solved <= count; solved += tick_step(count)) {
        char label[sizeof "18446744073709551615"];
        snprintf(label, sizeof label, "%zu", solved);
        draw_row_tick(self, (double)solved * level_height, label);
    }
    name_axis(self, false, "CPU time allowed for each level", NULL);
    name_axis(self, true, "Levels solved", NULL);

    double *times = pz_memory_alloc(comparison->memory, count, sizeof *times);
    self->out->failed |= !times;
    for (size_t row = 0; times && row < comparison->row_count; row++)
        if (!self->summaries[row].left_out)
            draw_steps(self, row, level_height, times);
    pz_memory_free(times);
    close_panel(self);
}

static double scatter_place(const plot *self, double seconds)
{
    return isfinite(seconds) ? place_of_decade(self, log10_of(seconds), SIDE - UNSOLVED_BAND)
                             : SIDE - UNSOLVED_BAND / 2.0;
}

static void draw_points(const plot *self, size_t row)
{
    for (size_t level = 0; level < self->comparison->levels_done; level++) {
        const pz_case *puzzle = self->comparison->levels[level];
        open_marker(self, row, scatter_place(self, time_of(self, level, 0)),
                    SIDE - scatter_place(self, time_of(self, level, row)));
        pz_text_add(self->out, "<title>");
        pz_text_add_for_markup(self->out, pz_span_of(puzzle->file));
        pz_text_printf(self->out, ": case %" PRIu64 "</title></path>\n", puzzle->origin.number);
    }
}

static void draw_scatter(const plot *self, const char *only_other_row)
{
    const pz_comparison *comparison = self->comparison;
    const int length = SIDE - UNSOLVED_BAND;
    open_panel(self, 1, "Level by level, against the first row");
    pz_text_printf(self->out,
                   "<path d=\"M0 0H%dV%dH%dV%dH0z\" fill=\"#f0f0f0\"/>\n"
                   "<text x=\"-6\" y=\"12\" text-anchor=\"end\">unsolved</text>\n"
                   "<text transform=\"rotate(-90)\" x=\"%d\" y=\"%d\">unsolved</text>\n",
                   SIDE, SIDE, length, UNSOLVED_BAND, -SIDE, SIDE + 14);
    draw_time_ticks(self, length, draw_column_tick);
    draw_time_ticks(self, length, draw_row_tick);
    pz_text_printf(self->out, "<path d=\"M0 %dL%d 0\" stroke=\"#888\"/>\n", SIDE, SIDE);
    name_axis(self, false, NULL, comparison->rows->name);
    name_axis(self, true, "CPU time of each other row", only_other_row);
    for (size_t row = 1; row < comparison->row_count; row++)
        if (!self->summaries[row].left_out)
            draw_points(self, row);
    close_panel(self);
}

static void draw_legend_entry(const plot *self, size_t row, int x, int y)
{
    pz_text_printf(self->out, "<path d=\"M%d %dh36", x, y);
    end_line(self, row);
    open_marker(self, row, x + 18, y);
    pz_text_printf(self->out, "</path><text x=\"%d\" y=\"%d\">", x + LEGEND_INDENT, y + 4);
    pz_text_add_for_markup(self->out, pz_span_of(self->comparison->rows[row].name));
    pz_text_add(self->out, "</text>\n");
}

void pz_plot_write(const pz_comparison *comparison, const pz_row_summary *summaries, pz_text *out)
{
    plot self = { comparison, summaries, out };
    choose_decades(&self);
    int shown = 0, entry_width = LEGEND_INDENT;
    const char *last_name = NULL;
    for (size_t row = 0; row < comparison->row_count; row++) {
        if (summaries[row].left_out)
            continue;
        last_name = comparison->rows[row].name;
        int own = LEGEND_INDENT + CHARACTER_WIDTH * ((int)strlen(last_name) + 1);
        entry_width = own > entry_width ? own : entry_width;
        shown++;
    }
    int inner = shown > 1 ? 2 * SIDE + MARGIN + MARGIN / 2 : SIDE;
    inner = entry_width > inner ? entry_width : inner;
    int columns = inner / entry_width, width = MARGIN + inner + MARGIN / 2;
    int height = LEGEND_TOP + (shown + columns - 1) / columns * LEGEND_LINE;

    pz_text_printf(out,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                   "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                   width, height, width, height);
    draw_cactus(&self);
    if (shown > 1)
        draw_scatter(&self, shown == 2 ? last_name : NULL);
    int entry = 0;
    for (size_t row = 0; row < comparison->row_count; row++)
        if (!summaries[row].left_out) {
            draw_legend_entry(&self, row, MARGIN + entry % columns * entry_width,
                              LEGEND_TOP + entry / columns * LEGEND_LINE);
            entry++;
        }
    pz_text_add(out, "</svg>\n");
}
