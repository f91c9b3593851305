/* A value that was mistyped reads as a variable, which the language allows. This warns where that
 * is the likelier story, and stays silent on the ways in which people do use variables. */
#include "psvn.h"

#include <ctype.h>

enum { SHORTEST_MISSPELT = 3, MOST_VALUES_COMPARED = 256 };
enum { UTF8_SYMBOL = 0xe2 }; /* the first byte of dashes, arrows and the like */

/* What the whole file does with one name. */
struct name_record {
    const domain *values; /* of the place where it first stands */
    bool is_in_several_rules;
    bool is_ever_repeated; /* within a rule, so that its value matters */
};

static void warn(pz_span name, const domain *values, const char *effect, pz_span meant,
                 pz_host *host)
{
    pz_warn(
        host, name.text,
        "\"%.*s%s\" is no value of domain %.*s%s, so it is read as a variable that %s%s%.*s%s%s",
        QUOTE(name), QUOTE(values->name), effect, meant.length ? "; did you mean \"" : "",
        QUOTE(meant), meant.length ? "\"?" : "");
}

/* Such as "_", or a dash from a word processor. */
static bool is_punctuation(pz_span name)
{
    unsigned char first = (unsigned char)*name.text;
    return (name.length == 1 && ispunct(first)) || (name.length == 3 && first == UTF8_SYMBOL);
}

/* Empty if there is none. Short names are all alike. */
static pz_span similar_value(pz_span name, const domain *values)
{
    if (is_punctuation(name))
        return (pz_span){ "-", 1 };
    const dictionary *known = &values->values;
    if (name.length >= SHORTEST_MISSPELT && known->count <= MOST_VALUES_COMPARED)
        for (uint32_t i = 0; i < known->count; i++)
            if (differ_by_one_slip(name, known->words[i]))
                return known->words[i];
    return (pz_span){ "", 0 };
}

static name_record *add_record(variable_names *seen, pz_span name, pz_host *host)
{
    if (seen->names.count == seen->capacity) {
        name_record *old = seen->records;
        seen->capacity = 2 * seen->capacity + 16;
        seen->records = pz_alloc(host, seen->capacity, sizeof *old);
        if (old)
            memcpy(seen->records, old, seen->names.count * sizeof *old);
        pz_release(host, old);
    }
    return &seen->records[dictionary_add(&seen->names, name, host)];
}

void note_variable(variable_names *seen, variable_use use, pz_host *host)
{
    if (use.count == 1 && use.side != ON_LEFT) {
        warn(use.name, use.values, use.side == IN_GOAL ? "matches anything" : "may take any value",
             similar_value(use.name, use.values), host);
        return;
    }
    int number = dictionary_find(&seen->names, use.name);
    name_record *record = number < 0 ? add_record(seen, use.name, host) : &seen->records[number];
    record->values = number < 0 ? use.values : record->values;
    record->is_in_several_rules = number >= 0;
    record->is_ever_repeated |= use.count > 1;
}

void warn_of_slips(const variable_names *seen, pz_host *host)
{
    for (uint32_t i = 0; i < seen->names.count; i++) {
        const name_record *record = &seen->records[i];
        pz_span name = seen->names.words[i], meant = similar_value(name, record->values);
        int signs = !record->is_in_several_rules + !record->is_ever_repeated + (meant.length > 0);
        if (signs > 1 || isdigit((unsigned char)*name.text) || is_punctuation(name))
            warn(name, record->values, "stands for any value", meant, host);
    }
}
