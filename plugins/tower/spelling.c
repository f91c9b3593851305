/* Letter case, for the alphabets whose letters take one or two bytes. */
#include "spelling.h"

/* Every `stride`-th code point from `first` to `last` has its small letter `offset` further on. */
static const struct capitals {
    unsigned first, last, stride, offset;
} capitals[] = {
    { 'A', 'Z', 1, 32 },     { 0xC0, 0xD6, 1, 32 },   { 0xD8, 0xDE, 1, 32 },
    { 0x100, 0x12E, 2, 1 },  { 0x139, 0x147, 2, 1 },  { 0x14A, 0x176, 2, 1 },
    { 0x179, 0x17D, 2, 1 },  { 0x386, 0x386, 1, 38 }, { 0x388, 0x38A, 1, 37 },
    { 0x38C, 0x38C, 1, 64 }, { 0x38E, 0x38F, 1, 63 }, { 0x391, 0x3AB, 1, 32 },
    { 0x3C2, 0x3C2, 1, 1 },  { 0x400, 0x40F, 1, 80 }, { 0x410, 0x42F, 1, 32 },
};

static unsigned small_letter(unsigned code)
{
    const struct capitals *end = capitals + sizeof capitals / sizeof *capitals;
    for (const struct capitals *range = capitals; range < end && range->first <= code; range++)
        if (code <= range->last && (code - range->first) % range->stride == 0)
            return code + range->offset;
    return code;
}

/* A longer character comes a byte at a time, as numbers that are no letter's. */
static unsigned take_folded(const char **text)
{
    unsigned byte = (unsigned char)*(*text)++;
    if (byte < 0x80)
        return small_letter(byte);
    if ((byte & 0xE0) != 0xC0)
        return byte << 16;
    return small_letter((byte & 0x1F) << 6 | ((unsigned char)*(*text)++ & 0x3F));
}

bool tower_same_but_for_case(pz_span first, pz_span second)
{
    if (first.length != second.length)
        return false;
    for (const char *end = first.text + first.length; first.text < end;)
        if (take_folded(&first.text) != take_folded(&second.text))
            return false;
    return true;
}
