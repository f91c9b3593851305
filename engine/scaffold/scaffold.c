#include "scaffold/scaffold.h"

#include "host/locate.h"
#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files under templates/, as strings. */
extern const char pz_game_c[], pz_game_mk[], pz_game_levels_txt[], pz_game_answers_txt[];
extern const char pz_declared_c[], pz_declared_levels_txt[], pz_declared_answers_txt[];
extern const char pz_strategy_c[], pz_heuristic_c[], pz_search_mk[];

static const char *const paths[] = { "@NAME@/@NAME@.c", "@NAME@/Makefile", "@NAME@/levels.txt",
                                     "@NAME@/answers.txt" };
#define FILES (sizeof paths / sizeof paths[0])

const char *const pz_starter_names[] = { "callbacks", "declared", "strategy", "heuristic", NULL };

/* By path; NULL leaves a file out. */
static const char *const contents[][FILES] = {
    [PZ_STARTER_CALLBACKS] = { pz_game_c, pz_game_mk, pz_game_levels_txt, pz_game_answers_txt },
    [PZ_STARTER_DECLARED] = { pz_declared_c, pz_game_mk, pz_declared_levels_txt,
                              pz_declared_answers_txt },
    [PZ_STARTER_STRATEGY] = { pz_strategy_c, pz_search_mk },
    [PZ_STARTER_HEURISTIC] = { pz_heuristic_c, pz_search_mk },
};

static bool check_name(const char *name, pz_error *error)
{
    if (*name < 'a' || !pz_is_plugin_name(name))
        return pz_error_set(
            error, PZ_ERROR_INPUT,
            "\"%.100s\" cannot name a plugin: start with a letter, and use only a-z, "
            "0-9, '_' and '-'",
            name);
    return strlen(name) < PZ_PLUGIN_NAME_SIZE ||
           pz_error_set(error, PZ_ERROR_INPUT, "a plugin's name has at most %d characters",
                        PZ_PLUGIN_NAME_SIZE - 1);
}

/* As one word of a shell command in a makefile. */
static void add_pkg_config_folder(pz_text *out)
{
    char folder[PATH_MAX];
    pz_locate_folder(PZ_FOLDER_PKG_CONFIG, folder);
    pz_text_add_char(out, '\'');
    for (const char *at = folder; *at; at++) {
        pz_text_add(out, *at == '$' ? "$" : *at == '#' ? "\\" : *at == '\'' ? "'\\'" : "");
        pz_text_add_char(out, *at);
    }
    pz_text_add_char(out, '\'');
}

static bool skip(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static pz_text fill_in(const char *pattern, const char *kind, const char *name)
{
    pz_text out = { 0 };
    while (*pattern) {
        if (skip(&pattern, "@NAME@"))
            pz_text_add(&out, name);
        else if (skip(&pattern, "@KIND@"))
            pz_text_add(&out, kind);
        else if (skip(&pattern, "@PKG_CONFIG_FOLDER@"))
            add_pkg_config_folder(&out);
        else
            pz_text_add_char(&out, *pattern++);
    }
    return out;
}

static bool write_file(pz_starter kind, size_t number, const char *name, pz_error *error)
{
    if (!contents[kind][number])
        return true;
    pz_text path = fill_in(paths[number], pz_starter_names[kind], name);
    pz_text content = fill_in(contents[kind][number], pz_starter_names[kind], name);
    bool written = path.failed || content.failed
                       ? pz_error_no_memory(error)
                       : pz_file_replace(path.data, content.data, content.length, error);
    pz_text_free(&path);
    pz_text_free(&content);
    return written;
}

static void take_back(size_t written, const char *name)
{
    for (size_t i = 0; i < written; i++) {
        pz_text path = fill_in(paths[i], "", name);
        if (!path.failed)
            unlink(pz_text_string(&path));
        pz_text_free(&path);
    }
    rmdir(name);
}

bool pz_scaffold_write(pz_starter kind, const char *name, pz_error *error)
{
    if (!check_name(name, error))
        return false;
    if (mkdir(name, 0777) != 0)
        return pz_file_error(error, "create", name, errno);
    size_t written = 0;
    while (written < FILES && write_file(kind, written, name, error))
        written++;
    if (written < FILES)
        take_back(written, name);
    return written == FILES;
}
