#include "api/settings.h"

#include "api/games.h"
#include "api/selection.h"
#include "config/option.h"
#include "support/spelling.h"
#include "support/thread_pool.h"

#include <strings.h>

#define FIELD(field) .offset = offsetof(pz_engine_settings, field)

static const char *const formats[] = { "text", "json", "csv", NULL };

static const pz_option engine_options[] = {
    { "game", PZ_OPTION_TEXT, FIELD(game), .help = "a game's name, or the path of its plugin" },
    { "rules", PZ_OPTION_INPUT_FILE, FIELD(rules),
      .help = "the rules, for a game that reads them from a file" },
    { "plugin_path", PZ_OPTION_TEXT, FIELD(plugin_path),
      .help = "more folders with games, between colons" },
    { "format", PZ_OPTION_CHOICE, FIELD(format), .choices = formats, .fallback = "text",
      .help = "the game's own answers, or for each case a line of JSON or CSV" },
    { "case", PZ_OPTION_TEXT, FIELD(cases),
      .help = "only these cases of each file: 3, or 1-10,12" },
    { "threads", PZ_OPTION_INTEGER, FIELD(threads), .fallback = "0", .max = PZ_MAX_THREADS,
      .help = "threads to use; 0 is one for each core at hand" },
    { "seed", PZ_OPTION_INTEGER, FIELD(seed), .fallback = "1",
      .help = "where random numbers start" },
    { "stats", PZ_OPTION_SWITCH, FIELD(stats), .fallback = "off",
      .help = "print statistics on standard error" },
    { "strict", PZ_OPTION_SWITCH, FIELD(strict), .fallback = "off",
      .help = "refuse input outside the game's exact format and bounds" },
    { "vectors", PZ_OPTION_SWITCH, FIELD(vectors), .fallback = "on",
      .help = "use AVX2 where the processor has it" },
    { 0 },
};

const pz_section pz_sections[] = {
    { "engine", engine_options, offsetof(pz_settings, engine) },
    { "search", pz_search_options, offsetof(pz_settings, search) },
    { "chance", pz_chance_options, offsetof(pz_settings, chance) },
    { 0 },
};

typedef struct checker {
    const pz_game *game;
    const char *plugin_path;
    pz_error *error;
} checker;

/* The engine's section that `name` is, or is a variant of for one game; or NULL. */
static const pz_section *find_section(const char *name)
{
    size_t length = strcspn(name, ".");
    for (const pz_section *section = pz_sections; section->name; section++)
        if (strlen(section->name) == length && strncmp(section->name, name, length) == 0)
            return section == pz_sections && name[length] ? NULL : section;
    return NULL;
}

static const pz_section *section_with_key(const char *key)
{
    for (const pz_section *section = pz_sections; section->name; section++)
        if (pz_option_find(section->options, key))
            return section;
    return NULL;
}

static bool is_this_game(const checker *check, const char *name)
{
    return check->game && strcmp(check->game->name, name) == 0;
}

static bool locate_other_game(const checker *check, const char *name, char path[PATH_MAX])
{
    return !strpbrk(name, "/.") && pz_locate_plugin(name, check->plugin_path, path);
}

/* `typed` is the part of the section's name that means nothing. */
static bool refuse_section(const checker *check, const pz_assignment *assignment, const char *typed)
{
    pz_error *error = check->error;
    pz_plugin_names games;
    pz_list_plugins(check->plugin_path, &games);
    pz_spelling spelling = pz_spelling_of(typed);
    for (const pz_section *section = pz_sections; section->name; section++)
        pz_spelling_consider(&spelling, section->name);
    for (size_t i = 0; i < games.count; i++)
        pz_spelling_consider(&spelling, games.names[i]);
    if (check->game)
        pz_spelling_consider(&spelling, check->game->name);

    if (*assignment->section)
        pz_error_set(error, PZ_ERROR_INPUT, "unknown section [%.100s]", assignment->section);
    else
        pz_error_set(error, PZ_ERROR_INPUT, "key \"%.100s\" stands before any section",
                     assignment->key);
    bool misspelt = pz_spelling_suggest(&spelling, error);
    const pz_section *home = section_with_key(assignment->key);
    if (!misspelt && home && typed == assignment->section)
        pz_error_append(error, "; \"%s\" belongs in [%s]", assignment->key, home->name);
    else if (!misspelt && assignment->unasked && *assignment->section)
        return true; /* a user's own file may speak of games that are loaded by their path */
    return pz_assignment_blame(assignment, error);
}

static bool check_key(const checker *check, const pz_assignment *assignment, const pz_option *table)
{
    if (pz_assignment_check(assignment, table, check->error))
        return true;
    const pz_section *home = section_with_key(assignment->key);
    if (home && !pz_option_find(table, assignment->key) && !strchr(check->error->message, '?'))
        pz_error_append(check->error, "; it belongs in [%s]", home->name);
    return false;
}

static bool check_game_key(const checker *check, const pz_assignment *assignment)
{
    if (is_this_game(check, assignment->section))
        return check_key(check, assignment, check->game->options);
    if (pz_setting_is_for_plugin(assignment))
        return true; /* the plugin's table is known once it is loaded */
    pz_plugin other;
    char path[PATH_MAX];
    if (!locate_other_game(check, assignment->section, path))
        return refuse_section(check, assignment, assignment->section);
    /* Another game's faults are no reason to stop this one, and loading it is not free. */
    if (assignment->unasked || !pz_game_open(&other, path, check->error))
        return true;
    bool good = check_key(check, assignment, other.game->options);
    pz_game_close(&other);
    return good;
}

static bool check_assignment(const checker *check, const pz_assignment *assignment)
{
    const pz_section *section = find_section(assignment->section);
    if (!section)
        return check_game_key(check, assignment);

    char path[PATH_MAX];
    const char *dot = strchr(assignment->section, '.');
    if (dot && !is_this_game(check, dot + 1) && !locate_other_game(check, dot + 1, path) &&
        !refuse_section(check, assignment, dot + 1))
        return false;
    if (!check_key(check, assignment, section->options))
        return false;
    if (section->options == pz_search_options && strcmp(assignment->key, "strategy") == 0)
        return pz_strategy_check_name(assignment, check->plugin_path, check->error);
    if (section->options == engine_options && strcmp(assignment->key, "case") == 0)
        return pz_selection_check(assignment->value, check->error) ||
               pz_assignment_blame(assignment, check->error);
    return true;
}

bool pz_settings_read_engine(pz_engine_settings *engine, const pz_config *config, pz_error *error)
{
    return pz_config_apply(config, "engine", NULL, engine_options, engine, error);
}

const void *pz_game_options_read(pz_config *config, const pz_game *game, pz_error *error)
{
    void *values = pz_config_alloc(config, game->options_size);
    bool read = values ? pz_config_apply(config, game->name, NULL, game->options, values, error)
                       : pz_error_no_memory(error);
    return read ? values : NULL;
}

bool pz_settings_read(pz_settings *settings, pz_config *config, const pz_game *game,
                      pz_error *error)
{
    *settings = (pz_settings){ 0 };
    if (!pz_settings_read_engine(&settings->engine, config, error))
        return false;

    const checker check = { game, settings->engine.plugin_path, error };
    for (const pz_assignment *each = config->first; each; each = each->next)
        if (!check_assignment(&check, each))
            return false;

    for (const pz_section *section = pz_sections + 1; section->name; section++)
        if (!pz_config_apply(config, section->name, game ? game->name : NULL, section->options,
                             (char *)settings + section->offset, error))
            return false;
    /* The contest's own rules hold, unless this very run says otherwise. */
    if (game && settings->engine.strict)
        pz_config_drop_unasked(config, game->name, "--strict");
    return pz_strategy_choose(&settings->search, settings->engine.plugin_path, config, game, error);
}

bool pz_settings_keep_game(const pz_config *changed, const pz_config *old, const pz_game *game,
                           pz_error *error)
{
    const pz_assignment *named = pz_config_find(changed, "engine", NULL, "game");
    const pz_assignment *before = pz_config_find(old, "engine", NULL, "game");
    if (!game || !named || strcasecmp(named->value, game->name) == 0 ||
        (before && strcmp(named->value, before->value) == 0))
        return true;
    pz_error_set(error, PZ_ERROR_INPUT, "the game is %s, and cannot change to \"%.100s\"",
                 game->name, named->value);
    return pz_assignment_blame(named, error);
}

bool pz_setting_concerns(const pz_assignment *assignment, const pz_game *game)
{
    const char *dot = strchr(assignment->section, '.');
    return (!dot && find_section(assignment->section)) || pz_setting_is_for_plugin(assignment) ||
           strcmp(dot ? dot + 1 : assignment->section, game->name) == 0;
}

bool pz_setting_is_per_question(const pz_assignment *assignment)
{
    const pz_section *section = find_section(assignment->section);
    if (section == pz_sections)
        return pz_name_is_among(assignment->key, PZ_NAMES("threads", "seed"));
    return section ? !pz_names_match(assignment->key, "extensions")
                   : pz_setting_is_for_plugin(assignment);
}
