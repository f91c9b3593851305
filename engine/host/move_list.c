#include "host/move_list.h"

#include "host/input/source.h"
#include "support/utf8.h"

#include <ctype.h>
#include <stdio.h>

enum { DEEPEST_GROUP = 8, DECIMAL = 10 };
#define MOST_MOVES PZ_SOURCE_WINDOW

void pz_move_name(const pz_case *puzzle, pz_move move, char name[PZ_MOVE_NAME_SIZE])
{
    const pz_game *game = puzzle->setup->game;
    memset(name, 0, PZ_MOVE_NAME_SIZE);
    if (!game->move_letters)
        game->move_name(puzzle->level, move, name);
    else
        name[0] = move < strlen(game->move_letters) ? game->move_letters[move] : '?';
    name[PZ_MOVE_NAME_SIZE - 1] = '\0';
}

static bool separates(char character)
{
    return character == ' ' || character == ',' || (character >= '\t' && character <= '\r');
}

bool pz_next_move_name(const pz_game *game, pz_span *list, char name[PZ_MOVE_NAME_SIZE])
{
    for (; list->length > 0 && separates(*list->text); list->length--)
        list->text++;
    if (list->length == 0)
        return false;

    size_t length = pz_utf8_skip(list->text, list->length);
    while (!game->move_letters && length < list->length && !separates(list->text[length]))
        length++;
    bool fits = length < PZ_MOVE_NAME_SIZE;
    snprintf(name, PZ_MOVE_NAME_SIZE, "%.*s%s",
             (int)(fits ? length : PZ_MOVE_NAME_SIZE - sizeof "..."), list->text,
             fits ? "" : "...");
    *list = (pz_span){ list->text + length, list->length - length };
    return true;
}

typedef struct expansion {
    const char *at;
    const char *letters;
    pz_text *plain;
    bool too_long;
} expansion;

static size_t read_count(expansion *self)
{
    size_t count = 0;
    for (; isdigit((unsigned char)*self->at); self->at++)
        count = count > MOST_MOVES ? count : count * DECIMAL + (size_t)(*self->at - '0');
    while (separates(*self->at))
        self->at++;
    return count;
}

/* Makes `count` of what has been added since `start`. */
static void repeat(expansion *self, size_t start, size_t count)
{
    size_t length = self->plain->length - start;
    self->too_long |= length > 0 && (start > MOST_MOVES || count > (MOST_MOVES - start) / length);
    char *room = self->too_long ? NULL : pz_text_extend(self->plain, length * (count - 1));
    for (size_t i = 0; room && i + 1 < count; i++)
        memcpy(room + i * length, self->plain->data + start, length);
}

/* Expands up to a ")" or the end. False if a count or a bracket is out of place. */
static bool expand_sequence(expansion *self, int depth) // NOLINT(misc-no-recursion)
{
    while (*self->at != '\0' && *self->at != ')') {
        bool has_count = isdigit((unsigned char)*self->at);
        size_t count = has_count ? read_count(self) : 1, start = self->plain->length;
        char next = *self->at++;
        if (count == 0 || next == '\0' ||
            (has_count && next != '(' && !isalpha((unsigned char)next) &&
             !strchr(self->letters, next)))
            return false;
        if (next == '(' &&
            (depth == DEEPEST_GROUP || !expand_sequence(self, depth + 1) || *self->at++ != ')'))
            return false;
        if (next != '(' && !separates(next) && (next != '*' || strchr(self->letters, '*')))
            pz_text_add_char(self->plain, next);
        repeat(self, start, count);
    }
    return true;
}

static bool expand(const char *text, const char *letters, pz_text *plain, pz_error *error)
{
    size_t start = plain->length;
    expansion self = { text, letters, plain };
    if (!letters || strpbrk(letters, "0123456789()") || !expand_sequence(&self, 0) || *self.at) {
        pz_text_truncate(plain, start);
        pz_text_add(plain, text);
    } else if (self.too_long) {
        return pz_error_set(error, PZ_ERROR_INPUT, "the run lengths make more than %zu moves",
                            MOST_MOVES);
    }
    return !plain->failed || pz_error_no_memory(error);
}

bool pz_moves_clean(const pz_setup *setup, pz_span list, pz_text *plain, pz_error *error)
{
    if (setup->strict) {
        pz_text_append(plain, list.text, list.length);
        return !plain->failed || pz_error_no_memory(error);
    }
    pz_source *source = pz_source_from_text("<moves>", list, PZ_CLEAN_ALL, setup->memory, error);
    if (!source)
        return false;
    while (pz_source_extend(source))
        continue;
    if (source->failure.kind)
        *error = source->failure;
    bool cleaned =
        !source->failure.kind && expand(source->start, setup->game->move_letters, plain, error);
    pz_source_close(source);
    return cleaned;
}

static bool has_both_cases(const char *letters)
{
    for (const char *letter = letters; *letter; letter++)
        if (islower((unsigned char)*letter) && strchr(letters, toupper((unsigned char)*letter)))
            return true;
    return false;
}

bool pz_moves_may_fold_case(const pz_game *game, pz_span list)
{
    if (!game->move_letters || !has_both_cases(game->move_letters))
        return true;
    bool has_lower = false, has_upper = false;
    for (size_t i = 0; i < list.length; i++) {
        has_lower |= islower((unsigned char)list.text[i]) != 0;
        has_upper |= isupper((unsigned char)list.text[i]) != 0;
    }
    return game->traits & PZ_CASE_SHOWS_EFFECT && !(has_lower && has_upper);
}
