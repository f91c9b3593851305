/* Preloaded to make allocations fail: number PZ_FAIL_AT alone, or with PZ_FAIL_ON all from there.
 * The count of allocations is written to the file PZ_COUNT_TO, if that is set. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static atomic_long allocations;
static long fail_at;
static bool goes_on;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("PZ_FAIL_AT");
    fail_at = number ? atol(number) : 0;
    goes_on = getenv("PZ_FAIL_ON");
    allocations = 0;
}

__attribute__((destructor)) static void finish(void)
{
    const char *path = getenv("PZ_COUNT_TO");
    if (path)
        dprintf(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600), "%ld", (long)allocations);
}

static bool fails(void)
{
    long number = ++allocations;
    if (fail_at == 0 || number < fail_at || (number > fail_at && !goes_on))
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */
void *malloc(size_t size)
{
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return fails() ? NULL : __libc_realloc(block, size);
}

void *mmap(void *address, size_t length, int access, int flags, int descriptor, off_t offset)
{
    return fails() ? MAP_FAILED
                   : (void *)syscall(SYS_mmap, address, length, access, flags, descriptor, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */
