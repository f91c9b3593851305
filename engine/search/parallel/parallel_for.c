#include "search/parallel/parallel_for.h"

/* An item lasts microseconds, and giving up the core may cost milliseconds. */
#define LONGEST_SPIN 200e-6
#define LONGEST_IDLING 0.005

/* One turn of a wait that began at `since`. Returns its length so far. */
static double idle(double since)
{
    double length = pz_now() - since;
    if (length > LONGEST_SPIN)
        sched_yield();
    return length;
}

/* Each thread starts at a place of its own, and goes on to what the others have left. */
static void take_items(pz_parallel_for *loop, unsigned thread, uint64_t run)
{
    unsigned done = 0;
    for (unsigned i = 0; i < loop->items; i++) {
        unsigned item = (thread * loop->items / loop->threads + i) % loop->items;
        uint64_t unclaimed = run - 1;
        if (loop->claimed[item] == unclaimed &&
            atomic_compare_exchange_strong(&loop->claimed[item], &unclaimed, run)) {
            loop->body(loop->context, item);
            done++;
        }
    }
    loop->items_done += done;
}

static void *help(void *argument)
{
    pz_loop_helper *self = argument;
    pz_parallel_for *loop = self->loop;
    uint64_t last_run = 0;
    for (double since = pz_now(); !loop->dismissed && loop->cores->spare >= 0;) {
        if (loop->runs != last_run) {
            take_items(loop, (unsigned)(self - loop->helpers), last_run = loop->runs);
            since = pz_now();
        } else if (idle(since) > LONGEST_IDLING) {
            break;
        }
    }
    pz_cores_give(loop->cores);
    self->has_left = true;
    return NULL;
}

static void join(pz_loop_helper *helper)
{
    if (helper->was_started)
        pthread_join(helper->thread, NULL);
    helper->was_started = false;
}

void pz_parallel_for_dismiss(pz_parallel_for *loop)
{
    loop->dismissed = true;
    for (unsigned thread = 1; thread < loop->threads; thread++)
        join(&loop->helpers[thread]);
    loop->dismissed = false;
}

/* A helper that loses its core in mid-item holds up the caller, so on a busy machine the caller is
 * faster alone. Returns whether it should be for now. */
static bool rests(pz_parallel_for *loop)
{
    const double period = 0.03, most_waiting = 0.4, longest_rest = 2;
    double now = pz_now(), passed = now - loop->period_began;
    if (passed < period)
        return now < loop->period_began;
    bool has_paid = loop->waited <= passed * most_waiting;
    double longer = 2 * loop->rest + period;
    loop->rest = has_paid ? loop->rest / 2 : longer < longest_rest ? longer : longest_rest;
    loop->period_began = has_paid ? now : now + loop->rest;
    loop->waited = 0;
    if (!has_paid)
        pz_parallel_for_dismiss(loop);
    return !has_paid;
}

static void hire(pz_parallel_for *loop)
{
    for (unsigned thread = 1; thread < loop->threads; thread++) {
        pz_loop_helper *helper = &loop->helpers[thread];
        if (helper->was_started && !helper->has_left)
            continue;
        join(helper);
        if (!pz_cores_try_take(loop->cores))
            return;
        helper->loop = loop;
        helper->has_left = false;
        helper->was_started = loop->cores->start_thread(&helper->thread, help, helper);
        if (!helper->was_started)
            pz_cores_give(loop->cores);
    }
}

void pz_parallel_for_run(pz_parallel_for *loop, pz_loop_body *body, void *context)
{
    if (loop->threads > 1 && !rests(loop))
        hire(loop);
    loop->body = body;
    loop->context = context;
    uint64_t run = ++loop->runs;
    take_items(loop, 0, run);

    if (loop->items_done == run * loop->items)
        return;
    double since = pz_now();
    while (loop->items_done < run * loop->items)
        idle(since);
    loop->waited += pz_now() - since;
}
