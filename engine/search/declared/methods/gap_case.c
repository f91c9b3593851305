#include "search/declared/methods/gap_case.h"

/* False unless the start has the pieces of the goal, and they all differ. */
static bool number_by_goal(pz_gap_case *self, const pz_piece_name *start)
{
    const pz_gaps *gaps = self->gaps;
    bool taken[PZ_MOST_PLACES] = { 0 };
    if (!gaps->inverses || !pz_gaps_unpack_goal(gaps, gaps->task->goals, self->pieces))
        return false;
    for (size_t place = 0; place < gaps->places; place++) {
        uint8_t home = 0;
        while (home < gaps->places && self->pieces[home] != start[place])
            home++;
        if (home == gaps->places || taken[home])
            return false;
        taken[self->numbers[place] = home] = true;
    }
    return true;
}

static size_t list_numbers(const pz_gap_case *self, pz_piece_name piece, uint8_t *numbers)
{
    size_t count = 0;
    for (uint8_t number = 0; number < self->gaps->places; number++)
        if (self->pieces[number] == piece)
            numbers[count++] = number;
    return count;
}

static void add_couples(pz_gap_case *self, const pz_bond *bond)
{
    uint8_t firsts[PZ_MOST_PLACES], seconds[PZ_MOST_PLACES];
    size_t first_count = list_numbers(self, bond->a, firsts);
    size_t second_count = list_numbers(self, bond->b, seconds), before = self->couples.count;
    pz_couple *couples = self->couples.items;
    for (size_t i = 0; i < first_count; i++)
        for (size_t j = 0; j < second_count; j++)
            if (bond->a != bond->b || (self->gaps->chain.is_directed ? i != j : i < j))
                couples[self->couples.count++] = (pz_couple){ { firsts[i], seconds[j] } };
    if (self->couples.count > before)
        couples[self->couples.count - 1].wanted = (uint8_t)bond->wanted;
    if (self->couples.count != before + 1)
        return;
    pz_couple single = couples[before];
    memmove(couples + self->single_count + 1, couples + self->single_count,
            (before - self->single_count) * sizeof single);
    couples[self->single_count++] = single;
}

static bool add_partner(pz_gap_case *self, uint8_t number, uint8_t partner)
{
    if (self->partner_count[number] == PZ_MOST_PARTNERS)
        return false;
    self->partners[number][self->partner_count[number]++] = partner;
    return true;
}

static pz_gap_tactic list_partners(pz_gap_case *self)
{
    const pz_gaps *gaps = self->gaps;
    bool are_few = self->single_count == self->couples.count;
    for (uint8_t number = 0; number < gaps->places; number++)
        self->partners[number][0] = self->partners[number][1] = number;
    for (size_t i = 0; i < self->couples.count; i++) {
        pz_pair couple = self->couples.items[i].pieces;
        if (!add_partner(self, couple.a, couple.b) || !add_partner(self, couple.b, couple.a))
            return PZ_BY_TALLY;
        are_few &= self->partner_count[couple.a] <= 2 && self->partner_count[couple.b] <= 2;
    }
    if (!are_few && gaps->bond_count > PZ_MOST_COUNTED_BONDS)
        return PZ_BY_TALLY;
    for (size_t i = 0; i < self->couples.count; i++) {
        pz_pair couple = self->couples.items[i].pieces;
        uint8_t bond = are_few ? 1
                               : (uint8_t)(1 + pz_gaps_bond_of(gaps, self->pieces[couple.a],
                                                               self->pieces[couple.b]));
        self->bond_of[couple.a][couple.b] = bond;
        if (!gaps->chain.is_directed)
            self->bond_of[couple.b][couple.a] = bond;
    }
    return are_few ? PZ_BY_HUBS : PZ_BY_COUNTS;
}

bool pz_gap_case_init(pz_gap_case *self, const pz_gaps *gaps, const uint64_t *start,
                      pz_budget *budget)
{
    pz_piece_name pieces[PZ_MOST_PLACES];
    self->gaps = gaps;
    pz_pieces_unpack(&gaps->pieces, start, pieces);
    self->is_two_sided = number_by_goal(self, pieces);
    for (uint8_t place = 0; !self->is_two_sided && place < gaps->places; place++)
        self->pieces[self->numbers[place] = place] = pieces[place];
    if (!PZ_ARRAY_RESERVE(budget, self->couples, gaps->places * gaps->places))
        return false;
    for (size_t i = 0; i < gaps->bond_count; i++)
        add_couples(self, &gaps->bonds[i]);
    self->tactic = gaps->hub_count > 0 ? list_partners(self) : PZ_BY_TALLY;
    self->is_two_sided &= self->tactic != PZ_BY_COUNTS;
    return true;
}

bool pz_gap_case_is_solved(const pz_gap_case *self, const uint8_t *numbers)
{
    const pz_task *task = self->gaps->task;
    uint64_t state[PZ_MOST_PLACES] = { 0 };
    for (size_t variable = 0; variable < task->variable_count; variable++)
        pz_state_put(task, state, variable, self->pieces[numbers[variable]] % PZ_MAX_VALUES);
    return pz_task_is_goal(task, state);
}
