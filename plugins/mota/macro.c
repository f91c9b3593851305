/* A game with the same best score and far fewer states: it plays each route in one order only.
 *
 * Some best route always has this form.
 *  - A gift that cannot hurt is taken as soon as it is at hand.
 *  - A toll is paid as late as it can be, so it is followed by something that it brought within
 *    reach. Tolls thus come in chains, each of which ends in a payoff.
 *  - A fight cannot wait past a thing whose outcome it changes, such as a vampire, or a purchase
 *    that needs its money. So once such a thing is at hand, any tolls may be paid before it.
 *  - A potion that is better drunk later, and is in no one's way, waits until HP is needed.
 * A state therefore also holds the things that may come next. */
#include "extensions.h"
#include "gifts.h"

/* Two sets of things follow the core state. */
static uint64_t *allowed_next(const pz_level *level, const mota_state *state)
{
    return mota_set(level, state, 2);
}

/* Those of the above that go on with an unbroken chain of tolls. */
static uint64_t *chain_next(const pz_level *level, const mota_state *state)
{
    return allowed_next(level, state) + level->thing_words;
}

static size_t state_size(const pz_level *level)
{
    return level->state_size + 2 * level->thing_words * sizeof(uint64_t);
}

static void allow_all(const pz_level *level, mota_state *state)
{
    memset(allowed_next(level, state), 0xFF, state_size(level) - level->state_size);
}

/* The core moves of one macro move. */
typedef struct move_list {
    pz_move *moves;
    size_t count, capacity;
} move_list;

static mota_outcome play(mota_turn *turn, int thing, int choice, move_list *played)
{
    if (played->count < played->capacity)
        played->moves[played->count] = mota_move(thing, choice);
    played->count++;
    return mota_use(turn, thing, choice);
}

static mota_outcome take_gifts(mota_turn *turn, move_list *played)
{
    const pz_level *level = turn->level;
    for (size_t before = SIZE_MAX; before != played->count && turn->state->perch != WON;) {
        before = played->count;
        mota_variables untimely = mota_hazards_in(level, turn->state).untimely;
        MOTA_FOR_THINGS (thing, level, mota_at_hand(level, turn->state, word))
            if (mota_is_at_hand(level, turn->state, (int)thing) &&
                mota_is_free(level, turn->state, thing, untimely) &&
                play(turn, (int)thing, NONE, played) != MOTA_DONE)
                return MOTA_OUT_OF_RANGE;
    }
    return MOTA_DONE;
}

/* What is worked out once for all successors of a state. */
typedef struct expansion {
    const pz_level *level;
    const mota_state *state;
    pz_successors *out;
    mota_variables untimely;
} expansion;

static bool can_wait(const expansion *from, uint64_t thing)
{
    const mota_thing_traits *traits = &from->level->traits->things[thing];
    return traits->flags & TOLL && !((traits->gives | traits->takes) & from->untimely);
}

static bool has_option_off_offer(const pz_level *level, const mota_state *state, uint64_t thing)
{
    const mota_thing *seller = &level->tower.things[thing];
    const mota_action *first = mota_first_action(&level->tower, seller->script);
    if (seller->kind != EVENT || first->verb != CHOOSE)
        return true;
    bool overflow = false;
    MOTA_FOR_ACTIONS (action, &level->tower, seller->script)
        if (action->verb == OPTION && action->value->op != CONSTANT &&
            !mota_evaluate(action->value, state->values, &overflow))
            return true;
    return false;
}

/* Allows the things at hand for whose sake the toll may have been paid early, and then any toll
 * that may follow it for their sake. */
static void allow_detours(const expansion *from, const mota_turn *turn, uint64_t toll)
{
    const pz_level *level = from->level;
    const mota_state *next = turn->state;
    const uint64_t *seen_before = mota_seen(level, from->state);
    uint64_t *allowed = allowed_next(level, next);
    bool is_fight = level->tower.things[toll].kind == MONSTER;
    bool earns = level->traits->things[toll].gives, wants_more = false, served = false;

    MOTA_FOR_THINGS (thing, level, mota_at_hand(level, next, word)) {
        if (!mota_is(level, thing, FOLLOWS_FIGHTS | SELLS))
            continue;
        bool follows = mota_is(level, thing, FOLLOWS_FIGHTS);
        bool needs_toll = !pz_bit_test(seen_before, thing) || (follows ? is_fight : earns);
        bool wants = follows || has_option_off_offer(level, next, thing);
        if (needs_toll)
            pz_bit_set(allowed, thing);
        wants_more |= wants;
        served |= wants && needs_toll;
    }
    if (wants_more)
        MOTA_FOR_THINGS (thing, level,
                         mota_at_hand(level, next, word) &
                             (served ? UINT64_MAX : ~seen_before[word]))
            if (can_wait(from, thing))
                pz_bit_set(allowed, thing);
}

static bool found_payoff(const expansion *from, const mota_turn *turn)
{
    for (int i = 0; i < turn->found_count; i++) {
        uint64_t thing = (uint64_t)turn->scratch.found[i];
        if (mota_is(from->level, thing, POTION) ||
            mota_is_free(from->level, turn->state, thing, from->untimely))
            return true;
    }
    return false;
}

/* Says what may follow a toll that found no payoff. False if nothing may. */
static bool go_on_from_toll(const expansion *from, const mota_turn *turn, uint64_t toll)
{
    const pz_level *level = from->level;
    uint64_t *allowed = allowed_next(level, turn->state), *chain = chain_next(level, turn->state);
    bool unbroken = pz_bit_test(chain_next(level, from->state), toll);
    for (size_t word = 0; word < level->thing_words; word++) {
        uint64_t fresh =
            mota_at_hand(level, turn->state, word) & ~mota_seen(level, from->state)[word];
        allowed[word] = chain[word] = unbroken ? fresh : 0;
    }
    allow_detours(from, turn, toll);
    return pz_bit_next(allowed, level->thing_words, 0) != SIZE_MAX;
}

static void emit_move(const expansion *from, uint64_t thing, int choice, bool is_toll)
{
    const pz_level *level = from->level;
    pz_successors *out = from->out;
    void *next = pz_emit_copy(out, from->state, mota_move((int)thing, choice), 1);
    mota_turn turn = mota_begin_turn(level, next, out->scratch);
    move_list played = { 0 };
    mota_outcome outcome = play(&turn, (int)thing, choice, &played);
    bool keep = outcome == MOTA_DONE;
    if (keep && is_toll && !found_payoff(from, &turn)) {
        keep = go_on_from_toll(from, &turn, thing);
    } else if (keep && is_toll && !pz_bit_test(chain_next(level, from->state), thing)) {
        keep = false; /* the chain alone leads to this payoff, and the other tolls can wait */
    } else if (keep) {
        outcome = take_gifts(&turn, &played);
        allow_all(level, next);
    }
    out->steps[out->count - 1].cost = played.count;
    out->count -= !keep || outcome != MOTA_DONE;
    if (outcome == MOTA_OUT_OF_RANGE)
        mota_refuse_range(out);
}

static bool needs_hp(const pz_level *level, const mota_state *state, uint64_t thing)
{
    int64_t cost =
        level->tower.things[thing].kind == MONSTER ? mota_fight_cost(level, state, (int)thing) : 0;
    return cost != MOTA_NO_FIGHT && (cost >= state->values[HP] || mota_is(level, thing, USES_HP));
}

/* Drinks one waiting potion of each size, for the sake of the things that need HP. */
static void emit_drinks(const expansion *from, const int *potions, int count)
{
    const pz_level *level = from->level;
    const mota_thing_traits *traits = level->traits->things;
    uint64_t *needy = mota_carve_scratch(level, from->out->scratch).marks;
    memset(needy, 0, level->thing_words * sizeof *needy);
    MOTA_FOR_THINGS (thing, level,
                     mota_at_hand(level, from->state, word) &
                         allowed_next(level, from->state)[word])
        if (needs_hp(level, from->state, thing))
            pz_bit_set(needy, thing);
    if (pz_bit_next(needy, level->thing_words, 0) == SIZE_MAX)
        return;

    for (int i = 0; i < count; i++) {
        int same = 0;
        while (traits[potions[same]].healing != traits[potions[i]].healing)
            same++;
        if (same < i)
            continue;
        mota_state *next = pz_emit_copy(from->out, from->state, mota_move(potions[i], NONE), 1);
        mota_turn turn = mota_begin_turn(level, next, from->out->scratch);
        for (size_t word = 0; word < level->thing_words; word++)
            chain_next(level, next)[word] &= allowed_next(level, next)[word] = needy[word];
        if (mota_use(&turn, potions[i], NONE) != MOTA_DONE) {
            from->out->count--;
            mota_refuse_range(from->out);
        }
    }
}

/* Only a state that was projected can still have a gift at hand. */
static bool emit_gift(const expansion *from)
{
    MOTA_FOR_THINGS (thing, from->level, mota_at_hand(from->level, from->state, word))
        if (mota_is_free(from->level, from->state, thing, from->untimely)) {
            emit_move(from, thing, NONE, false);
            return true;
        }
    return false;
}

static void successors(const pz_level *level, const void *bytes, pz_successors *out)
{
    const mota_state *state = bytes;
    if (state->perch == WON)
        return;
    expansion from = { level, state, out, mota_hazards_in(level, state).untimely };
    if (emit_gift(&from))
        return;

    int *potions = mota_carve_scratch(level, out->scratch).postponed, potion_count = 0;
    MOTA_FOR_THINGS (thing, level, mota_at_hand(level, state, word)) {
        if (mota_is(level, thing, POTION) &&
            !mota_hides_something(level, state, (int)thing, 0, out->scratch))
            potions[potion_count++] = (int)thing;
        else if (pz_bit_test(allowed_next(level, state), thing))
            for (int choice = NONE; choice < level->tower.things[thing].choice_count; choice++)
                if (mota_may_use(level, state, (int)thing, choice))
                    emit_move(&from, thing, choice, can_wait(&from, thing));
    }
    if (potion_count)
        emit_drinks(&from, potions, potion_count);
}

static void shape(const pz_level *level, pz_shape *shape)
{
    shape->state_size = state_size(level);
    shape->max_successors = level->move_count;
    shape->scratch_size = level->scratch_size;
}

static void project(const pz_level *level, const void *core_state, void *macro_state, void *scratch)
{
    (void)scratch;
    allow_all(level, memcpy(macro_state, core_state, level->state_size));
}

static size_t expand(const pz_level *level, const void *core_state, pz_move move, pz_move *moves,
                     size_t capacity, void *scratch)
{
    void *state = memcpy(mota_carve_scratch(level, scratch).spare, core_state, level->state_size);
    mota_turn turn = mota_begin_turn(level, state, scratch);
    move_list played = { moves, 0, capacity };
    if (play(&turn, mota_thing_of(move), mota_choice_of(move), &played) == MOTA_DONE)
        take_gifts(&turn, &played);
    return played.count;
}

static bool dominates(const pz_level *level, const void *better, const void *worse)
{
    const uint64_t *wider = allowed_next(level, better), *narrower = allowed_next(level, worse);
    for (size_t word = 0; word < 2 * level->thing_words; word++)
        if (narrower[word] & ~wider[word])
            return false;
    return mota_dominates(level, better, worse);
}

static const pz_scoring scoring = {
    .score = mota_score,
    .upper_bound = mota_upper_bound,
    .estimate = mota_estimate,
    .stage = mota_stage,
    .group = mota_group,
    .dominates = dominates,
};

static const pz_extension extensions[] = {
    { PZ_EXT_SCORE, &scoring, mota_prepare_scoring, .required = true },
    { 0 },
};

const pz_macro mota_macro = {
    .shape = shape,
    .is_goal = mota_is_goal,
    .successors = successors,
    .project = project,
    .expand = expand,
    .extensions = extensions,
};

bool mota_prepare_macro(pz_level *level, pz_host *host)
{
    mota_find_traits(level, host);
    return level->traits->orderly;
}
