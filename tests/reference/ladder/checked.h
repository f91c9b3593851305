#pragma once

#include <stdlib.h>

/* Ends the program if an allocation has failed. */
static inline void *checked(void *memory)
{
    if (!memory)
        exit(2);
    return memory;
}
