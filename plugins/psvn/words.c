/* Tokens, and tables of them. */
#include "psvn.h"

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static unsigned char capital(char character)
{
    return (unsigned char)(character >= 'a' && character <= 'z' ? character - 'a' + 'A'
                                                                : character);
}

pz_span peek_token(pz_host *host)
{
    const char *cursor = host->cursor;
    pz_span token = read_token(host);
    host->cursor = cursor;
    return token;
}

pz_span read_token(pz_host *host)
{
    /* Most of a file is short words between single spaces. Those need no call to the engine, which
     * only has to fetch more input where a '\0' stands. */
    const char *start = host->cursor;
    while (is_space(*start))
        start++;
    const char *end = start;
    while (*end != '\0' && !is_space(*end))
        end++;
    if (*end != '\0' && *start != '#' && *start != ';') {
        host->cursor = end;
        return (pz_span){ start, (size_t)(end - start) };
    }
    while (*(start = pz_peek(host)) == '#' || *start == ';') {
        host->cursor = start;
        pz_read_line(host);
    }
    return *start == '\0' ? (pz_span){ start, 0 } : pz_read_word(host, "a word");
}

int skip_dashes(pz_host *host, int most)
{
    const char *cursor = host->cursor;
    int count = 0;
    for (; count < most && cursor[0] == ' ' && cursor[1] == '-' && cursor[2] == ' '; count++)
        cursor += 2;
    host->cursor = cursor;
    return count;
}

static bool words_equal(pz_span a, pz_span b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (capital(a.text[i]) != capital(b.text[i]))
            return false;
    return true;
}

bool differ_by_one_slip(pz_span a, pz_span b)
{
    for (; a.length && b.length && capital(*a.text) == capital(*b.text); a.text++, b.text++)
        a.length--, b.length--;
    while (a.length && b.length && capital(a.text[a.length - 1]) == capital(b.text[b.length - 1]))
        a.length--, b.length--;
    if (a.length == 2 && b.length == 2)
        return capital(a.text[0]) == capital(b.text[1]) && capital(a.text[1]) == capital(b.text[0]);
    return a.length <= 1 && b.length <= 1 && a.length + b.length > 0;
}

bool token_is(pz_span token, const char *keyword)
{
    return words_equal(token, (pz_span){ keyword, strlen(keyword) });
}

int quoted_length(pz_span word)
{
    if (word.length <= LONGEST_QUOTE)
        return (int)word.length;
    int length = LONGEST_QUOTE;
    while ((word.text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* The slot that holds the word, or the empty one where it belongs. */
static uint32_t *slot_of(const dictionary *known, pz_span word)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < word.length; i++)
        hash = hash * 257 + capital(word.text[i]);
    for (hash = pz_mix(hash);; hash++) {
        uint32_t *slot = &known->slots[hash & (known->slot_count - 1)];
        if (*slot == 0 || words_equal(known->words[*slot - 1], word))
            return slot;
    }
}

int dictionary_find(const dictionary *known, pz_span word)
{
    return known->count ? (int)*slot_of(known, word) - 1 : -1;
}

int dictionary_add(dictionary *known, pz_span word, pz_host *host)
{
    if (known->count == known->slot_count / 2) {
        dictionary old = *known;
        *known = (dictionary){ .slot_count = old.count ? 2 * old.slot_count : 16 };
        known->slots = pz_alloc(host, known->slot_count, sizeof *known->slots);
        known->words = pz_alloc(host, known->slot_count / 2, sizeof *known->words);
        for (; known->count < old.count; known->count++) {
            known->words[known->count] = old.words[known->count];
            *slot_of(known, old.words[known->count]) = known->count + 1;
        }
        pz_release(host, old.slots);
        pz_release(host, old.words);
    }
    known->words[known->count] = word;
    *slot_of(known, word) = known->count + 1;
    return (int)known->count++;
}

void dictionary_clear(dictionary *known)
{
    if (known->count)
        memset(known->slots, 0, known->slot_count * sizeof *known->slots);
    known->count = 0;
}
