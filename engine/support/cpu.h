/* What the processor offers beyond the portable build. */
#ifndef PZ_SUPPORT_CPU_H
#define PZ_SUPPORT_CPU_H

#include <stdint.h>

/* The PZ_CPU flags of puzzle/host.h. */
uint32_t pz_cpu_features(void);

#endif
