#include "support/text.h"

#include "support/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

static bool make_room(pz_text *text, size_t more)
{
    if (text->failed)
        return false;
    if (text->capacity - text->length > more)
        return true;
    size_t capacity = text->capacity + text->capacity / 2 + more + FIRST_CAPACITY;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    data[text->length] = '\0';
    text->data = data;
    text->capacity = capacity;
    return true;
}

char *pz_text_extend(pz_text *text, size_t length)
{
    if (length == 0 || !make_room(text, length))
        return NULL;
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void pz_text_append(pz_text *text, const char *bytes, size_t length)
{
    char *room = pz_text_extend(text, length);
    if (room)
        memcpy(room, bytes, length);
}

void pz_text_add(pz_text *text, const char *string)
{
    pz_text_append(text, string, strlen(string));
}

void pz_text_add_char(pz_text *text, char character)
{
    pz_text_append(text, &character, 1);
}

void pz_text_add_text(pz_text *text, const pz_text *more)
{
    pz_text_append(text, more->data, more->length);
    text->failed |= more->failed;
}

void pz_text_vprintf(pz_text *text, const char *format, va_list arguments)
{
    /* The first try learns the length, and usually fits. */
    for (size_t needed = 1; make_room(text, needed);) {
        size_t room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(text->data + text->length, room, format, copy);
        va_end(copy);
        if (length >= 0 && (size_t)length < room) {
            text->length += (size_t)length;
            return;
        }
        text->data[text->length] = '\0';
        text->failed = length < 0;
        needed = (size_t)length;
    }
}

void pz_text_printf(pz_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pz_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void pz_text_append_printable(pz_text *text, const char *bytes, size_t length)
{
    while (length > 0) {
        size_t good = pz_printable_prefix(bytes, length);
        size_t bad = good < length ? pz_utf8_skip(bytes + good, length - good) : 0;
        pz_text_append(text, bytes, good);
        if (bad)
            pz_text_add(text, PZ_UTF8_REPLACEMENT);
        bytes += good + bad;
        length -= good + bad;
    }
}

void pz_text_add_one_line(pz_text *text, const char *string)
{
    for (const char *newline; (newline = strchr(string, '\n')); string = newline + 1) {
        pz_text_append_printable(text, string, (size_t)(newline - string));
        pz_text_add(text, PZ_UTF8_REPLACEMENT);
    }
    pz_text_append_printable(text, string, strlen(string));
}

void pz_text_add_for_markup(pz_text *text, pz_span unknown)
{
    const char *end = unknown.text + unknown.length;
    for (const char *at = unknown.text; at < end; at += pz_utf8_skip(at, (size_t)(end - at))) {
        uint32_t character = 0;
        size_t size = pz_utf8_decode(at, (size_t)(end - at), &character);
        if (size == 0 || pz_is_control(character) || character == 0xFFFE ||
            character == 0xFFFF) /* XML has no place for these two */
            pz_text_add(text, PZ_UTF8_REPLACEMENT);
        else if (strchr("<>&\"'", *at))
            pz_text_printf(text, "&#%d;", *at);
        else
            pz_text_append(text, at, size);
    }
}

const char *pz_text_string(const pz_text *text)
{
    return text->data ? text->data : "";
}

void pz_text_truncate(pz_text *text, size_t length)
{
    if (length < text->length)
        text->data[text->length = length] = '\0';
}

void pz_text_clear(pz_text *text)
{
    pz_text_truncate(text, 0);
    text->failed = false;
}

void pz_text_free(pz_text *text)
{
    free(text->data);
    *text = (pz_text){ 0 };
}
