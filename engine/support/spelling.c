#include "support/spelling.h"

#include <ctype.h>
#include <string.h>

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static unsigned char least(int a, int b)
{
    return (unsigned char)(a < b ? a : b);
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char cost[PZ_SPELLING_LONGEST + 1][PZ_SPELLING_LONGEST + 1] = { 0 };
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void pz_spelling_consider(pz_spelling *spelling, const char *name)
{
    size_t word_length = strlen(spelling->word), name_length = strlen(name);
    if (word_length > PZ_SPELLING_LONGEST || name_length > PZ_SPELLING_LONGEST)
        return;
    size_t distance = edit_distance(spelling->word, word_length, name, name_length);
    bool close =
        distance <= (name_length + 2) / 3 || (word_length > 3 && strstr(name, spelling->word));
    if (close && (!spelling->nearest[0] || distance < spelling->distance)) {
        memcpy(spelling->nearest, name, name_length + 1);
        spelling->distance = distance;
    }
}

bool pz_spelling_suggest(const pz_spelling *spelling, pz_error *error)
{
    if (spelling->nearest[0])
        pz_error_append(error, "; did you mean \"%s\"?", spelling->nearest);
    return spelling->nearest[0];
}
