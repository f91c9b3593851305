#include "support/utf8.h"

#include <string.h>

size_t pz_utf8_decode(const char *bytes, size_t length, uint32_t *character)
{
    static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
    if (length == 0)
        return 0;
    unsigned char lead = (unsigned char)bytes[0];
    if (lead < 0x80) {
        *character = lead;
        return 1;
    }
    size_t size = pz_utf8_size(bytes[0]);
    if (size == 1 || size > length)
        return 0;
    uint32_t value = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!pz_utf8_continues(bytes[i]))
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *character = value;
    return size;
}

size_t pz_utf8_skip(const char *bytes, size_t length)
{
    uint32_t character;
    size_t size = pz_utf8_decode(bytes, length, &character);
    return size ? size : 1;
}

size_t pz_utf8_encode(uint32_t character, char bytes[4])
{
    static const unsigned char lead[] = { [1] = 0, [2] = 0xC0, [3] = 0xE0, [4] = 0xF0 };
    size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(lead[size] | character);
    return size;
}

size_t pz_utf8_count(const char *string)
{
    size_t count = 0;
    for (const char *end = string + strlen(string); string < end; count++)
        string += pz_utf8_skip(string, (size_t)(end - string));
    return count;
}

bool pz_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

size_t pz_printable_prefix(const char *bytes, size_t length)
{
    size_t at = 0;
    while (at < length) {
        if (pz_is_printable_ascii(bytes[at]) || bytes[at] == '\n' || bytes[at] == '\t') {
            at++;
            continue;
        }
        uint32_t character;
        size_t size = pz_utf8_decode(bytes + at, length - at, &character);
        if (size == 0 || pz_is_control(character))
            break;
        at += size;
    }
    return at;
}
