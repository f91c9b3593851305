#include "model/derived/move_pruning.h"

#include "support/hash.h"

#include <stdlib.h>

enum { MOST_ACTIONS = 2048, MOST_COMPARED_FACTS = 1 << 22 };

static void rule_out(pz_move_pruning *pruning, const pz_task *task, size_t first, size_t second)
{
    pruning->pairs_ruled_out += pz_may_follow(pruning, task, first, second);
    pz_bit_clear(pruning->followers + first * pz_action_words(task), second);
}

static void order_independent(pz_move_pruning *pruning, const pz_task *task, pz_arena *scratch)
{
    size_t words = pz_words_for(task->variable_count);
    uint64_t *used = pz_arena_alloc(scratch, task->action_count * words, sizeof *used);
    uint64_t *written = pz_arena_alloc(scratch, task->action_count * words, sizeof *written);
    for (size_t i = 0; !scratch->failed && i < task->action_count; i++) {
        PZ_FOR_CONDITIONS (condition, &task->actions[i]) {
            pz_bit_set(used + i * words, condition->variable);
            if (condition->kind == PZ_IF_SAME)
                pz_bit_set(used + i * words, condition->operand);
        }
        PZ_FOR_EFFECTS (effect, &task->actions[i]) {
            pz_bit_set(written + i * words, effect->variable);
            pz_bit_set(used + i * words, effect->variable);
            if (effect->source != PZ_NONE)
                pz_bit_set(used + i * words, effect->source);
        }
        for (size_t j = 0; j < i; j++) {
            uint64_t shared = 0;
            for (size_t word = 0; word < words; word++)
                shared |= (written[i * words + word] & used[j * words + word]) |
                          (written[j * words + word] & used[i * words + word]);
            if (shared)
                continue;
            rule_out(pruning, task, i, j);
            pz_bit_set(pruning->commuting + i * pz_action_words(task), j);
            pz_bit_set(pruning->commuting + j * pz_action_words(task), i);
        }
    }
}

/* Only actions that write the same variables can undo each other. */
static void forbid_undoing(pz_move_pruning *pruning, const pz_task *task, pz_arena *scratch)
{
    uint64_t *written = pz_arena_alloc(scratch, task->action_count, sizeof *written);
    for (size_t i = 0; written && i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            written[i] += pz_mix(effect->variable + 1);
    for (size_t i = 0; written && i < task->action_count; i++)
        for (size_t j = 0; j < task->action_count; j++)
            if (written[i] == written[j] && pz_action_undoes(task, j, i))
                rule_out(pruning, task, i, j);
}

/* Up to two actions with no conditions, each of which only moves facts about. */
typedef struct sequence {
    uint64_t hash, cost;
    uint32_t first, second; /* numbered from 1, with 0 for none; `first` is the one to be missing */
} sequence;

/* Writes where each fact goes. False unless the action permutes the variables, unconditionally. */
static bool trace_facts(const pz_task *task, const pz_action *action, uint32_t *images)
{
    for (uint32_t fact = 0; fact < task->fact_count; fact++)
        images[fact] = fact;
    PZ_FOR_EFFECTS (effect, action)
        for (uint32_t value = 0; value < task->sizes[effect->variable]; value++)
            images[pz_fact(task, effect->variable, value)] = PZ_NONE;
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->source == PZ_NONE || images[task->first_fact[effect->source]] != PZ_NONE)
            return false;
        for (uint32_t old = 0; old < task->sizes[effect->source]; old++)
            images[pz_fact(task, effect->source, old)] =
                pz_fact(task, effect->variable, pz_effect_result(task, effect, old));
    }
    return action->condition_count == 0;
}

/* Writes where the facts go that tell the whole effect: without maps, one of each variable. */
static size_t compose(const pz_task *task, const uint32_t *images, sequence both, uint32_t *result)
{
    size_t facts = task->fact_count, count = task->maps ? facts : task->variable_count;
    for (size_t i = 0; i < count; i++)
        result[i] = images[both.second * facts +
                           images[both.first * facts + (task->maps ? i : task->first_fact[i])]];
    return count * sizeof *result;
}

static int compare_sequences(const void *one, const void *other)
{
    const sequence *a = one, *b = other;
    const uint64_t keys[][2] = {
        { a->hash, b->hash }, { a->cost, b->cost }, { a->first, b->first }, { a->second, b->second }
    };
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static uint64_t cost_of(const pz_task *task, uint32_t number)
{
    return number ? task->actions[number - 1].cost : 0;
}

static void merge_equal(pz_move_pruning *pruning, const pz_task *task, pz_arena *scratch)
{
    size_t facts = task->fact_count, numbers = task->action_count + 1, count = 0;
    if (pz_task_only_sets(task) ||
        numbers * numbers * (task->maps ? facts : task->variable_count) > MOST_COMPARED_FACTS)
        return;
    uint32_t *images = pz_arena_alloc(scratch, (numbers + 2) * facts, sizeof *images);
    bool *permutes = pz_arena_alloc(scratch, numbers, sizeof *permutes);
    sequence *sequences = pz_arena_alloc(scratch, numbers * numbers, sizeof *sequences);
    if (scratch->failed)
        return;
    uint32_t *result = images + numbers * facts, *best = result + facts;
    for (size_t i = 0; i < numbers; i++)
        permutes[i] =
            trace_facts(task, i ? &task->actions[i - 1] : &(pz_action){ 0 }, images + i * facts);
    for (uint32_t first = 0; first < numbers; first++)
        for (uint32_t second = first > 0; permutes[first] && second < numbers; second++) {
            sequence both = { 0, cost_of(task, first) + cost_of(task, second), first, second };
            if (!permutes[second])
                continue;
            both.hash = pz_checksum(0, result, compose(task, images, both, result));
            sequences[count++] = both;
        }
    qsort(sequences, count, sizeof *sequences, compare_sequences);
    for (size_t i = 1, leader = 0; i < count; i++) {
        if (sequences[i].hash != sequences[leader].hash)
            leader = i;
        if (leader == i || sequences[i].first == 0)
            continue;
        size_t size = compose(task, images, sequences[leader], best);
        compose(task, images, sequences[i], result);
        if (memcmp(best, result, size) == 0)
            rule_out(pruning, task, sequences[i].first - 1, sequences[i].second - 1);
    }
}

pz_move_pruning pz_move_pruning_derive(const pz_task *task)
{
    pz_move_pruning pruning = { 0 };
    size_t words = (task->action_count + 1) * pz_action_words(task);
    if (task->action_count <= MOST_ACTIONS)
        pruning.followers =
            pz_memory_alloc(task->arena.memory, 2 * words, sizeof *pruning.followers);
    if (!pruning.followers)
        return pruning;
    pruning.commuting = pruning.followers + words;
    memset(pruning.followers, 0xff, words * sizeof *pruning.followers);
    pz_arena scratch = { .memory = task->arena.memory };
    order_independent(&pruning, task, &scratch);
    forbid_undoing(&pruning, task, &scratch);
    merge_equal(&pruning, task, &scratch);
    pz_arena_free(&scratch);
    return pruning;
}
