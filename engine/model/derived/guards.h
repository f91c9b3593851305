/* Rules do not forbid what cannot happen, so a search back from the goals finds states that no
 * start leads to, such as a large disc on a small one. Guards are conditions that mutexes show to
 * be true anyway. They change nothing going forwards, and keep most of those states out going back.
 */
#ifndef PZ_MODEL_DERIVED_GUARDS_H
#define PZ_MODEL_DERIVED_GUARDS_H

#include "model/derived/mutexes.h"
#include "model/derived/symmetry.h"

/* `task` has the variables of that of the mutexes, but some may be left with one value. NULL if no
 * guard is needed, if a symmetry does not keep the mutexes, or if memory ran out. */
pz_task *pz_task_guard(const pz_task *task, const pz_mutexes *mutexes,
                       const pz_symmetries *symmetries);

#endif
