/* The solvers take clean input only, so anything else ends the program. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline int read_int(void)
{
    int value;
    if (scanf("%d", &value) != 1)
        exit(2);
    return value;
}
