#include "config/option.h"

#include "support/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct unit {
    double factor;
    const char *const *names;
} unit;

static const unit time_units[] = {
    { 1e-6, PZ_NAMES("us") },
    { 1e-3, PZ_NAMES("ms") },
    { 1, PZ_NAMES("s", "sec", "second", "seconds") },
    { 60, PZ_NAMES("m", "min", "minute", "minutes") },
    { 3600, PZ_NAMES("h", "hour", "hours") },
    { 0 },
};
static const unit size_units[] = {
    { 1, PZ_NAMES("b") },
    { 0x1p10, PZ_NAMES("k", "kb", "kib") },
    { 0x1p20, PZ_NAMES("m", "mb", "mib") },
    { 0x1p30, PZ_NAMES("g", "gb", "gib") },
    { 0x1p40, PZ_NAMES("t", "tb", "tib") },
    { 0 },
};
static const unit count_units[] = {
    { 1e3, PZ_NAMES("k") },
    { 1e6, PZ_NAMES("m") },
    { 1e9, PZ_NAMES("g") },
    { 0 },
};
static const unit no_units[] = { { 0 } };

const pz_option *pz_option_find(const pz_option *table, const char *name)
{
    for (; table && table->name; table++)
        if (pz_names_match(table->name, name))
            return table;
    return NULL;
}

/* "3.000" is 3000 in much of the world. */
static bool may_be_thousands(const char *text)
{
    static const char digits[] = "0123456789";
    text += strspn(text, " +-");
    size_t whole = strspn(text, digits);
    return whole >= 1 && whole <= 3 && *text != '0' && text[whole] == '.' &&
           strspn(text + whole + 1, digits) == 3;
}

/* The program that holds the library may have set a locale with a decimal comma. */
static double parse_decimal(const char *text, char **rest)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(text, rest, plain);
    freelocale(plain);
    return value;
}

/* A decimal number, then perhaps a unit. */
static bool parse_quantity(const char *text, const unit *units, double *value)
{
    char *rest;
    *value = parse_decimal(text, &rest);
    if (rest == text || strspn(text, "+-.0123456789eE") < (size_t)(rest - text))
        return false;
    rest += strspn(rest, " ");
    for (; units->names; units++)
        if (pz_name_is_among(rest, units->names)) {
            *value *= units->factor;
            return true;
        }
    return *rest == '\0';
}

static int64_t largest(const pz_option *option)
{
    return option->min == 0 && option->max == 0 ? INT64_MAX : option->max;
}

static bool parse_integer(const pz_option *option, const char *text, int64_t *value,
                          pz_error *error)
{
    char *rest;
    errno = 0;
    *value = strtoll(text, &rest, 10);
    bool whole = rest != text && *rest == '\0' && errno == 0;
    double real;
    if (!whole && errno == 0 && parse_quantity(text, count_units, &real) && real > -0x1p63 &&
        real < 0x1p63) {
        *value = (int64_t)real;
        whole = (double)*value == real;
    }
    return (whole && *value >= option->min && *value <= largest(option)) ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "expected a whole number from %" PRId64 " to %" PRId64, option->min,
                        largest(option));
}

static bool parse_real(const pz_option *option, const char *text, double *value, pz_error *error)
{
    return (parse_quantity(text, no_units, value) && *value >= (double)option->min &&
            *value <= (double)largest(option)) ||
           pz_error_set(error, PZ_ERROR_INPUT, "expected a number from %" PRId64 " to %" PRId64,
                        option->min, largest(option));
}

static bool parse_duration(const char *text, double *value, pz_error *error)
{
    return (parse_quantity(text, time_units, value) && *value >= 0 && *value < 0x1p62) ||
           pz_error_set(error, PZ_ERROR_INPUT, "expected a time such as 10s, 500ms or 2m");
}

static bool parse_size(const char *text, int64_t *value, pz_error *error)
{
    double bytes;
    if (!parse_quantity(text, size_units, &bytes) || (bytes != 0 && bytes < 1) || bytes >= 0x1p63)
        return pz_error_set(error, PZ_ERROR_INPUT, "expected a size such as 512M or 2GiB");
    *value = (int64_t)bytes;
    return true;
}

static bool parse_switch(const char *text, bool *value, pz_error *error)
{
    *value = pz_name_is_among(text, PZ_NAMES("on", "yes", "true", "1"));
    return *value || pz_name_is_among(text, PZ_NAMES("off", "no", "false", "0")) ||
           pz_error_set(error, PZ_ERROR_INPUT, "expected on or off");
}

static bool parse_choice(const pz_option *option, const char *text, int *value, pz_error *error)
{
    const char *const *choices = option->choices;
    for (*value = 0; choices[*value]; ++*value)
        if (pz_names_match(choices[*value], text))
            return true;
    pz_spelling spelling = pz_spelling_of(text);
    pz_error_set(error, PZ_ERROR_INPUT, "expected ");
    for (size_t i = 0; choices[i]; i++) {
        pz_error_append(error, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
        pz_spelling_consider(&spelling, choices[i]);
    }
    pz_spelling_suggest(&spelling, error);
    return false;
}

static bool parse_field(const pz_option *option, const char *text, void *field, pz_error *error)
{
    bool counts = option->kind == PZ_OPTION_INTEGER || option->kind == PZ_OPTION_SIZE ||
                  (option->kind == PZ_OPTION_DURATION && strcasestr(text, "ms"));
    if (counts && may_be_thousands(text))
        return pz_error_set(
            error, PZ_ERROR_INPUT,
            "the point may mark thousands or a fraction; write the number without it");
    switch (option->kind) {
    case PZ_OPTION_SWITCH:
        return parse_switch(text, field, error);
    case PZ_OPTION_INTEGER:
        return parse_integer(option, text, field, error);
    case PZ_OPTION_REAL:
        return parse_real(option, text, field, error);
    case PZ_OPTION_CHOICE:
        return parse_choice(option, text, field, error);
    case PZ_OPTION_DURATION:
        return parse_duration(text, field, error);
    case PZ_OPTION_SIZE:
        return parse_size(text, field, error);
    case PZ_OPTION_TEXT:
    case PZ_OPTION_INPUT_FILE:
    case PZ_OPTION_OUTPUT_FILE:
        break;
    }
    *(const char **)field = text;
    return true;
}

bool pz_option_parse(const pz_option *option, const char *text, void *values, pz_error *error)
{
    union {
        bool flag;
        int choice;
        int64_t integer;
        double real;
        const char *text;
    } field;
    if (!parse_field(option, text, &field, error))
        return pz_error_set(error, PZ_ERROR_INPUT, "bad value \"%.100s\" for %s: %s", text,
                            option->name, error->message);
    if (values)
        memcpy((char *)values + option->offset, &field, pz_option_size(option));
    return true;
}

bool pz_options_reset(const pz_option *table, void *values, pz_error *error)
{
    for (const pz_option *option = table; option && option->name; option++) {
        const char *fallback =
            !option->fallback && pz_option_is_text(option) ? "" : option->fallback;
        if (!fallback)
            memset((char *)values + option->offset, 0, pz_option_size(option));
        else if (!pz_option_parse(option, fallback, values, error))
            return false;
    }
    return true;
}

bool pz_options_validate(const pz_option *table, size_t size, pz_error *error)
{
    for (const pz_option *option = table; option && option->name; option++) {
        if ((unsigned)option->kind > PZ_OPTION_OUTPUT_FILE)
            return pz_error_set(error, PZ_ERROR_PLUGIN, "option %s has an unknown kind",
                                option->name);
        if (option->offset > size || pz_option_size(option) > size - option->offset)
            return pz_error_set(error, PZ_ERROR_PLUGIN, "option %s lies outside options_size",
                                option->name);
        if (option->kind == PZ_OPTION_CHOICE && !(option->choices && option->choices[0]))
            return pz_error_set(error, PZ_ERROR_PLUGIN, "option %s has no choices", option->name);
        if (option->fallback && !pz_option_parse(option, option->fallback, NULL, error))
            return pz_error_set(error, PZ_ERROR_PLUGIN, "the default is a %s", error->message);
    }
    return true;
}

static const struct {
    size_t size;
    const char *form;
} kinds[] = {
    [PZ_OPTION_SWITCH] = { sizeof(bool), "on|off" },
    [PZ_OPTION_INTEGER] = { sizeof(int64_t), "N" },
    [PZ_OPTION_REAL] = { sizeof(double), "X" },
    [PZ_OPTION_CHOICE] = { sizeof(int), "" },
    [PZ_OPTION_TEXT] = { sizeof(const char *), "TEXT" },
    [PZ_OPTION_DURATION] = { sizeof(double), "TIME" },
    [PZ_OPTION_SIZE] = { sizeof(int64_t), "SIZE" },
    [PZ_OPTION_INPUT_FILE] = { sizeof(const char *), "FILE" },
    [PZ_OPTION_OUTPUT_FILE] = { sizeof(const char *), "FILE" },
};

size_t pz_option_size(const pz_option *option)
{
    return kinds[option->kind].size;
}

void pz_option_write_form(const pz_option *option, pz_text *text)
{
    pz_text_add(text, kinds[option->kind].form);
    for (size_t i = 0; option->kind == PZ_OPTION_CHOICE && option->choices[i]; i++)
        pz_text_printf(text, "%s%s", i ? "|" : "", option->choices[i]);
}
