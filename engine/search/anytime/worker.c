#include "search/anytime/worker.h"

#include <math.h>

/* How many more shares of time a method gets for each unit of credit. */
#define BONUS 12
/* Of the time left, what a turn that must end to be of use may be expected to take. */
#define SAFE_SHARE 0.8
/* About how long a turn of a method that resumes should be. */
#define TURN_SECONDS 0.01

void pz_anytime_worker_release(pz_anytime_worker *self)
{
    if (self->run.state)
        self->method->release(self->run.state);
    self->run.state = NULL;
}

void pz_anytime_worker_enter_phase(pz_anytime_worker *self, const pz_search *search,
                                   const pz_space *core)
{
    const pz_anytime_method *method = self->method;
    bool has_solution = search->result->has_solution;
    pz_anytime_worker_release(self);
    self->run = (pz_method_run){
        .search = *search, .core = *core, .best = search->result, .copy = self->run.copy
    };
    self->phase = has_solution ? PZ_WORKER_IMPROVING : PZ_WORKER_FINDING;
    self->effort = self->effort ? self->effort : method->first_effort;
    self->seconds = 0;
    self->share = has_solution ? method->improving_share : method->finding_share;
    self->is_active = self->share > 0 && (!method->suits || method->suits(&self->run));
}

/* A method that starts afresh gains only from a turn that is larger than its last, and ends in
 * time. So the last turn that fits takes all the time there is. The proof gains from any turn,
 * since its bound rises as it goes. 0 if no turn would do. */
static uint64_t useful_effort(const pz_anytime_worker *self, double deadline)
{
    const pz_anytime_method *method = self->method;
    double seconds = (deadline - pz_now()) * SAFE_SHARE;
    double two_turns = self->per_effort * (double)self->effort * (1 + method->growth);
    if (method->release || method->proves || two_turns <= seconds)
        return self->effort;
    uint64_t fitting = seconds > 0 ? (uint64_t)(seconds / self->per_effort) : 0;
    return fitting > self->last_effort + self->last_effort / 4 ? fitting : 0;
}

double pz_anytime_worker_plan(pz_anytime_worker *self, double deadline)
{
    uint64_t effort = useful_effort(self, deadline);
    self->run.effort = effort ? effort : self->effort;
    double share = self->share * (1 + BONUS * self->credit);
    return effort ? (self->seconds + self->per_effort * (double)effort) / share : INFINITY;
}

void pz_anytime_worker_charge(pz_anytime_worker *self, double seconds, bool has_improved)
{
    const pz_anytime_method *method = self->method;
    bool repeats = has_improved && method->repeats;
    self->seconds += seconds;
    self->credit = self->credit / 2 + has_improved;
    self->per_effort = seconds / (double)self->run.effort;
    self->effort = self->run.effort;
    self->last_effort = repeats ? 0 : self->effort;
    if (method->release)
        self->effort = seconds < TURN_SECONDS ? self->effort * 2 : self->effort / 2 + 1;
    else if (self->effort < PZ_MOST_EFFORT / method->growth && !repeats)
        self->effort *= method->growth;
}
