#include "moves.h"

#include <stdio.h>

enum { FIRST_LANDMARK = 8 }; /* most chains of turns end before they need watching */

typedef struct move {
    const ps_mover *mover;
    ps_poller *poller;
    void *scratch;
    uint64_t *state;
    uint64_t *before;   /* the board before this turn */
    uint64_t *landmark; /* an earlier state, for Brent's cycle detection */
    ps_result result;
} move;

static size_t machine_words(const ps_machine *machine)
{
    return (machine->scratch_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

ps_mover ps_make_mover(const ps_machine *machine, ps_arena *arena)
{
    uint64_t *start = PS_NEW(arena, uint64_t, machine->board_words);
    for (int cell = 0; cell < machine->start.cells; cell++)
        for (int layer = 0; layer < machine->start.layers; layer++)
            if (*ps_grid_at(&machine->start, cell, layer) != PS_NOTHING)
                machine->put_object(machine, start, cell,
                                    *ps_grid_at(&machine->start, cell, layer));

    bool saves = machine->commands & PS_CHECKPOINT && machine->commands & PS_RESTART;
    size_t state_words = (1 + saves) * machine->board_words;
    size_t scratch_words = machine_words(machine) + machine->board_words + state_words;
    return (ps_mover){ machine, start, state_words, scratch_words * sizeof(uint64_t) };
}

static move begin_move(const ps_mover *mover, uint64_t *state, ps_poller *poller, void *scratch)
{
    uint64_t *before = (uint64_t *)scratch + machine_words(mover->machine);
    return (move){ mover, poller, scratch, state, before, before + mover->machine->board_words };
}

/* NULL if the state has none. */
static uint64_t *saved_board(const move *self)
{
    size_t words = self->mover->machine->board_words;
    return self->mover->state_words > words ? self->state + words : NULL;
}

/* Returns the turn's events. A turn that is cancelled, or ends the move in failure, has just
 * PS_CANCEL. PS_AGAIN stays only if the board has changed. */
static unsigned play_turn(move *self, int key)
{
    const ps_machine *machine = self->mover->machine;
    ps_assign(self->before, self->state, machine->board_words);
    ps_turn turn = machine->play_turn(machine, self->state, key, self->poller, self->scratch);
    if (turn.events & (PS_CANCEL | PS_RANDOM | PS_STOPPED)) {
        if (turn.events & PS_STOPPED)
            self->result.ending = PS_MOVE_STOPPED;
        else if (turn.events & PS_RANDOM)
            self->result = (ps_result){ PS_MOVE_RANDOM, turn.random_line };
        ps_assign(self->state, self->before, machine->board_words);
        return PS_CANCEL;
    }
    if (turn.events & PS_AGAIN && ps_equal(self->state, self->before, machine->board_words))
        turn.events &= ~(unsigned)PS_AGAIN;
    return turn.events;
}

static void save_at_checkpoint(const move *self, unsigned events)
{
    if (events & PS_CHECKPOINT && saved_board(self))
        ps_assign(saved_board(self), self->state, self->mover->machine->board_words);
}

/* The turn that opens a level can neither win nor restart. Returns whether another is due. */
static bool play_opening(move *self)
{
    unsigned events = self->mover->machine->game->runs_on_start ? play_turn(self, PS_NO_KEY) : 0;
    save_at_checkpoint(self, events);
    return events & PS_AGAIN;
}

static unsigned restart(move *self)
{
    const ps_machine *machine = self->mover->machine;
    ps_assign(self->state, saved_board(self) ? saved_board(self) : self->mover->start,
              machine->board_words);
    unsigned events = play_opening(self) ? PS_AGAIN : 0;
    return events |
           (machine->conditions_hold(machine, self->state, self->scratch) ? PS_CONDITIONS_HOLD : 0);
}

/* Plays a turn and its commands. Returns whether another turn is due. */
static bool advance(move *self, int key)
{
    unsigned events = play_turn(self, key);
    /* PuzzleScript skips a turn of `again` that would change nothing, so that one cannot win. */
    if (events & PS_RESTART)
        events = restart(self);
    else if (key == PS_NO_KEY &&
             ps_equal(self->state, self->before, self->mover->machine->board_words))
        events &= ~(unsigned)PS_CONDITIONS_HOLD;

    if (self->result.ending != PS_MOVE_DONE)
        return false;
    if (events & (PS_WIN | PS_CONDITIONS_HOLD)) {
        self->state[0] |= 1;
        return false;
    }
    save_at_checkpoint(self, events);
    return events & PS_AGAIN;
}

static void play_again(move *self)
{
    size_t words = self->mover->state_words;
    for (int turns = 2, next_landmark = FIRST_LANDMARK; advance(self, PS_NO_KEY); turns++) {
        if (turns > FIRST_LANDMARK && ps_equal(self->state, self->landmark, words))
            self->result.ending = PS_MOVE_ENDLESS;
        else if (turns == 2 * PS_MAX_TURNS) /* a repeat may take as long again to show */
            self->result.ending = PS_MOVE_TOO_LONG;
        else if (!ps_may_go_on(self->poller, words + (size_t)self->mover->machine->start.cells))
            self->result.ending = PS_MOVE_STOPPED;
        if (self->result.ending != PS_MOVE_DONE)
            return;
        if (turns == next_landmark) {
            ps_assign(self->landmark, self->state, words);
            next_landmark *= 2;
        }
    }
}

static ps_result play_move(const ps_mover *mover, uint64_t *state, int key, ps_poller *poller,
                           void *scratch)
{
    move self = begin_move(mover, state, poller, scratch);
    if (advance(&self, key))
        play_again(&self);
    return self.result;
}

static bool poll_host(void *host)
{
    pz_poll(host);
    return true;
}

ps_result ps_start_level(const ps_mover *mover, uint64_t *state, pz_host *host, void *scratch)
{
    ps_poller poller = { poll_host, host };
    move self = begin_move(mover, state, &poller, scratch);
    ps_assign(state, mover->start, mover->machine->board_words);
    save_at_checkpoint(&self, PS_CHECKPOINT);
    if (play_opening(&self))
        play_again(&self);
    return self.result;
}

ps_result ps_try_move(const ps_mover *mover, uint64_t *state, int key, pz_host *host, void *scratch)
{
    return play_move(mover, state, key, &(ps_poller){ poll_host, host }, scratch);
}

void ps_give_reason(ps_result result, char reason[PS_REASON_SIZE])
{
    if (result.ending == PS_MOVE_RANDOM)
        snprintf(reason, PS_REASON_SIZE,
                 "the rule on line %d makes a random choice, so no list of moves is sure to win",
                 result.random_line);
    else
        snprintf(reason, PS_REASON_SIZE,
                 "\"again\" goes on for more than %d turns without repeating a position",
                 PS_MAX_TURNS);
}

static bool ask_engine(void *out)
{
    return pz_may_go_on(out);
}

void ps_emit_moves(const ps_mover *mover, const void *state, bool with_idle, pz_successors *out)
{
    ps_poller poller = { ask_engine, out };
    int key_count = ps_is_won(state) ? 0 : PZ_DIRECTIONS + mover->machine->game->has_action;
    for (int key = 0; key < key_count; key++) {
        uint64_t *next = pz_emit_copy(out, state, (pz_move)key, 1);
        ps_result result = play_move(mover, next, key, &poller, out->scratch);
        if (result.ending == PS_MOVE_DONE &&
            (with_idle || !ps_equal(next, state, mover->state_words)))
            continue;

        out->count--;
        if (result.ending == PS_MOVE_STOPPED)
            return;
        if (result.ending == PS_MOVE_RANDOM || result.ending == PS_MOVE_TOO_LONG) {
            char reason[PS_REASON_SIZE];
            ps_give_reason(result, reason);
            pz_refuse(out, reason);
        }
    }
}
