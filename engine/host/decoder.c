#include "host/decoder.h"

#include "support/utf8.h"

#include <stdint.h>
#include <string.h>

enum {
    CTRL_Z = 0x1A,
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    FENCE_LENGTH = 3,
    SNIFFED_BYTES = 64,
    BLOCK = 32
};

typedef struct input {
    const char *at, *end;
    bool last;
} input;

static size_t bytes_left(const input *in)
{
    return (size_t)(in->end - in->at);
}

static bool refuse(pz_decoder *decoder, const char *why)
{
    decoder->refusal = why;
    return false;
}

/* False if the encoding cannot be told yet, or is refused. */
static bool detect_encoding(pz_decoder *decoder, const input *in)
{
    if (bytes_left(in) < 2 && !in->last)
        return false;
    bool little = bytes_left(in) >= 2 && memcmp(in->at, "\xFF\xFE", 2) == 0;
    bool big = bytes_left(in) >= 2 && memcmp(in->at, "\xFE\xFF", 2) == 0;
    decoder->encoding = little ? PZ_ENCODING_UTF16_LE
                        : big  ? PZ_ENCODING_UTF16_BE
                               : PZ_ENCODING_UTF8;
    if (little || big)
        return decoder->cleaning & PZ_CLEAN_REST || refuse(decoder, "--strict allows no UTF-16");
    if (!memchr(in->at, '\0', bytes_left(in)))
        return true;
    if (bytes_left(in) >= 4 && !in->at[0] != !in->at[1] && !in->at[0] == !in->at[2] &&
        !in->at[1] == !in->at[3])
        return refuse(decoder, "this looks like UTF-16 with no byte-order mark; save it as UTF-8");
    /* Text with a NUL far down keeps the levels before it. */
    for (size_t i = 0; i < bytes_left(in) && i < SNIFFED_BYTES; i++)
        if ((unsigned char)in->at[i] < '\t' || (in->at[i] > '\r' && in->at[i] < ' '))
            return refuse(decoder, "this is a binary file, not text");
    return true;
}

static uint32_t utf16_unit(const pz_decoder *decoder, const char *at)
{
    bool big = decoder->encoding == PZ_ENCODING_UTF16_BE;
    return (uint32_t)(unsigned char)at[!big] << 8 | (unsigned char)at[big];
}

static bool take_utf16(pz_decoder *decoder, input *in, uint32_t *character)
{
    if (bytes_left(in) < 2)
        return in->last && refuse(decoder, "the file ends in the middle of a UTF-16 character");
    uint32_t unit = utf16_unit(decoder, in->at);
    bool leads = (unit & 0xFC00) == 0xD800;
    if (leads && bytes_left(in) < 4 && !in->last)
        return false;
    uint32_t second = leads && bytes_left(in) >= 4 ? utf16_unit(decoder, in->at + 2) : 0;
    bool pair = (second & 0xFC00) == 0xDC00;
    *character = pair                        ? 0x10000 + ((unit & 0x3FF) << 10 | (second & 0x3FF))
                 : (unit & 0xF800) == 0xD800 ? REPLACEMENT
                                             : unit;
    in->at += pair ? 4 : 2;
    return true;
}

static bool may_be_cut_short(const input *in)
{
    if (in->last || bytes_left(in) >= pz_utf8_size(*in->at))
        return false;
    for (const char *byte = in->at + 1; byte < in->end; byte++)
        if (!pz_utf8_continues(*byte))
            return false;
    return true;
}

/* False if no whole character is there, or it is refused. */
static bool take(pz_decoder *decoder, input *in, uint32_t *character)
{
    if (in->at == in->end)
        return false;
    if (decoder->encoding != PZ_ENCODING_UTF8)
        return take_utf16(decoder, in, character);
    size_t size = pz_utf8_decode(in->at, bytes_left(in), character);
    if (size == 0) {
        if (may_be_cut_short(in))
            return false;
        if (!(decoder->cleaning & PZ_CLEAN_REST))
            return refuse(decoder, "--strict allows only UTF-8");
        *character = (unsigned char)*in->at;
        size = 1;
    }
    in->at += size;
    return true;
}

static bool is_odd_space(uint32_t character)
{
    return character == '\f' || character == '\v' || character == CTRL_Z || character == 0xA0 ||
           (character >= 0x2000 && character <= 0x200A) || character == 0x202F ||
           character == 0x3000;
}

static bool is_invisible(uint32_t character)
{
    return character == BYTE_ORDER_MARK || character == 0x200B || character == 0x2060;
}

/* After a backtick. A fence starts a line or ends one. False if too little follows to tell. */
static bool look_for_fence(pz_decoder *decoder, input in)
{
    uint32_t character = '`';
    for (int ticks = 1; ticks < FENCE_LENGTH; ticks++) {
        if (!take(decoder, &in, &character))
            return in.last && !decoder->refusal;
        if (character != '`')
            return true;
    }
    character = '\n';
    if (decoder->line_has_text && !take(decoder, &in, &character) && !in.last)
        return false;
    decoder->in_fence = character == '\n' || character == '\r';
    return true;
}

static const char *objection(const pz_decoder *decoder, uint32_t character)
{
    if (character == '\0')
        return "a NUL byte: this is binary data, not text";
    if (character == '\r' && !(decoder->cleaning & PZ_CLEAN_LINE_ENDS))
        return "--strict allows no carriage return; lines end in a newline alone";
    if (decoder->cleaning & PZ_CLEAN_REST)
        return NULL;
    return character == BYTE_ORDER_MARK ? "--strict allows no byte-order mark"
           : character == CTRL_Z        ? "--strict allows no Ctrl-Z"
           : is_invisible(character)    ? "--strict allows no invisible character"
           : is_odd_space(character)    ? "--strict allows no space but the plain one"
                                        : NULL;
}

static bool decode_one(pz_decoder *decoder, input *in, char **out)
{
    input rest = *in;
    uint32_t character;
    if (!take(decoder, &rest, &character))
        return false;
    if ((decoder->refusal = objection(decoder, character)))
        return false;
    if (character == '`' && !decoder->in_fence && decoder->cleaning & PZ_CLEAN_REST &&
        !look_for_fence(decoder, rest))
        return false;
    *in = rest;

    bool second_half = character == '\n' && decoder->after_carriage_return;
    decoder->after_carriage_return = character == '\r';
    if (second_half || is_invisible(character))
        return true;
    character = character == '\r' ? '\n' : is_odd_space(character) ? ' ' : character;
    if (character == '\n')
        decoder->in_fence = decoder->line_has_text = false;
    else if (character != ' ' && character != '\t')
        decoder->line_has_text = true;
    if (!decoder->in_fence)
        *out += pz_utf8_encode(character, *out);
    return true;
}

/* Without branches, so that the compiler makes vector code of it. */
static bool is_plain_block(const char *bytes)
{
    unsigned char special = 0;
    for (int i = 0; i < BLOCK; i++) {
        signed char byte = (signed char)bytes[i];
        special |= (unsigned char)(((byte < ' ') & (byte != '\n')) | (byte == '`'));
    }
    return !special;
}

/* The fast path: decode_one would copy these bytes as they are. */
static void copy_plain_blocks(pz_decoder *decoder, input *in, char **out)
{
    if (decoder->encoding != PZ_ENCODING_UTF8 || decoder->in_fence ||
        decoder->after_carriage_return)
        return;
    size_t length = 0;
    while (length + BLOCK <= bytes_left(in) && is_plain_block(in->at + length))
        length += BLOCK;
    size_t visible = length;
    while (visible > 0 && in->at[visible - 1] == ' ')
        visible--;
    if (visible > 0)
        decoder->line_has_text = in->at[visible - 1] != '\n';
    memcpy(*out, in->at, length);
    *out += length;
    in->at += length;
}

size_t pz_decode(pz_decoder *decoder, const char *bytes, size_t length, bool last, char **out)
{
    input in = { bytes, bytes + length, last };
    if (decoder->encoding == PZ_ENCODING_UNKNOWN && !detect_encoding(decoder, &in))
        return 0;
    for (int count = 0;; count++) {
        if (count % BLOCK == 0)
            copy_plain_blocks(decoder, &in, out);
        if (!decode_one(decoder, &in, out))
            return (size_t)(in.at - bytes);
    }
}
