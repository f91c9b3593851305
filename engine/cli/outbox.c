#include "cli/outbox.h"

#include "output/console.h"

#include <stdlib.h>

bool pz_outbox_allow_disorder(pz_outbox *outbox)
{
    if (!outbox->slots)
        outbox->slots = calloc(PZ_OUTBOX_SLOTS, sizeof *outbox->slots);
    return outbox->slots;
}

static pz_exit print_answer(pz_outbox *outbox, const pz_text *out)
{
    bool needs_separator = outbox->between && outbox->has_output && out->length;
    outbox->has_output |= out->length > 0;
    if (!needs_separator)
        return pz_console_print(out);
    pz_text joined = { 0 };
    pz_text_add(&joined, outbox->between);
    pz_text_add_text(&joined, out);
    pz_exit code = pz_console_print(&joined);
    pz_text_free(&joined);
    return code;
}

static void deliver(pz_outbox *outbox, pz_letter *letter)
{
    if (!outbox->closed) {
        pz_progress_erase(&outbox->progress);
        pz_console_note(&letter->notes);
        pz_exit printing = print_answer(outbox, &letter->out);
        outbox->closed = printing != PZ_EXIT_OK;
        outbox->worst = pz_exit_worst(outbox->worst, pz_exit_worst(letter->code, printing));
    }
    pz_text_free(&letter->out);
    pz_text_free(&letter->notes);
    letter->posted = false;
    outbox->printed++;
}

void pz_outbox_post(pz_outbox *outbox, uint64_t turn, pz_letter letter)
{
    if (!outbox->slots) {
        deliver(outbox, &letter);
        return;
    }
    letter.posted = true;
    outbox->slots[turn % PZ_OUTBOX_SLOTS] = letter;
    for (pz_letter *next; (next = &outbox->slots[outbox->printed % PZ_OUTBOX_SLOTS])->posted;)
        deliver(outbox, next);
}

void pz_outbox_free(pz_outbox *outbox)
{
    pz_progress_erase(&outbox->progress);
    free(outbox->slots);
}
