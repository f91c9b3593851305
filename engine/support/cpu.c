#include "support/cpu.h"

#include <puzzle/host.h>

uint32_t pz_cpu_features(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return PZ_CPU_AVX2;
#endif
    return 0;
}
