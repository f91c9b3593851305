#include "cli/commands/compare_rows.h"

#include "api/config_files.h"
#include "chance/dice.h"
#include "config/option.h"
#include "search/strategy.h"

/* The rows are all the ways to pick one value on each axis. An axis with no values is left as the
 * run's own settings have it. */
typedef struct axis {
    const char *key; /* of a varied setting */
    const char *values[PZ_MAX_COMPARISON_ROWS];
    size_t count;
} axis;

enum { STRATEGIES, CONFIGS, FIRST_VARIED, MOST_AXES = FIRST_VARIED + PZ_MAX_VARIED };

typedef struct builder {
    pz_engine *engine;
    pz_error *error;
    axis axes[MOST_AXES];
    size_t axis_count;
    bool by_default; /* nobody chose the strategies */
} builder;

static bool refuse_size(const builder *self)
{
    return pz_error_set(self->error, PZ_ERROR_INPUT, "compare takes at most %d rows",
                        PZ_MAX_COMPARISON_ROWS);
}

static const char *keep_trimmed(const builder *self, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    const char *kept = pz_config_keep(self->engine->config, text, length);
    if (!kept)
        pz_error_no_memory(self->error);
    return kept;
}

/* The list ends with its line. Only a setting's value may be empty. */
static bool add_values(const builder *self, const char *list, axis *to)
{
    for (size_t length; *list && *list != '\n'; list += length + (list[length] == ',')) {
        length = strcspn(list, ",\n");
        const char *value = keep_trimmed(self, list, length);
        if (!value)
            return false;
        if (!*value && !to->key)
            continue;
        if (to->count == PZ_MAX_COMPARISON_ROWS)
            return refuse_size(self);
        to->values[to->count++] = value;
    }
    return true;
}

static bool add_varied(builder *self, const char *line)
{
    size_t key_length = strcspn(line, "=\n");
    if (self->axis_count == MOST_AXES)
        return pz_error_set(self->error, PZ_ERROR_INPUT, "compare varies at most %d settings",
                            PZ_MAX_VARIED);
    axis *added = &self->axes[self->axis_count++];
    if (!(added->key = keep_trimmed(self, line, key_length)) ||
        (line[key_length] == '=' && !add_values(self, line + key_length + 1, added)))
        return false;
    if (added->count == 0 || !strchr(added->key, '.') || strpbrk(added->key, ",\""))
        return pz_error_set(self->error, PZ_ERROR_INPUT,
                            "--vary takes SECTION.KEY=A,B, as in search.weight=1,2; not \"%.*s\"",
                            (int)strcspn(line, "\n"), line);
    for (const axis *earlier = &self->axes[FIRST_VARIED]; earlier < added; earlier++)
        if (pz_names_match(earlier->key, added->key))
            return pz_error_set(self->error, PZ_ERROR_INPUT, "--vary names %s twice", added->key);
    return true;
}

static void add_every_strategy(builder *self)
{
    const pz_game *game = self->engine->plugin.game;
    bool (*describe)(size_t, const char **, const char **) =
        pz_chance_of(game) ? pz_chance_strategy_describe : pz_strategy_describe;
    axis *strategies = &self->axes[STRATEGIES];
    const char *name, *summary;
    for (size_t i = 0; describe(i, &name, &summary); i++)
        if (name != pz_mpi_strategy.name)
            strategies->values[strategies->count++] = name;
    self->by_default = true;
}

static bool read_axes(builder *self, const pz_row_flags *flags)
{
    self->axis_count = FIRST_VARIED;
    if (!add_values(self, flags->strategies, &self->axes[STRATEGIES]) ||
        !add_values(self, flags->configs, &self->axes[CONFIGS]))
        return false;
    for (const char *line = flags->vary; *line; line += strspn(line, "\n")) {
        if (!add_varied(self, line))
            return false;
        line += strcspn(line, "\n");
    }
    if (!self->axes[STRATEGIES].count && !self->axes[CONFIGS].count && !*flags->vary)
        add_every_strategy(self);
    return true;
}

/* ---- The settings of one row ---- */

/* Several rows may have the same warning. */
static void warn_once(const builder *self, const char *lines)
{
    if (!strstr(pz_engine_warnings(self->engine), lines))
        pz_text_add(&self->engine->warnings, lines);
}

static void warn_of_no_effect(const builder *self, const pz_assignment *given, const char *where)
{
    pz_text line = { 0 };
    pz_assignment_warn(given, &line, "%s.%s has no effect %s", given->section, given->key, where);
    warn_once(self, pz_text_string(&line));
    pz_text_free(&line);
}

/* Whether it is a setting of the whole run, or one that would let a row gain from another. */
static bool is_fixed(const pz_assignment *assignment)
{
    if (pz_assignment_is_in(assignment, "search"))
        return pz_name_is_among(assignment->key, PZ_NAMES("table_cache", "checkpoint"));
    return pz_assignment_is_in(assignment, "engine") &&
           pz_name_is_among(assignment->key,
                            PZ_NAMES("game", "rules", "format", "case", "stats", "plugin_path"));
}

/* The file comes after the other files, so the flags must be given once more to stay on top. */
static bool add_file(const builder *self, pz_config *config, const char *file)
{
    const pz_engine *engine = self->engine;
    if (!pz_config_read_named(config, file, self->error) ||
        !pz_settings_keep_game(config, engine->config, engine->plugin.game, self->error))
        return false;
    for (const pz_assignment *each = config->first; each; each = each->next)
        if (each->layer > engine->config->layer && pz_assignment_is_in(each, "search") &&
            is_fixed(each) && *each->value)
            warn_of_no_effect(self, each, "with compare");
    for (const pz_assignment *each = engine->config->first; each; each = each->next) {
        pz_config_begin_layer(config);
        if (each->line == 0 && !pz_config_add(config, each, self->error))
            return false;
    }
    warn_once(self, pz_text_string(&config->warnings));
    return true;
}

static bool vary(const builder *self, pz_config *config, pz_varied_setting setting)
{
    if (!pz_config_assign(config, setting.key, setting.value, "--vary", self->error))
        return false;
    const pz_assignment *added = config->last;
    bool repeats_list = self->axes[STRATEGIES].count && pz_assignment_is_in(added, "search") &&
                        pz_names_match(added->key, "strategy");
    return !(is_fixed(added) || repeats_list) ||
           pz_error_set(self->error, PZ_ERROR_INPUT, "--vary cannot change %s%s", setting.key,
                        repeats_list ? " where strategies are listed" : "");
}

static bool apply(const builder *self, pz_config *config, pz_comparison_row *row)
{
    pz_engine *engine = self->engine;
    pz_settings settings;
    if (!pz_settings_read(&settings, config, engine->plugin.game, self->error))
        return false;
    if (strcmp(settings.engine.rules, engine->settings.engine.rules) != 0)
        return pz_error_set(self->error, PZ_ERROR_INPUT,
                            "%s names other rules than those of this run", row->config);
    row->plugin_paths = pz_engine_plugin_paths(engine, &settings.search);
    row->search = settings.search;
    row->chance = settings.chance;
    row->seed = (uint64_t)settings.engine.seed;
    row->threads =
        settings.engine.threads ? (unsigned)settings.engine.threads : engine->cores.total;
    return pz_engine_make_setup(engine, &settings, config, &row->setup, self->error);
}

/* Its values with spaces between them, and the key before each that is varied. */
static bool name_row(const builder *self, const char *const *values, pz_comparison_row *row)
{
    pz_text name = { 0 };
    for (size_t i = 0; i < self->axis_count; i++) {
        const char *key = self->axes[i].key;
        if (values[i])
            pz_text_printf(&name, " %s%s%s", key ? key : "", key ? "=" : "", values[i]);
    }
    row->name = name.failed ? NULL : keep_trimmed(self, name.data, name.length);
    pz_text_free(&name);
    return row->name || pz_error_no_memory(self->error);
}

/* The last axis changes fastest. */
static bool make_row(const builder *self, size_t index, pz_config *config, pz_comparison_row *row)
{
    row->optional = self->by_default && index > 0;
    const char *values[MOST_AXES] = { 0 };
    for (size_t i = self->axis_count; i-- > 0;)
        if (self->axes[i].count) {
            values[i] = self->axes[i].values[index % self->axes[i].count];
            index /= self->axes[i].count;
        }
    row->config = values[CONFIGS];
    if ((row->config && !add_file(self, config, row->config)) ||
        (values[STRATEGIES] && !pz_config_assign(config, "search.strategy", values[STRATEGIES],
                                                 "--strategy", self->error)))
        return false;
    for (size_t i = FIRST_VARIED; i < self->axis_count; i++) {
        row->varied[i - FIRST_VARIED] = (pz_varied_setting){ self->axes[i].key, values[i] };
        if (!vary(self, config, row->varied[i - FIRST_VARIED]))
            return false;
    }
    return apply(self, config, row) && name_row(self, values, row);
}

/* ---- The list ---- */

static bool affects(const pz_assignment *given, const pz_comparison_row *row)
{
    if (pz_setting_is_for_plugin(given))
        return pz_setting_reaches_plugin(given, &row->search);
    if (!pz_setting_concerns(given, row->setup.game))
        return false;
    if (pz_assignment_is_in(given, "search"))
        return pz_solve_heeds(row->search.strategy,
                              pz_option_find(pz_search_options, given->key)->name);
    return !pz_assignment_is_in(given, "chance") || pz_chance_of(row->setup.game);
}

static bool affects_some_row(const pz_assignment *given, const pz_row_list *list)
{
    for (size_t row = 0; row < list->count; row++)
        if (affects(given, &list->rows[row]))
            return true;
    return false;
}

static void warn_of_idle_variation(const builder *self, const pz_row_list *list)
{
    for (const pz_assignment *each = list->configs[0]->first; each; each = each->next)
        if (each->line == 0 && strcmp(each->origin, "--vary") == 0 && !affects_some_row(each, list))
            warn_of_no_effect(self, each, "on any row");
}

bool pz_row_list_make(pz_row_list *list, pz_engine *engine, const pz_row_flags *flags,
                      pz_error *error)
{
    builder self = { engine, error };
    if (!read_axes(&self, flags))
        return false;
    size_t count = 1;
    for (size_t i = 0; i < self.axis_count; i++)
        if (self.axes[i].count && (count *= self.axes[i].count) > PZ_MAX_COMPARISON_ROWS)
            return refuse_size(&self);
    if (!(list->rows = pz_memory_alloc(&engine->memory, count, sizeof *list->rows)))
        return pz_error_no_memory(error);
    while (list->count < count) {
        size_t index = list->count++;
        if (!(list->configs[index] = pz_config_copy(engine->config)))
            return pz_error_no_memory(error);
        if (!make_row(&self, index, list->configs[index], &list->rows[index]))
            return false;
    }
    warn_of_idle_variation(&self, list);
    return true;
}

void pz_row_list_free(pz_row_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        pz_config_free(list->configs[i]);
    pz_memory_free(list->rows);
}
