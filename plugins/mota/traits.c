#include "traits.h"

#include "bound/valuation.h"

#include <math.h>

#define FIGHTING (mota_only(ATTACK) | mota_only(DEFENCE) | mota_only(SHIELD))

/* What one script, or one thing with its script, can do. */
typedef struct script_effects {
    unsigned flags;
    mota_variables gives, writes;
    mota_hazards hazards;
    bool only_gives;
    int64_t healing;
} script_effects;

static mota_variables variables_in(const mota_expression *expression)
{
    if (expression->op == CONSTANT)
        return 0;
    if (expression->op == VARIABLE)
        return mota_only(expression->number);
    return variables_in(expression->left) | variables_in(expression->right);
}

/* The variables of which more may take an option off offer. */
static mota_variables unordered_in(const mota_expression *offer)
{
    if (offer->op == AND)
        return unordered_in(offer->left) | unordered_in(offer->right);
    if ((offer->op == AT_LEAST || offer->op == GREATER) && offer->left->op == VARIABLE)
        return variables_in(offer->right);
    if ((offer->op == AT_MOST || offer->op == LESS) && offer->right->op == VARIABLE)
        return variables_in(offer->left);
    return variables_in(offer);
}

static void mark_read(bool *matters, const mota_expression *expression)
{
    if (expression && expression->op == VARIABLE)
        matters[expression->number] = true;
    if (expression && expression->left) {
        mark_read(matters, expression->left);
        mark_read(matters, expression->right);
    }
}

static void find_what_matters(mota_traits *traits, const mota_tower *tower)
{
    for (int variable = HP; variable <= SHIELD; variable++)
        traits->matters[variable] = true;
    for (int i = 0; i < tower->action_count; i++)
        mark_read(traits->matters, tower->actions[i].value);
    for (int i = 0; i < tower->thing_count; i++)
        for (int key = 0; key < tower->things[i].key_count; key++)
            traits->matters[tower->things[i].keys[key].variable] = true;
    for (int i = 0; i < tower->trigger_count; i++) {
        mark_read(traits->matters, tower->triggers[i].condition);
        traits->matters[tower->triggers[i].fired] = true;
        traits->lasting.unordered |=
            variables_in(tower->triggers[i].condition) | mota_only(tower->triggers[i].fired);
    }
    for (int i = 0; i < tower->monster_count; i++)
        for (int figure = HP; figure < HERO_VARIABLES; figure++) {
            int variable = tower->monsters[i].variables[figure];
            traits->matters[variable] = true;
            traits->lasting.unordered |= variable ? mota_only(variable) : 0;
        }
}

/* `owner` is the cell of the thing whose script it is, or NONE. */
static void mark_targets(const pz_level *level, mota_script script, int owner)
{
    const mota_tower *tower = &level->tower;
    MOTA_FOR_ACTIONS (action, tower, script) {
        bool changes_cell = mota_clears_cell(action) || action->verb == SHOW;
        int target = changes_cell ? tower->cells[action->cell].thing : NONE;
        if (target != NONE && action->verb == SHOW)
            pz_bit_clear(level->traits->lasting_gates, (size_t)target);
        if (target != NONE && (action->cell != owner || action->verb == SHOW))
            level->traits->things[target].flags |= REMOTE;
    }
}

static void note_write(script_effects *effects, const pz_level *level, const mota_action *action)
{
    const mota_variable *written = &level->tower.variables[action->variable];
    mota_variables variable = mota_only(action->variable);
    bool adds = action->verb == ADD || action->verb == SUBTRACT;
    bool grows =
        mota_is_gain(action) || (action->verb == SCALE && action->numerator >= action->denominator);
    effects->writes |= variable;
    if (variable & FIGHTING || strncmp(written->name, "enemy:", strlen("enemy:")) == 0)
        effects->flags |= CHANGES_FIGHTS;
    if (mota_is_gain(action)) {
        effects->gives |= variable;
        if (action->variable == HP && effects->healing < MOTA_MAX_VALUE)
            effects->healing += action->value->number;
        return;
    }

    effects->only_gives = false;
    /* An item's count stops at 0, so taking some away may waste an early gain. */
    bool untimely = !grows && (!adds || written->is_item);
    effects->hazards.untimely |= untimely ? variable : 0;
    if (action->variable == HP)
        effects->flags |= USES_HP | (grows ? MULTIPLIES_HP : 0) | (untimely ? FOLLOWS_FIGHTS : 0);
    if ((variable & FIGHTING && !grows) || (variable & MOTA_REWARDS && !adds))
        effects->flags |= FOLLOWS_FIGHTS;
}

static void note_clearing(script_effects *effects, const mota_tower *tower, int cell)
{
    if (tower->cells[cell].thing == NONE)
        return;
    const mota_thing *thing = &tower->things[tower->cells[cell].thing];
    effects->only_gives &= thing->kind == DOOR && thing->script.first == thing->script.end;
    effects->flags |= thing->kind == MONSTER ? FOLLOWS_FIGHTS : 0;
}

static script_effects study_script(const pz_level *level, mota_script script, int owner)
{
    const mota_tower *tower = &level->tower;
    script_effects effects = { .only_gives = true };
    MOTA_FOR_ACTIONS (action, tower, script) {
        if (action->verb == OPTION) {
            effects.hazards.unordered |= unordered_in(action->value);
            effects.flags |= variables_in(action->value) & MOTA_REWARDS ? SELLS : 0;
        } else if (action->value) {
            effects.hazards.unordered |= variables_in(action->value);
        }

        if (mota_writes(action) && level->traits->matters[action->variable])
            note_write(&effects, level, action);
        else if (mota_clears_cell(action) && action->cell != owner)
            note_clearing(&effects, tower, action->cell);
        else if (!mota_writes(action) && !mota_clears_cell(action))
            effects.only_gives = false;
        effects.flags |= action->verb == WIN ? WINS | USES_HP : 0;
    }
    return effects;
}

/* Whether each point of defence saves at least as much in blows as it adds to the armour that is
 * broken. `most` has the highest figures that the hero can ever have. */
static bool defence_pays(const mota_monster *monster, const double *most)
{
    if (monster->changes || mota_has(monster, MAGIC) ||
        most[DEFENCE] > (double)monster->figures[ATTACK] ||
        (mota_has(monster, COMBO) && monster->combo == 0))
        return false;
    double wound = fmax(most[ATTACK] - (double)monster->figures[DEFENCE], 1);
    double blows = ceil((double)monster->figures[HP] / wound) - 1 + mota_has(monster, FIRST_STRIKE);
    return blows > monster->break_armour;
}

static mota_hazards hazards_of(const mota_monster *monster, const double *most)
{
    mota_hazards hazards = { 0 };
    if (mota_has(monster, MIMIC) || mota_has(monster, COUNTER))
        hazards.unordered |= mota_only(ATTACK);
    if (mota_has(monster, MIMIC) ||
        (mota_has(monster, BREAK_ARMOUR) && !defence_pays(monster, most)))
        hazards.unordered |= mota_only(DEFENCE);
    if (mota_has(monster, PURIFY))
        hazards.unordered |= mota_only(SHIELD);
    if (mota_has(monster, VAMPIRE))
        hazards.untimely |= mota_only(HP);
    return hazards;
}

/* Returns whether the fight is the same, or cheaper, later. */
static bool study_fight(script_effects *effects, const pz_level *level, const mota_monster *monster)
{
    mota_hazards hazards = hazards_of(monster, level->traits->most);
    effects->hazards.unordered |= hazards.unordered;
    effects->hazards.untimely |= hazards.untimely;
    effects->flags |= hazards.untimely ? FOLLOWS_FIGHTS : 0;
    bool steady = !monster->changes;
    for (int reward = MONEY; reward <= EXPERIENCE; reward++)
        if (level->traits->matters[reward] && monster->figures[reward]) {
            effects->gives |= mota_only(reward);
            steady &= monster->figures[reward] > 0;
        }
    effects->only_gives &= steady && !hazards.untimely;
    return steady && !hazards.unordered && !hazards.untimely;
}

static void add_hazards(pz_level *level, pz_host *host, int thing, mota_hazards hazards)
{
    mota_traits *traits = level->traits;
    hazards.untimely |= hazards.unordered;
    if (!hazards.untimely)
        return;
    int index = 0;
    while (index < traits->source_count &&
           memcmp(&traits->sources[index].hazards, &hazards, sizeof hazards) != 0)
        index++;
    if (index == traits->source_count) {
        traits->sources =
            mota_grow(host, traits->sources, traits->source_count++, sizeof *traits->sources);
        traits->sources[index] =
            (mota_hazard_source){ hazards, pz_alloc(host, level->thing_words, sizeof(uint64_t)) };
    }
    pz_bit_set(traits->sources[index].things, (size_t)thing);
}

/* Returns the variables that the thing's script writes. */
static mota_variables study_thing(pz_level *level, pz_host *host, int index,
                                  const script_effects *triggers)
{
    const mota_thing *thing = &level->tower.things[index];
    mota_thing_traits *traits = &level->traits->things[index];
    script_effects effects = study_script(level, thing->script, thing->cell);
    bool is_toll = thing->kind == DOOR;
    if (thing->kind == MONSTER)
        is_toll = study_fight(&effects, level, mota_monster_of(level, index)) &&
                  !(triggers->flags & FOLLOWS_FIGHTS);
    if (thing->kind == EVENT)
        effects.only_gives &= mota_always_ends(&level->tower, thing->script, thing->cell, host);
    for (int key = 0; key < thing->key_count; key++)
        traits->takes |= mota_only(thing->keys[key].variable);

    traits->gives = effects.gives;
    traits->healing = effects.healing;
    traits->flags |= effects.flags | (triggers->flags & USES_HP);
    if (effects.only_gives && !traits->takes)
        traits->flags |= GIFT;
    if (is_toll && thing->script.first == thing->script.end)
        traits->flags |= TOLL;
    add_hazards(level, host, index, effects.hazards);
    return effects.writes;
}

static script_effects study_triggers(const pz_level *level)
{
    script_effects all = { 0 };
    mota_hazards *lasting = &level->traits->lasting;
    for (int i = 0; i < level->tower.trigger_count; i++) {
        script_effects effects = study_script(level, level->tower.triggers[i].script, NONE);
        all.flags |= effects.flags;
        all.writes |= effects.writes;
        lasting->unordered |= effects.hazards.unordered;
        lasting->untimely |= effects.hazards.untimely;
    }
    lasting->unordered |= mota_only(TRACKED_VARIABLES);
    lasting->untimely |= lasting->unordered;
    return all;
}

/* `writes` has, for each floor, the variables that the scripts of its things write. */
static bool fires_at_once(const pz_level *level, const mota_trigger *trigger,
                          const mota_variables *writes, mota_variables written_by_triggers)
{
    mota_variables watched = variables_in(trigger->condition);
    mota_variables written_elsewhere = written_by_triggers | mota_only(HP) | MOTA_REWARDS;
    for (int i = 0; i < level->tower.thing_count; i++)
        written_elsewhere |= level->traits->things[i].takes;
    for (int floor = 0; floor < level->tower.floor_count; floor++)
        if (trigger->floor != NONE && floor != trigger->floor)
            written_elsewhere |= writes[floor];
    bool overflow = false;
    return !(watched & written_elsewhere) &&
           !mota_evaluate(trigger->condition, level->start->values, &overflow);
}

static bool is_potion(const pz_level *level, int thing)
{
    const mota_tower *tower = &level->tower;
    MOTA_FOR_ACTIONS (action, tower, tower->things[thing].script)
        if (!mota_writes(action))
            return false;
    return tower->things[thing].kind == ITEM && mota_is(level, (uint64_t)thing, GIFT) &&
           !mota_is(level, (uint64_t)thing, REMOTE) &&
           level->traits->things[thing].gives == mota_only(HP);
}

static void gather_gifts(const pz_level *level, pz_host *host)
{
    mota_traits *traits = level->traits;
    traits->potions = pz_alloc(host, level->thing_words, sizeof(uint64_t));
    traits->gift_monsters = pz_alloc(host, level->thing_words, sizeof(uint64_t));
    for (size_t i = 0; i < (size_t)level->tower.thing_count; i++)
        if (is_potion(level, (int)i)) {
            traits->things[i].flags |= POTION;
            pz_bit_set(traits->potions, i);
        } else if (level->tower.things[i].kind == MONSTER && mota_is(level, i, GIFT)) {
            pz_bit_set(traits->gift_monsters, i);
        }
}

static void guess_potion_size(const pz_level *level)
{
    mota_traits *traits = level->traits;
    double healing = (double)level->start->values[HP] / 4, count = 1;
    for (int i = 0; i < level->tower.thing_count; i++) {
        healing += (double)traits->things[i].healing;
        count += traits->things[i].healing > 0;
    }
    traits->potion_size = healing / count;
}

void mota_find_traits(pz_level *level, pz_host *host)
{
    if (level->traits)
        return;
    const mota_tower *tower = &level->tower;
    mota_traits *traits = level->traits = pz_alloc(host, 1, sizeof *traits);
    traits->things = pz_alloc(host, (size_t)tower->thing_count, sizeof *traits->things);
    traits->matters = pz_alloc(host, (size_t)tower->variable_count, sizeof *traits->matters);
    traits->lasting_gates = pz_alloc(host, level->thing_words, sizeof(uint64_t));
    traits->of_monster =
        pz_alloc(host, (size_t)tower->monster_count * level->thing_words, sizeof(uint64_t));
    for (size_t i = 0; i < (size_t)tower->thing_count; i++) {
        pz_bit_set(traits->lasting_gates, i);
        if (tower->things[i].kind == MONSTER)
            pz_bit_set(traits->of_monster + tower->things[i].monster * level->thing_words, i);
    }
    find_what_matters(traits, tower);
    for (int i = 0; i < tower->thing_count; i++)
        mark_targets(level, tower->things[i].script, tower->things[i].cell);
    for (int i = 0; i < tower->trigger_count; i++)
        mark_targets(level, tower->triggers[i].script, NONE);
    mota_find_most(level, traits->most, host);

    script_effects triggers = study_triggers(level);
    mota_variables *writes = pz_alloc(host, (size_t)tower->floor_count, sizeof *writes);
    for (int i = 0; i < tower->thing_count; i++)
        writes[tower->cells[tower->things[i].cell].floor] |= study_thing(level, host, i, &triggers);
    gather_gifts(level, host);
    guess_potion_size(level);

    traits->orderly = level->graph.two_way;
    for (int i = 0; i < tower->trigger_count; i++)
        traits->orderly &= fires_at_once(level, &tower->triggers[i], writes, triggers.writes);
    pz_release(host, writes);
}

mota_hazards mota_hazards_in(const pz_level *level, const mota_state *state)
{
    const mota_traits *traits = level->traits;
    const uint64_t *open = mota_open(level, state);
    mota_hazards hazards = traits->lasting;
    for (int i = 0; i < traits->source_count; i++) {
        const mota_hazard_source *source = &traits->sources[i];
        size_t word = 0;
        while (word < level->thing_words &&
               !(source->things[word] & ~(open[word] & traits->lasting_gates[word])))
            word++;
        if (word < level->thing_words) {
            hazards.unordered |= source->hazards.unordered;
            hazards.untimely |= source->hazards.untimely;
        }
    }
    return hazards;
}
