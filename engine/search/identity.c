#include "search/identity.h"

#include "config/option.h"
#include "support/hash.h"

#include <dlfcn.h>
#include <stdio.h>

static uint64_t add_text(uint64_t sum, const char *text)
{
    return pz_checksum(sum, text, strlen(text));
}

uint64_t pz_game_identity(const pz_game *game)
{
    uint64_t sum = add_text(0, game->name);
    Dl_info object;
    FILE *file = dladdr(game, &object) ? fopen(object.dli_fname, "rbe") : NULL;
    if (!file)
        return sum;
    unsigned char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        sum = pz_checksum(sum, block, size);
    fclose(file);
    return sum;
}

static uint64_t add_options(uint64_t sum, const pz_setup *setup)
{
    for (const pz_option *option = setup->game->options; option && option->name; option++) {
        const void *field = (const char *)setup->options + option->offset;
        sum = option->kind == PZ_OPTION_TEXT ? add_text(sum, *(const char *const *)field)
                                             : pz_checksum(sum, field, pz_option_size(option));
    }
    return sum;
}

uint64_t pz_search_identity(const pz_search *search)
{
    const pz_space *space = &search->space;
    const pz_case *puzzle = space->puzzle;
    const uint64_t rules[] = { puzzle->origin.number, space->macro != NULL,
                               search->settings->pruning, search->first_path };
    uint64_t sum = add_options(pz_game_identity(puzzle->setup->game), puzzle->setup);
    sum = pz_checksum(sum, puzzle->origin.text.text, puzzle->origin.text.length);
    sum = pz_checksum(sum, puzzle->origin.notes, sizeof puzzle->origin.notes);
    sum = pz_checksum(sum, space->start, space->shape.state_size);
    return pz_checksum(sum, rules, sizeof rules);
}
