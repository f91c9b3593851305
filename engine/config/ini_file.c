/* inih finds the sections and keys. It takes an indented line for the rest of the one before, cuts
 * long lines, knows no quotes and counts no lines for us. So it is fed whole lines, without their
 * indentation, comments and values, and the values are taken from the file here. */
#include "config/ini_file.h"

#include "config/option.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_KEYS = 1000, MOST_LINES = 1000000, LONGEST_VALUE = 16 << 10 };

typedef struct ini_file {
    pz_config *config;
    pz_source *source;
    bool unasked;
    int line, keys;
    const char *text; /* of the line that inih has, after its indentation */
    pz_span value;
    pz_error *error;
} ini_file;

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static bool is_all_comment(const char *at)
{
    return strchr(";#\n", *skip_blanks(at)); /* the terminator matches too */
}

static bool find_value(ini_file *reader, const char *start, const char *line_end)
{
    const char *at = skip_blanks(start), *end = at;
    if (*at == '"' || *at == '\'') {
        end = memchr(at + 1, *at, (size_t)(line_end - at - 1));
        if (!end)
            return pz_source_error(reader->source, at, reader->error, "this quote is never closed");
        if (!is_all_comment(end + 1))
            return pz_source_error(reader->source, skip_blanks(end + 1), reader->error,
                                   "text after the closing quote");
        at++;
    } else {
        for (const char *scan = at; scan < line_end; scan++) {
            if ((*scan == ';' || *scan == '#') && pz_is_space(scan[-1]))
                break;
            end = pz_is_space(*scan) ? end : scan + 1;
        }
    }
    reader->value = (pz_span){ at, (size_t)(end - at) };
    return end - at <= LONGEST_VALUE ||
           pz_source_error(reader->source, at, reader->error, "a value has at most %d bytes",
                           LONGEST_VALUE);
}

/* The end of the part of the line that inih is to see, or NULL after an error. */
static const char *split_line(ini_file *reader, const char *line_end)
{
    const char *text = reader->text;
    if (is_all_comment(text))
        return text;
    const char *mark = text + strcspn(text, *text == '[' ? "]\n" : "=:\n");
    if (mark == line_end)
        pz_source_error(reader->source, *text == '[' ? mark : text, reader->error, "%s",
                        *text == '[' ? "expected ']' after the section's name"
                                     : "expected KEY = VALUE, [SECTION] or a comment");
    else if (*text != '[')
        find_value(reader, mark + 1, line_end);
    else if (!is_all_comment(mark + 1))
        pz_source_error(reader->source, skip_blanks(mark + 1), reader->error,
                        "a section's name stands alone on its line");
    return reader->error->kind ? NULL : mark + 1;
}

static char *next_line(char *buffer, int size, void *context)
{
    ini_file *reader = context;
    pz_source *source = reader->source;
    pz_source_forget(source);
    if (reader->error->kind || pz_source_at(source, source->cursor) == '\0')
        return NULL;
    const char *line_end = pz_source_line_end(source, source->cursor);
    if (source->failure.kind)
        return NULL;
    reader->text = skip_blanks(source->cursor);
    source->cursor = line_end + (*line_end == '\n');

    const char *end = split_line(reader, line_end);
    if (end && end - reader->text >= size - 1)
        pz_source_error(source, reader->text, reader->error, "this name is too long");
    if (++reader->line > MOST_LINES)
        pz_source_error(source, reader->text, reader->error, "a config has at most %d lines",
                        MOST_LINES);
    if (!end || reader->error->kind)
        return NULL;
    memcpy(buffer, reader->text, (size_t)(end - reader->text));
    buffer[end - reader->text] = '\0';
    return buffer;
}

static void warn_if_repeated(pz_config *config)
{
    const pz_assignment *added = config->last, *earlier = NULL;
    for (const pz_assignment *each = config->first; each != added; each = each->next)
        if (each->layer == added->layer && strcmp(each->section, added->section) == 0 &&
            pz_names_match(each->key, added->key))
            earlier = each;
    if (earlier)
        pz_assignment_warn(added, &config->warnings,
                           "\"%s\" was already set on line %d; line %d wins", added->key,
                           earlier->line, added->line);
}

static int take_key(void *context, const char *section, const char *key, const char *empty_value)
{
    (void)empty_value;
    ini_file *reader = context;
    if (++reader->keys > MOST_KEYS)
        return pz_source_error(reader->source, reader->text, reader->error,
                               "a config has at most %d keys", MOST_KEYS);

    /* No shell has seen a path that comes from a file. */
    const char *home = getenv("HOME");
    bool from_home = home && reader->value.length >= 2 && memcmp(reader->value.text, "~/", 2) == 0;
    pz_text value = { 0 };
    pz_text_add(&value, from_home ? home : "");
    pz_text_append(&value, reader->value.text + from_home, reader->value.length - from_home);

    pz_assignment assignment = { .section = section,
                                 .key = key,
                                 .value = pz_text_string(&value),
                                 .origin = reader->source->name,
                                 .line = reader->line,
                                 .unasked = reader->unasked };
    bool added = value.failed ? pz_error_no_memory(reader->error)
                              : pz_config_add(reader->config, &assignment, reader->error);
    pz_text_free(&value);
    if (added)
        warn_if_repeated(reader->config);
    return added;
}

bool pz_config_read_source(pz_config *config, pz_source *source, bool unasked, pz_error *error)
{
    ini_file reader = { .config = config, .source = source, .unasked = unasked, .error = error };
    error->kind = PZ_ERROR_NONE;
    pz_config_begin_layer(config);
    int bad_line = ini_parse_stream(next_line, &reader, take_key, &reader);
    if (!error->kind && source->failure.kind)
        *error = source->failure;
    if (!error->kind && bad_line < 0)
        pz_error_no_memory(error);
    if (!error->kind && bad_line > 0) {
        pz_error_set(error, PZ_ERROR_INPUT, "expected KEY = VALUE, [SECTION] or a comment");
        pz_assignment_blame(&(pz_assignment){ .origin = source->name, .line = bad_line }, error);
    }
    return !error->kind;
}

bool pz_config_read_file(pz_config *config, const char *path, bool unasked, pz_error *error)
{
    if (unasked && access(path, R_OK) != 0)
        return true;
    /* The memory limit is not known until the configs have been read. */
    pz_memory unlimited = { .limit = SIZE_MAX };
    pz_source *source = pz_source_open(path, PZ_CLEAN_ALL, &unlimited, error);
    bool read = source && pz_config_read_source(config, source, unasked, error);
    pz_source_close(source);
    return read;
}
