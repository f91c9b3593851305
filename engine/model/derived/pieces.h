/* For tasks whose actions only permute the variables. A piece is what stays the same as it moves: a
 * value, the places that it can get to, and the value of a companion. That is a variable whose
 * content always moves with its own, as the size of a burnt pancake does with each of its sides, or
 * one sticker of a cube's corner with the next. */
#ifndef PZ_MODEL_DERIVED_PIECES_H
#define PZ_MODEL_DERIVED_PIECES_H

#include "model/task.h"

/* The places are the variables, and then two anchors for the ends of a row, which never move. */
#define PZ_MOST_PLACES 128
#define PZ_ANCHORS 2

typedef struct pz_permutation {
    uint8_t sources[PZ_MOST_PLACES]; /* by place: where its content comes from */
    uint8_t targets[PZ_MOST_PLACES]; /* and where it goes */
} pz_permutation;

/* Its remainder by PZ_MAX_VALUES is its value. */
typedef uint64_t pz_piece_name;

#define PZ_NO_PIECE UINT64_MAX

typedef struct pz_pieces {
    const pz_task *task;
    pz_permutation *actions;
    size_t places;
    uint32_t telling_size; /* of the variables in which the most pieces can be told apart */

    /* By place. */
    uint8_t orbit_of[PZ_MOST_PLACES];   /* the first place that its content can get to */
    uint8_t companions[PZ_MOST_PLACES]; /* it may be the place itself */
    bool moves[PZ_MOST_PLACES];
} pz_pieces;

/* Chooses the companions that tell the most pieces apart in `values`, which is by variable, with
 * PZ_NONE for any that is not known. False if the task does not suit, or memory ran out. */
bool pz_pieces_find(pz_pieces *pieces, const pz_task *task, const uint32_t *values,
                    pz_arena *arena);

/* Writes the piece at each place. Returns whether all are known. */
bool pz_pieces_name(const pz_pieces *pieces, const uint32_t *values, pz_piece_name *names);

void pz_pieces_unpack(const pz_pieces *pieces, const uint64_t *state, pz_piece_name *names);

#endif
