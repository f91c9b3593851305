/* What the processor offers beyond the portable build. */
#ifndef PZ_SUPPORT_CPU_H
#define PZ_SUPPORT_CPU_H

#include <stdint.h>

/* The PZ_CPU flags of puzzle/host.h. */
uint32_t pz_cpu_features(void);

/* For a function that may be called only under PZ_CPU_AVX2. */
#if defined(__x86_64__)
#define PZ_WITH_VECTORS __attribute__((target("avx2,bmi,bmi2")))
#endif

#endif
