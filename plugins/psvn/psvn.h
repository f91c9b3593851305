/* PSVN (Holte, Arneson and Burch, 2014): a puzzle as a text file of rules over a vector of places.
 * The plugin only translates it into declared rules. */
#ifndef PSVN_H
#define PSVN_H

#include <puzzle/ext/model.h>

/* The arguments of "%.*s%s", for a word of any length. */
#define LONGEST_QUOTE 40
#define QUOTE(word) quoted_length(word), (word).text, (word).length > LONGEST_QUOTE ? "..." : ""

/* Words, numbered from 0 as they are added. Letter case does not matter. A zeroed one is empty. */
typedef struct dictionary {
    pz_span *words;
    uint32_t count;
    uint32_t *slots; /* 1 + the number of a word, or 0 */
    size_t slot_count;
} dictionary;

/* The word's number, or -1. */
int dictionary_find(const dictionary *known, pz_span word);

/* Adds a word that is not there yet. The text is borrowed. */
int dictionary_add(dictionary *known, pz_span word, pz_host *host);
void dictionary_clear(dictionary *known);

/* Places share a domain only if they point to the same one. */
typedef struct domain {
    pz_span name;
    int size;
    int first;         /* the least value of a domain of numbers: 0 or 1 */
    dictionary values; /* empty for a domain of numbers */
} domain;

/* The value that the word stands for, or -1. */
int domain_value(const domain *values, pz_span word);

typedef struct psvn_rules {
    int place_count;
    const domain **domains; /* by place */
    pz_model *model;
} psvn_rules;

/* The next word, after any comments. It is empty at the end of the input. */
pz_span read_token(pz_host *host);

/* Passes over up to `most` dashes that each follow one space, which is most of a large file.
 * Returns how many. */
int skip_dashes(pz_host *host, int most);
pz_span peek_token(pz_host *host);

/* `keyword` is in capitals. */
bool token_is(pz_span token, const char *keyword);

/* Whether a letter more, less or other, or a swap of two neighbours, turns one into the other. */
bool differ_by_one_slip(pz_span a, pz_span b);

/* Never cuts a character in two. */
int quoted_length(pz_span word);

/* A variable of one rule or goal. */
typedef struct variable_use {
    pz_span name; /* where it first stands */
    const domain *values;
    enum { ON_LEFT, ONLY_ON_RIGHT, IN_GOAL } side;
    int count;
} variable_use;

typedef struct name_record name_record;

/* The names of all variables so far. A zeroed one is empty. */
typedef struct variable_names {
    dictionary names;
    name_record *records; /* by the name's number */
    size_t capacity;
} variable_names;

/* They warn of variables that are probably mistyped values: at once, or after the last rule. */
void note_variable(variable_names *seen, variable_use use, pz_host *host);
void warn_of_slips(const variable_names *seen, pz_host *host);

/* Reads the domains and the places, which come before the first rule. */
void read_places(psvn_rules *rules, pz_host *host);

/* Reads the rules and the goals into the model, up to the end or the word STARTS. */
void read_body(psvn_rules *rules, pz_host *host);

#endif
