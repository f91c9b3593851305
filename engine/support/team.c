#include "support/team.h"

#include "support/cgroup.h"
#include "support/crash.h"

#include <sched.h>
#include <stdlib.h>

enum { STACK_SIZE = 8 << 20 };

unsigned pz_cores_at_hand(void)
{
    cpu_set_t allowed;
    uint64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    uint64_t quota = count > 1 ? pz_cgroup_cores("") : 1;
    count = quota < count ? quota : count;
    return count < PZ_MAX_THREADS ? (unsigned)count : PZ_MAX_THREADS;
}

void pz_cores_init(pz_cores *cores, unsigned total)
{
    cores->total = total;
    atomic_init(&cores->spare, (int)total - 1);
}

bool pz_cores_try_take(pz_cores *cores)
{
    int spare = cores->spare;
    while (spare > 0 && !atomic_compare_exchange_weak(&cores->spare, &spare, spare - 1))
        continue;
    return spare > 0;
}

void pz_cores_give(pz_cores *cores)
{
    cores->spare++;
}

void pz_cores_take_back(pz_cores *cores)
{
    cores->spare--;
}

typedef struct errand {
    void (*run)(void *context);
    void *context;
    pz_crash_scene scene;
} errand;

static void *run_errand(void *argument)
{
    errand own = *(errand *)argument;
    free(argument);
    pz_crash_set_scene(own.scene);
    pz_crash_guard_thread(own.run, own.context);
    return NULL;
}

bool pz_thread_start(pthread_t *thread, void (*run)(void *context), void *context)
{
    errand *handed = malloc(sizeof *handed);
    pthread_attr_t attributes;
    if (!handed || pthread_attr_init(&attributes) != 0) {
        free(handed);
        return false;
    }
    *handed = (errand){ run, context, pz_crash_get_scene() };
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(thread, &attributes, run_errand, handed) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(handed);
    return started;
}

typedef struct team {
    pz_cores *cores;
    void (*work)(void *context, unsigned member);
    void *context;
    atomic_uint last_member;
} team;

static void join_team(void *argument)
{
    team *joined = argument;
    joined->work(joined->context, ++joined->last_member);
    pz_cores_give(joined->cores);
}

void pz_team_run(pz_cores *cores, void (*work)(void *context, unsigned member), void *context)
{
    team shared = { .cores = cores, .work = work, .context = context };
    pthread_t threads[PZ_MAX_THREADS];
    /* All at once, or the core of a member that is already done would start another. */
    unsigned taken = 0, started = 0;
    while (taken + 1 < cores->total && pz_cores_try_take(cores))
        taken++;
    while (started < taken && pz_thread_start(&threads[started], join_team, &shared))
        started++;
    for (; taken > started; taken--)
        pz_cores_give(cores);
    work(context, 0);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
