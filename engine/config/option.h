/* Parsing the value of one option. */
#ifndef PZ_CONFIG_OPTION_H
#define PZ_CONFIG_OPTION_H

#include "support/error.h"
#include "support/names.h"
#include "support/text.h"

#include <puzzle/option.h>

/* `table` may be NULL, here and below. */
const pz_option *pz_option_find(const pz_option *table, const char *name);

/* Stores `text` in the option's field of `values`. A text option borrows it. With no `values` it
 * only checks. */
bool pz_option_parse(const pz_option *option, const char *text, void *values, pz_error *error);

/* Gives every option its default. Fails only on a faulty table. */
bool pz_options_reset(const pz_option *table, void *values, pz_error *error);

/* Whether a plugin's table is sound, for a struct of `size` bytes. */
bool pz_options_validate(const pz_option *table, size_t size, pz_error *error);

static inline bool pz_option_is_text(const pz_option *option)
{
    return option->kind == PZ_OPTION_TEXT || option->kind >= PZ_OPTION_INPUT_FILE;
}

/* The value of an option that is text. */
static inline const char *pz_option_text(const pz_option *option, const void *values)
{
    return *(const char *const *)((const char *)values + option->offset);
}

/* The size of the option's field. */
size_t pz_option_size(const pz_option *option);

/* Adds what a value looks like, for help: "N", "TIME", "first|any". */
void pz_option_write_form(const pz_option *option, pz_text *text);

#endif
