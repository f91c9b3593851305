#include "host/input/title.h"

#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#define DIGITS "0123456789"

enum { SHORTEST_WORD = 3, DIGITS_IN_A_YEAR = 4, FIRST_NON_ASCII = 0x80 };

static bool is_in(const char *set, char character)
{
    return character != '\0' && strchr(set, character);
}

static size_t count_leading(pz_span text, const char *set)
{
    size_t count = 0;
    while (count < text.length && is_in(set, text.text[count]))
        count++;
    return count;
}

bool pz_line_is_comment(pz_span line)
{
    size_t hashes = count_leading(line, "#");
    return count_leading(line, ";") > 0 || count_leading(line, "/") > 1 ||
           (hashes > 0 && hashes < line.length && line.text[hashes] == ' ');
}

bool pz_line_is_underline(pz_span line)
{
    return line.length >= SHORTEST_WORD && count_leading(line, "=-~ \t") == line.length;
}

pz_span pz_line_as_title(pz_span line)
{
    size_t marker = pz_line_is_comment(line) ? count_leading(line, ";/# \t") : 0;
    return (pz_span){ line.text + marker, line.length - marker };
}

static bool is_letter(char character)
{
    return (unsigned char)character >= FIRST_NON_ASCII || isalpha((unsigned char)character);
}

typedef struct token_counts {
    size_t all, numbers, words;
    size_t quantities; /* words such as "5min" */
    bool has_long_word;
} token_counts;

static token_counts count_tokens(pz_span line)
{
    static const char separators[] = " \t,;[](){}";
    token_counts counts = { 0 };
    for (const char *at = line.text, *end = at + line.length; at < end; at++) {
        pz_span token = { at, 0 };
        size_t letters = 0, run = 0;
        for (; at < end && !is_in(separators, *at); at++, token.length++) {
            run = is_letter(*at) ? run + 1 : 0;
            letters += run > 0;
            counts.has_long_word |= run == SHORTEST_WORD;
        }
        counts.all += token.length > 0;
        counts.words += letters > 0;
        size_t digits = count_leading(token, DIGITS);
        counts.numbers += digits > 0 && digits == token.length;
        counts.quantities += digits > 0 && digits < token.length && is_letter(token.text[digits]);
    }
    return counts;
}

bool pz_line_reads_as_text(pz_span line, const char *failed_at)
{
    if (pz_line_is_comment(line))
        return true;
    token_counts counts = count_tokens(line);
    if (counts.all > 1 && counts.numbers + counts.quantities == counts.all)
        return false;
    size_t reached =
        failed_at < line.text + line.length ? (size_t)(failed_at - line.text) + 1 : line.length;
    size_t failed_token = count_tokens((pz_span){ line.text, reached }).all;
    /* "15 puzzle boards" fails at its second token, and so does the damaged size "3 four". */
    return counts.has_long_word &&
           (failed_token <= 1 ? counts.words >= counts.numbers
                              : failed_token == 2 && counts.words > counts.numbers);
}

/* All digits count as one character here, and so do all letters of one case. */
static unsigned char class_of(char character)
{
    unsigned char byte = (unsigned char)character;
    return isdigit(byte) ? '0' : isupper(byte) ? 'A' : is_letter(character) ? 'a' : byte;
}

static bool shares_most_characters(pz_span line, pz_span data, const char *symbols)
{
    bool is_known[UCHAR_MAX + 1] = { 0 };
    for (size_t i = 0; i < data.length; i++)
        is_known[class_of(data.text[i])] = true;
    size_t visible = 0, shared = 0;
    for (const char *at = line.text; at < line.text + line.length; at++)
        if (!isblank((unsigned char)*at)) {
            visible++;
            shared += symbols ? is_in(symbols, *at) : is_known[class_of(*at)];
        }
    return 2 * shared >= visible;
}

static bool is_capitalised_word(pz_span line)
{
    pz_span rest = { line.text + 1, line.length - 1 };
    return isupper((unsigned char)line.text[0]) &&
           count_leading(rest, "abcdefghijklmnopqrstuvwxyz:") == rest.length;
}

/* Whether a capitalised word may be a row like `data` that was mistyped: it is of cells in the
 * wrong letter case, or it starts with a cell and is as wide. */
static bool is_mistyped_row(pz_span word, pz_span data, const char *symbols)
{
    if (symbols && count_leading(data, symbols) < data.length)
        return false;
    pz_span cells = symbols ? pz_span_of(symbols) : data;
    size_t alike = 0;
    for (size_t i = 0; i < word.length; i++)
        alike += memchr(cells.text, toupper((unsigned char)word.text[i]), cells.length) ||
                 memchr(cells.text, tolower((unsigned char)word.text[i]), cells.length);
    bool starts_with_cell = memchr(cells.text, *word.text, cells.length);
    return alike == word.length ||
           (starts_with_cell && (word.length == data.length || 2 * alike >= word.length));
}

/* Whether `width` of these characters stand in a row, and no more. */
static bool has_run(pz_span line, const char *set, size_t width)
{
    for (size_t at = 0, run; at < line.length; at += run + 1) {
        run = count_leading((pz_span){ line.text + at, line.length - at }, set);
        if (run == width)
            return true;
    }
    return false;
}

static bool has_letter_outside(pz_span line, const char *set)
{
    for (size_t i = 0; i < line.length; i++)
        if (is_letter(line.text[i]) && !is_in(set, line.text[i]))
            return true;
    return false;
}

/* Whether it is a row like `data` with a remark beside it, as in "..#.. <- the top". */
static bool is_remarked_row(pz_span line, pz_span data, const char *symbols)
{
    const char *cells = symbols ? symbols : DIGITS;
    /* A shorter run may be a year, or the "###" of a heading. */
    size_t least = symbols && *line.text != '#' ? SHORTEST_WORD : DIGITS_IN_A_YEAR + 1;
    return (!pz_line_is_comment(line) || is_in(cells, *line.text)) && data.length >= least &&
           count_leading(data, cells) == data.length && has_run(line, cells, data.length) &&
           has_letter_outside(line, cells);
}

bool pz_line_resembles(pz_span line, pz_span data, const char *symbols)
{
    if (is_remarked_row(line, data, symbols))
        return true;
    token_counts own = count_tokens(line), below = count_tokens(data);
    if (below.all > 0 && below.numbers == below.all && !symbols)
        return own.words == 0 && own.numbers > 1 && own.numbers >= below.numbers;
    if (pz_line_is_comment(line) && own.words > 0 && !symbols)
        return false;
    bool is_as_wide =
        own.all == 1 && line.length + 1 >= data.length && line.length <= data.length + 1;
    bool are_single_words = !symbols && own.all == 1 && below.all == 1 && below.words == 1;
    if ((is_as_wide || are_single_words) && !pz_line_is_comment(line) &&
        (!is_capitalised_word(line) || is_mistyped_row(line, data, symbols)))
        return true;
    /* Words are no row of a map, whichever letters its cells may be. */
    bool is_phrase =
        symbols && own.has_long_word && own.all > 1 && 2 * own.words >= own.all && below.all == 1;
    return !is_phrase && shares_most_characters(line, data, symbols);
}
