#include "support/names.h"

#include <ctype.h>
#include <string.h>

bool pz_names_match(const char *a, const char *b)
{
    for (; *a && *b; a++, b++)
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b) &&
            !(strchr("-_", *a) && strchr("-_", *b)))
            return false;
    return *a == *b;
}

bool pz_name_is_among(const char *name, const char *const *list)
{
    while (list && *list && !pz_names_match(*list, name))
        list++;
    return list && *list;
}
