/* Memory for one part of the check. Fenced memory lies between known bytes, which show a near miss,
 * and those lie between pages that trap a wide one. */
#include "check/checker.h"

#include <sys/mman.h>

enum {
    TRAP = 64 << 10, /* a whole number of pages on every system */
    FENCE = 64,
    FENCE_BYTE = 0xC7
};

static pz_loan *add_loan(pz_checker *check, pz_loan loan)
{
    if (!loan.data || check->loan_count == PZ_MOST_LOANS) {
        pz_budget_stop(&check->budget, PZ_STOP_MEMORY);
        pz_give_up(check, NULL);
    }
    check->loans[check->loan_count] = loan;
    return &check->loans[check->loan_count++];
}

void *pz_borrow(pz_checker *check, size_t count, size_t size)
{
    return add_loan(check, (pz_loan){ .data = pz_budget_alloc(&check->budget, count, size) })->data;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Leaves `data` NULL on failure. */
static void map_fenced(pz_loan *loan)
{
    size_t used = FENCE + round_up(loan->size, FENCE) + FENCE, open = round_up(used, TRAP);
    loan->mapped = TRAP + open + TRAP;
    loan->mapping = mmap(NULL, loan->mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (loan->mapping == MAP_FAILED ||
        mprotect(loan->mapping + TRAP, open, PROT_READ | PROT_WRITE) != 0)
        return;
    unsigned char *end = loan->mapping + TRAP + open;
    loan->data = end - used + FENCE;
    memset(loan->data - FENCE, FENCE_BYTE, FENCE);
    memset(loan->data + loan->size, FENCE_BYTE, FENCE);
}

void *pz_borrow_fenced(pz_checker *check, size_t count, size_t size, const char *name)
{
    pz_loan loan = { .name = name };
    if (!__builtin_mul_overflow(count, size, &loan.size) &&
        pz_memory_charge(check->budget.memory, loan.size))
        map_fenced(&loan);
    return add_loan(check, loan)->data;
}

void pz_seal_last_loan(pz_checker *check)
{
    pz_loan *loan = &check->loans[check->loan_count - 1];
    loan->sealed = mprotect(loan->mapping + TRAP, loan->mapped - 2 * TRAP, PROT_READ) == 0;
}

void pz_return_loans(pz_checker *check, size_t count)
{
    while (check->loan_count > count) {
        const pz_loan *loan = &check->loans[--check->loan_count];
        if (!loan->name) {
            pz_memory_free(loan->data);
            continue;
        }
        munmap(loan->mapping, loan->mapped);
        pz_memory_refund(check->budget.memory, loan->size);
    }
}

static bool fence_is_whole(const unsigned char *fence)
{
    uint64_t words[FENCE / sizeof(uint64_t)], change = 0;
    memcpy(words, fence, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        change |= words[i] ^ UINT64_MAX / UINT8_MAX * FENCE_BYTE;
    return change == 0;
}

/* It mends the fence, so that the next part is not blamed. */
const pz_loan *pz_find_broken_fence(const pz_checker *check)
{
    for (const pz_loan *loan = check->loans; loan < check->loans + check->loan_count; loan++) {
        if (!loan->name || loan->sealed ||
            (fence_is_whole(loan->data - FENCE) && fence_is_whole(loan->data + loan->size)))
            continue;
        memset(loan->data - FENCE, FENCE_BYTE, FENCE);
        memset(loan->data + loan->size, FENCE_BYTE, FENCE);
        return loan;
    }
    return NULL;
}

const pz_loan *pz_find_loan(const pz_checker *check, const void *address)
{
    for (const pz_loan *loan = check->loans; loan < check->loans + check->loan_count; loan++)
        if (loan->name && (uintptr_t)address - (uintptr_t)loan->mapping < loan->mapped)
            return loan;
    return NULL;
}
