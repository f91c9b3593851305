/* A plugin's global variables are the writable segments of its shared object. */
#include "check/globals.h"

#include <limits.h>
#include <link.h>
#include <puzzle/random.h>

typedef struct checksum_walk {
    uintptr_t inside; /* an address in the plugin */
    uint64_t checksum;
} checksum_walk;

/* A sanitizer keeps gaps between variables, and would object to their being read. */
__attribute__((no_sanitize_address)) static uint64_t add_up(uint64_t sum, uintptr_t start,
                                                            size_t size)
{
    const unsigned char *bytes = (const unsigned char *)start; // NOLINT(performance-no-int-to-ptr)
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            sum += pz_mix(i << CHAR_BIT | bytes[i]);
    return sum;
}

static int visit(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    checksum_walk *self = context;
    const ElfW(Phdr) *segments = object->dlpi_phdr, *end = segments + object->dlpi_phnum;
    bool is_plugin = false;
    for (const ElfW(Phdr) *each = segments; each < end; each++)
        is_plugin |= each->p_type == PT_LOAD &&
                     self->inside - object->dlpi_addr - each->p_vaddr < each->p_memsz;
    for (const ElfW(Phdr) *each = segments; is_plugin && each < end; each++)
        if (each->p_type == PT_LOAD && each->p_flags & PF_W)
            self->checksum =
                add_up(self->checksum, object->dlpi_addr + each->p_vaddr, each->p_memsz);
    return is_plugin;
}

uint64_t pz_globals_checksum(const pz_game *game)
{
    checksum_walk self = { .inside = (uintptr_t)game->name };
    dl_iterate_phdr(visit, &self);
    return self.checksum;
}
