#include "search/fingerprint.h"

#include "config/option.h"
#include "host/rules.h"
#include "support/hash.h"

static uint64_t add_text(uint64_t sum, const char *text)
{
    return pz_checksum(sum, text, strlen(text));
}

static uint64_t add_options(uint64_t sum, const pz_setup *setup)
{
    for (const pz_option *option = setup->game->options; option && option->name; option++) {
        const void *field = (const char *)setup->options + option->offset;
        sum = pz_option_is_text(option) ? add_text(sum, pz_option_text(option, setup->options))
                                        : pz_checksum(sum, field, pz_option_size(option));
    }
    return sum;
}

uint64_t pz_search_fingerprint(const pz_search *search)
{
    const pz_space *space = &search->space;
    const pz_case *puzzle = space->query.puzzle;
    const uint64_t rules[] = { puzzle->origin.number, space->macro != NULL,
                               search->settings->pruning, search->first_path };
    const pz_setup *setup = puzzle->setup;
    uint64_t sum = add_options(setup->game_fingerprint, setup);
    if (setup->rules)
        sum = pz_checksum(sum, &setup->rules->fingerprint, sizeof setup->rules->fingerprint);
    sum = pz_checksum(sum, puzzle->origin.text.text, puzzle->origin.text.length);
    sum = pz_checksum(sum, puzzle->origin.notes, sizeof puzzle->origin.notes);
    sum = pz_checksum(sum, space->start, space->shape.state_size);
    return pz_checksum(sum, rules, sizeof rules);
}
