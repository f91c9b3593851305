#include "workbench/generate/level_file.h"

#include "host/input/reader.h"
#include "host/rules.h"
#include "support/hash.h"
#include "workbench/editor.h"

#define FILE_NAME "<new file>"

bool pz_kept_text_set(pz_kept_text *kept, pz_span text, pz_memory *memory)
{
    char *copy = pz_memory_alloc(memory, text.length + 1, 1);
    if (!copy || !pz_memory_charge(memory, text.length)) {
        pz_memory_free(copy);
        return false;
    }
    pz_kept_text_free(kept);
    *kept = (pz_kept_text){ memcpy(copy, text.text, text.length), text.length, memory };
    return true;
}

void pz_kept_text_free(pz_kept_text *kept)
{
    if (kept->data)
        pz_memory_refund(kept->memory, kept->length);
    pz_memory_free(kept->data);
    *kept = (pz_kept_text){ 0 };
}

/* ---- Entries ---- */

/* The level as its game writes it; or, if the game cannot, as it was read. */
static bool write_level(pz_query query, pz_text *text)
{
    if (pz_editing_of(query.puzzle->setup->game))
        return pz_case_prepare(query) && pz_edit_write_level(query, text);
    pz_span source = query.puzzle->origin.text;
    for (; *source.text == '\n'; source.length--)
        source.text++;
    while (source.length > 0 && pz_is_space(source.text[source.length - 1]))
        source.length--;
    pz_text_append(text, source.text, source.length);
    pz_text_add_char(text, '\n');
    return !text->failed || pz_error_no_memory(query.error);
}

static bool find_checksum(pz_case *puzzle, uint64_t *checksum, pz_error *error)
{
    pz_text text = { 0 };
    error->kind = PZ_ERROR_NONE;
    bool written = write_level((pz_query){ puzzle, NULL, error }, &text);
    *checksum = pz_checksum(0, pz_text_string(&text), text.length);
    pz_text_free(&text);
    return written;
}

/* Zeroed, and not counted yet. */
static pz_file_entry *next_entry(pz_level_file *file, pz_error *error)
{
    if (pz_memory_reserve(file->setup->memory, &file->entries, &file->capacity, file->count + 1,
                          sizeof *file->entries))
        return memset(&file->entries[file->count], 0, sizeof *file->entries);
    pz_error_no_memory(error);
    return NULL;
}

static bool take_rules(pz_level_file *file, const pz_case *puzzle, pz_error *error)
{
    if (puzzle->rules == file->setup->rules)
        return true;
    if (!file->rules)
        pz_rules_hold(file->rules = puzzle->rules);
    return file->rules->fingerprint == puzzle->rules->fingerprint ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "%s has other rules than the levels before it, so they cannot share a file",
                        puzzle->file);
}

static bool keep_if_any(pz_kept_text *kept, pz_span text, pz_memory *memory, pz_error *error)
{
    return text.length == 0 || pz_kept_text_set(kept, text, memory) || pz_error_no_memory(error);
}

bool pz_level_file_add_case(pz_level_file *file, pz_case *puzzle, pz_error *error)
{
    pz_file_entry *entry = take_rules(file, puzzle, error) ? next_entry(file, error) : NULL;
    if (!entry)
        return false;
    file->count++;
    error->kind = PZ_ERROR_NONE;
    pz_query query = { puzzle, NULL, error };
    pz_memory *memory = file->setup->memory;
    pz_text text = { 0 }, with_notes = { 0 };
    bool added = write_level(query, &text) &&
                 pz_edit_write_with_notes(query, (pz_span){ 0 }, &with_notes) &&
                 keep_if_any(&entry->text, pz_text_span(&text), memory, error) &&
                 keep_if_any(&entry->with_notes, pz_text_span(&with_notes), memory, error) &&
                 keep_if_any(&entry->title, puzzle->title, memory, error);
    entry->checksum = pz_checksum(0, pz_text_string(&text), text.length);
    pz_text_free(&text);
    pz_text_free(&with_notes);
    return added;
}

bool pz_level_file_add_text(pz_level_file *file, pz_kept_text *text, pz_error *error)
{
    pz_file_entry *entry = next_entry(file, error);
    pz_text alone = { 0 };
    pz_case *puzzle = NULL;
    if (entry && pz_edit_write_header(file->setup, 1, &alone, error)) {
        pz_text_append(&alone, text->data, text->length);
        if (alone.failed)
            pz_error_no_memory(error);
        else
            puzzle = pz_case_from_text(file->setup, alone.data, error);
    }
    bool added = puzzle && find_checksum(puzzle, &entry->checksum, error);
    if (added) {
        entry->text = *text;
        *text = (pz_kept_text){ 0 };
        file->count++;
    }
    pz_case_free(puzzle);
    pz_text_free(&alone);
    return added;
}

void pz_level_file_free(pz_level_file *file)
{
    for (size_t i = 0; i < file->count; i++) {
        pz_kept_text_free(&file->entries[i].text);
        pz_kept_text_free(&file->entries[i].title);
        pz_kept_text_free(&file->entries[i].with_notes);
    }
    pz_memory_free(file->entries);
    pz_rules_release(file->rules);
}

/* ---- The file ---- */

/* A way to write the entries. Formats differ in which of them they take, so each is tried. */
typedef struct layout {
    bool with_notes;
    const char *title_marker; /* starts a line with the title above a level; NULL leaves it out */
} layout;

static const layout layouts[] = {
    { .with_notes = true },
    { .title_marker = "; " },
    { .title_marker = "// " },
    { .title_marker = "# " },
    { 0 },
};

static bool keeps_titles(const layout *chosen)
{
    return chosen->with_notes || chosen->title_marker;
}

static bool has_titles(const pz_level_file *file)
{
    for (size_t i = 0; i < file->count; i++)
        if (file->entries[i].title.length)
            return true;
    return false;
}

static bool has_notes(const pz_level_file *file)
{
    return file->count > 0 && file->entries->with_notes.length > 0;
}

static bool join(const pz_level_file *file, const layout *chosen, const char *separator,
                 pz_text *out, pz_error *error)
{
    pz_text_clear(out);
    if (file->rules)
        pz_text_append(out, file->rules->owner->origin.text.text,
                       file->rules->owner->origin.text.length);
    if (!pz_edit_write_header(file->rules ? &file->rules->setup : file->setup, file->count, out,
                              error))
        return false;
    for (size_t i = 0; i < file->count; i++) {
        const pz_file_entry *entry = &file->entries[i];
        const pz_kept_text *text = chosen->with_notes ? &entry->with_notes : &entry->text;
        if (i > 0 && !chosen->with_notes)
            pz_text_add(out, separator);
        if (chosen->title_marker && entry->title.length)
            pz_text_printf(out, "%s%s\n", chosen->title_marker, entry->title.data);
        pz_text_append(out, text->data, text->length);
    }
    return !out->failed || pz_error_no_memory(error);
}

static bool has_title(const pz_case *puzzle, const pz_kept_text *title)
{
    return puzzle->title.length == title->length &&
           (title->length == 0 || memcmp(puzzle->title.text, title->data, title->length) == 0);
}

/* `entry` is NULL where the file should end. */
static bool read_entry(pz_reader *reader, const pz_file_entry *entry, const layout *chosen,
                       pz_error *error)
{
    pz_case *puzzle;
    pz_reading reading = pz_reader_next(reader, &puzzle, error);
    if (reading == PZ_READ_END)
        return !entry || pz_error_set(error, PZ_ERROR_INPUT, "some of its levels run together");
    if (reading != PZ_READ_LEVEL)
        return false;
    uint64_t checksum;
    bool same = find_checksum(puzzle, &checksum, error) &&
                ((entry && checksum == entry->checksum &&
                  (!keeps_titles(chosen) || has_title(puzzle, &entry->title))) ||
                 pz_error_set(error, PZ_ERROR_INPUT, "case %zu becomes another level",
                              (size_t)reader->cases));
    pz_case_free(puzzle);
    return same;
}

static bool reads_back(const pz_level_file *file, const layout *chosen, const pz_text *text,
                       pz_error *error)
{
    pz_reader reader;
    bool same = pz_reader_open_text(&reader, file->setup, FILE_NAME, pz_text_span(text), error);
    for (size_t i = 0; same && i <= file->count; i++)
        same = read_entry(&reader, i < file->count ? &file->entries[i] : NULL, chosen, error);
    pz_reader_close(&reader);
    return same;
}

/* Where the game names no separator, a blank line is worth a try. */
static bool write_in_layout(const pz_level_file *file, const layout *chosen, pz_text *out,
                            pz_error *error)
{
    const pz_editing *editing = pz_editing_of(file->setup->game);
    const char *separator = editing ? editing->between_levels : NULL;
    if (join(file, chosen, separator ? separator : "", out, error) &&
        reads_back(file, chosen, out, error))
        return true;
    pz_error second_error;
    return !separator && error->kind == PZ_ERROR_INPUT &&
           join(file, chosen, "\n", out, &second_error) &&
           reads_back(file, chosen, out, &second_error);
}

bool pz_level_file_write(pz_level_file *file, pz_text *out, pz_error *error)
{
    bool titles = has_titles(file), notes = has_notes(file);
    pz_error cause;
    for (const layout *each = layouts; each < layouts + sizeof layouts / sizeof *layouts; each++) {
        if ((each->with_notes && !notes) || (each->title_marker && !titles))
            continue;
        if (write_in_layout(file, each, out, &cause)) {
            file->lost_notes = (notes && !each->with_notes) || (titles && !keeps_titles(each));
            return true;
        }
        if (cause.kind != PZ_ERROR_INPUT) {
            *error = cause;
            return false;
        }
    }
    const pz_game *game = file->setup->game;
    return pz_error_set(
        error, PZ_ERROR_INPUT, "%s would not read these %zu levels as one file%s: %s", game->name,
        file->count, pz_editing_of(game) ? "" : ", and lacks the editing extension to rewrite them",
        cause.message);
}
