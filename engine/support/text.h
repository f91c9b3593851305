/* A growing string. A zeroed one is empty. If memory runs out it stops growing and remembers, so a
 * writer tests `failed` once, at the end. */
#ifndef PZ_SUPPORT_TEXT_H
#define PZ_SUPPORT_TEXT_H

#include <puzzle/host.h>
#include <string.h>

typedef struct pz_text {
    char *data; /* terminated; NULL while nothing was added */
    size_t length;
    size_t capacity;
    bool failed;
} pz_text;

/* Adds `length` bytes for the caller to fill in. NULL if that is none, or memory ran out. */
char *pz_text_extend(pz_text *text, size_t length);

void pz_text_append(pz_text *text, const char *bytes, size_t length);
void pz_text_add(pz_text *text, const char *string);
void pz_text_add_char(pz_text *text, char character);
void pz_text_add_text(pz_text *text, const pz_text *more);
PZ_PRINTF(2, 3) void pz_text_printf(pz_text *text, const char *format, ...);
PZ_PRINTF(2, 0) void pz_text_vprintf(pz_text *text, const char *format, va_list arguments);

/* Adds text of unknown origin so that a terminal shows it and does not obey it: broken UTF-8 and
 * control characters, other than newline and tab, become U+FFFD. */
void pz_text_append_printable(pz_text *text, const char *bytes, size_t length);

/* The same, but newlines are replaced too. */
void pz_text_add_one_line(pz_text *text, const char *string);

/* Adds it so that it stays text in HTML and XML, in an attribute too. */
void pz_text_add_for_markup(pz_text *text, pz_span unknown);

/* Never NULL. Borrowed until the text changes. */
const char *pz_text_string(const pz_text *text);

static inline pz_span pz_text_span(const pz_text *text)
{
    return (pz_span){ pz_text_string(text), text->length };
}

static inline pz_span pz_span_of(const char *string)
{
    return (pz_span){ string, strlen(string) };
}

void pz_text_truncate(pz_text *text, size_t length);
void pz_text_clear(pz_text *text);
void pz_text_free(pz_text *text);

#endif
