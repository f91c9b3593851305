/* UTF-8, one character at a time. */
#ifndef PZ_SUPPORT_UTF8_H
#define PZ_SUPPORT_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PZ_UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The size of the character that `bytes` starts with, or 0 if it is not valid or not whole. */
size_t pz_utf8_decode(const char *bytes, size_t length, uint32_t *character);

/* The size of the first character, or 1 if it is not valid. */
size_t pz_utf8_skip(const char *bytes, size_t length);

/* The characters of a string; each byte that is not valid counts as one. */
size_t pz_utf8_count(const char *string);

size_t pz_utf8_encode(uint32_t character, char bytes[4]);

/* The size that a character's first byte promises. */
static inline size_t pz_utf8_size(char first)
{
    unsigned char byte = (unsigned char)first;
    return byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : byte < 0xF8 ? 4 : 1;
}

static inline bool pz_utf8_continues(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* A space counts. */
static inline bool pz_is_printable_ascii(int character)
{
    return character >= ' ' && character <= '~';
}

/* Whether a terminal would act on it: the C0 and C1 codes, and overrides of writing direction. */
bool pz_is_control(uint32_t character);

/* The length up to the first broken or control character, other than newline and tab. */
size_t pz_printable_prefix(const char *bytes, size_t length);

#endif
