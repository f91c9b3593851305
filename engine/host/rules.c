#include "host/rules.h"

#include "host/services.h"
#include "support/hash.h"

#include <stdlib.h>

static void read_rules(pz_host *host, void *context)
{
    pz_rules *rules = context;
    const pz_game *game = rules->setup.game;
    rules->data = game->read_rules(host);
    if (!rules->data)
        pz_fail(host, NULL, "the input holds no rules");
    if (!(game->traits & PZ_RULES_ABOVE_LEVELS) && *pz_peek(host) != '\0')
        pz_fail(host, pz_peek(host), "unexpected text after the rules");
}

pz_rules *pz_rules_read(const pz_setup *base, pz_source *source, pz_error *error)
{
    pz_rules *rules = calloc(1, sizeof *rules);
    pz_case *owner = rules ? pz_case_blank(base) : NULL;
    if (!owner) {
        free(rules);
        pz_error_no_memory(error);
        return NULL;
    }
    *rules = (pz_rules){ .setup = *base, .owner = owner, .holders = 1 };
    rules->setup.rules = rules;

    const char *top = source->cursor;
    if (pz_services_call((pz_query){ owner, NULL, error }, source, read_rules, rules, NULL) &&
        pz_case_keep_text(owner, (pz_span){ top, (size_t)(source->cursor - top) }, error)) {
        rules->fingerprint = pz_checksum(0, owner->origin.text.text, owner->origin.text.length);
        return rules;
    }
    pz_rules_release(rules);
    return NULL;
}

static pz_rules *read_and_close(const pz_setup *base, pz_source *source, pz_error *error)
{
    pz_rules *rules = source ? pz_rules_read(base, source, error) : NULL;
    pz_source_close(source);
    return rules;
}

pz_rules *pz_rules_from_file(const pz_setup *base, const char *path, pz_error *error)
{
    pz_source *source = pz_source_open(path, pz_lenient_cleaning(base->game), base->memory, error);
    if (source)
        source->cancelled = base->cancelled;
    return read_and_close(base, source, error);
}

pz_rules *pz_rules_from_text(const pz_setup *base, pz_span text, pz_error *error)
{
    return read_and_close(
        base,
        pz_source_from_text("<rules>", text, pz_lenient_cleaning(base->game), base->memory, error),
        error);
}
