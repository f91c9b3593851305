#include "search/declared/standings.h"

#include <puzzle/bits.h>

enum {
    FIRST_SHARE = 8,
    LAST_SHARE = 64,
    HOPELESS_SHARE = 512,
    WINNING_MARGIN = 2,

    /* In steps of the scale. */
    HINDSIGHT = 6,
    FORESIGHT = 2
};

void pz_standings_init(pz_standings *standings, pz_method_choice leader, uint64_t first_trial)
{
    *standings = (pz_standings){ leader };
    for (size_t i = 0; i < PZ_METHOD_END; i++)
        standings->records[i] = (pz_method_record){ .next_trial = first_trial, FIRST_SHARE };
}

void pz_standings_appoint(pz_standings *standings, pz_method_choice leader)
{
    standings->records[standings->leader].next_trial = 2 * standings->work;
    standings->leader = leader;
    standings->trial = (pz_trial){ 0 };
}

void pz_standings_settle(pz_standings *standings, pz_method_choice leader)
{
    pz_standings_appoint(standings, leader);
    standings->is_settled = true;
}

static uint64_t open_trial(pz_standings *standings)
{
    for (pz_method_choice choice = PZ_METHOD_AUTO + 1; choice < PZ_METHOD_END; choice++) {
        pz_method_record *record = &standings->records[choice];
        if (choice == standings->leader || standings->work < record->next_trial)
            continue;
        uint64_t allowance = standings->work / record->share + 1;
        record->next_trial = 2 * standings->work + 1;
        standings->trial = (pz_trial){ choice, (int64_t)allowance / 2 + 1 };
        return allowance;
    }
    return 0;
}

/* The winner of a short trial gets a full one at once, as a short one may be won by luck. */
static void close_trial(pz_standings *standings)
{
    const pz_trial *trial = &standings->trial;
    pz_method_record *record = &standings->records[trial->challenger];
    bool has_won = trial->won > WINNING_MARGIN * trial->lost;
    if (has_won && record->share > FIRST_SHARE) {
        *record = (pz_method_record){ record->work, record->cases_finished, 0, FIRST_SHARE };
    } else if (has_won) {
        pz_standings_appoint(standings, trial->challenger);
    } else if (trial->won == 0 && trial->is_far_behind && record->share < HOPELESS_SHARE) {
        record->share *= 4;
    } else if (trial->lost > 0 && record->share < LAST_SHARE) {
        record->share *= 2;
    }
    standings->trial = (pz_trial){ 0 };
}

static unsigned scale_of(uint64_t work)
{
    unsigned bits = pz_bits_for(work);
    return 2 * bits + (bits > 1 && work >> (bits - 2) & 1);
}

/* The bound at `horizon`, if each step of work goes on to gain as much as the last few did. */
static double forecast(const pz_ascent *ascent, unsigned horizon)
{
    unsigned now = scale_of(ascent->work), then = now > HINDSIGHT ? now - HINDSIGHT : 0;
    while (then < now && ascent->bounds[then] == 0)
        then++;
    double gained = then < now ? (double)ascent->bound - (double)ascent->bounds[then] : 0;
    return (double)ascent->bound + gained / (now - then + 1) * ((double)horizon - now);
}

static void judge(pz_trial *trial, const pz_race *race, pz_method_choice ran, bool has_finished)
{
    const pz_ascent *challenger = &race->ascents[race->challenger];
    const pz_ascent *leader = &race->ascents[race->leader];
    unsigned horizon = scale_of(leader->work) + FORESIGHT;
    if (leader->work > 0)
        trial->is_far_behind = 2 * challenger->bound < leader->bound;
    if (!has_finished && (trial->work_left > 0 || trial->won + trial->lost >= challenger->work))
        return;
    bool has_won = has_finished ? ran == race->challenger
                                : forecast(challenger, horizon) > forecast(leader, horizon);
    *(has_won ? &trial->won : &trial->lost) += challenger->work;
}

void pz_standings_book(pz_standings *standings, pz_race *race, pz_method_choice ran, uint64_t work,
                       pz_cost bound, bool has_finished)
{
    pz_ascent *ascent = &race->ascents[ran];
    uint64_t turn = work - ascent->work;
    ascent->work = work;
    ascent->bound = bound;
    if (ascent->bounds[scale_of(work)] == 0)
        ascent->bounds[scale_of(work)] = bound;
    standings->work += turn;
    standings->records[ran].work += turn;
    standings->records[ran].cases_finished += has_finished;

    pz_trial *trial = &standings->trial;
    if (!race->challenger || race->challenger != trial->challenger)
        return;
    trial->work_left -= ran == race->challenger ? (int64_t)turn : 0;
    judge(trial, race, ran, has_finished);
    if (trial->work_left <= 0)
        close_trial(standings);
}

uint64_t pz_standings_consult(pz_standings *standings, pz_race *race)
{
    uint64_t allowance =
        standings->trial.challenger || standings->is_settled ? 0 : open_trial(standings);
    race->leader = standings->leader;
    race->challenger = standings->trial.challenger;
    return allowance;
}

void pz_standings_withdraw(pz_standings *standings, pz_race *race)
{
    if (standings->trial.challenger == race->challenger)
        close_trial(standings);
    race->challenger = PZ_METHOD_AUTO;
}
