#include "support/json.h"

#include "support/utf8.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool needs_escape(uint32_t character, const char *rest, size_t length)
{
    /* "</" and "<!" would end or derail a script element; any other '<' is left readable. */
    bool starts_markup = character == '<' && length > 1 && (rest[1] == '/' || rest[1] == '!');
    return starts_markup || pz_is_control(character) || character == 0x2028 || character == 0x2029;
}

static void add_quoted(pz_text *out, const char *text, size_t length)
{
    pz_text_add_char(out, '"');
    while (length > 0) {
        uint32_t character;
        size_t size = pz_utf8_decode(text, length, &character);
        if (size == 0) {
            pz_text_add(out, PZ_UTF8_REPLACEMENT);
            size = 1;
        } else if (character == '"' || character == '\\' || character == '\n') {
            pz_text_add_char(out, '\\');
            pz_text_add_char(out, character == '\n' ? 'n' : *text);
        } else if (needs_escape(character, text, length)) {
            pz_text_printf(out, "\\u%04" PRIx32, character);
        } else {
            pz_text_append(out, text, size);
        }
        text += size;
        length -= size;
    }
    pz_text_add_char(out, '"');
}

static void begin_value(pz_text *out, const char *key)
{
    char last = out->length ? out->data[out->length - 1] : '\n';
    if (strchr("\"]}el0123456789", last)) /* each way that a value can end */
        pz_text_add_char(out, ',');
    if (key) {
        add_quoted(out, key, strlen(key));
        pz_text_add_char(out, ':');
    }
}

void pz_json_open_object(pz_text *out, const char *key)
{
    begin_value(out, key);
    pz_text_add_char(out, '{');
}

void pz_json_close_object(pz_text *out)
{
    pz_text_add_char(out, '}');
}

void pz_json_open_array(pz_text *out, const char *key)
{
    begin_value(out, key);
    pz_text_add_char(out, '[');
}

void pz_json_close_array(pz_text *out)
{
    pz_text_add_char(out, ']');
}

void pz_json_span(pz_text *out, const char *key, pz_span value)
{
    begin_value(out, key);
    add_quoted(out, value.text, value.length);
}

void pz_json_string(pz_text *out, const char *key, const char *value)
{
    pz_json_span(out, key, pz_span_of(value));
}

void pz_json_count(pz_text *out, const char *key, uint64_t value)
{
    begin_value(out, key);
    pz_text_printf(out, "%" PRIu64, value);
    /* Readers that keep numbers as doubles would round this one. */
    if (key && value > (uint64_t)1 << DBL_MANT_DIG)
        pz_text_printf(out, ",\"%s_text\":\"%" PRIu64 "\"", key, value);
}

void pz_json_verbatim(pz_text *out, const char *key, const char *json)
{
    begin_value(out, key);
    pz_text_add_one_line(out, json);
}

void pz_json_bool(pz_text *out, const char *key, bool value)
{
    begin_value(out, key);
    pz_text_add(out, value ? "true" : "false");
}

void pz_json_real(pz_text *out, const char *key, double value, int decimals)
{
    begin_value(out, key);
    if (isfinite(value))
        pz_text_printf(out, "%.*f", decimals, value);
    else
        pz_text_add(out, "null");
}

void pz_json_end_line(pz_text *out)
{
    pz_text_add(out, "}\n");
}
