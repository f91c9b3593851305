/* The limits that Linux control groups put on this process. */
#ifndef PZ_SUPPORT_CGROUP_H
#define PZ_SUPPORT_CGROUP_H

#include <stdint.h>

/* Both give the tightest limit on the process's group or one above it, or UINT64_MAX. `root` is put
 * in front of /proc and /sys: "" on a real system. */
uint64_t pz_cgroup_memory(const char *root);
uint64_t pz_cgroup_cores(const char *root);

#endif
