/* A file in which a long search logs its layers, so that it can be resumed.
 *
 * The search writes pieces of data, and marks the places at which it could go on. A later run reads
 * the same pieces back, in the same sizes, up to the last mark that reached the disk, and then
 * writes on from wherever it stopped reading.
 *
 * The file is a header and then blocks, each followed by a checksum of its bytes and its place. The
 * header holds a version, the search's key and the length up to the mark. It is rewritten, in one
 * sector, only once those blocks are on the disk, so a crash at any moment leaves a valid file. */
#ifndef PZ_SEARCH_CHECKPOINT_H
#define PZ_SEARCH_CHECKPOINT_H

#include "search/strategy.h"

/* A zeroed checkpoint is off. */
typedef struct pz_checkpoint {
    pz_query query;
    char *path;
    int descriptor; /* negative until there is a file */
    uint64_t key;
    bool is_named;   /* by the user, who is left to remove it */
    bool is_foreign; /* not written for this very search and build alone: check what it holds */
    bool is_locked;

    /* Places in the file. */
    uint64_t position;
    uint64_t marked;
    uint64_t committed; /* what the header says */

    unsigned char *buffer; /* the bytes just before `position` that are not written yet */
    size_t buffered;
    double commit_due;
} pz_checkpoint;

/* Where a function below fails, the query's error is set or its budget has stopped. The error names
 * the file.
 */

/* Stays off if search.checkpoint is empty. If that is a folder, this opens NAME-KEY.checkpoint in
 * it. The key covers the game's fingerprint, the level, the options and the rules being searched,
 * and `variant`, which is whatever else the data depends on. If it is a file, this opens that file
 * whatever its key, and the caller must heed `is_foreign`. Closing is safe either way. */
bool pz_checkpoint_open(pz_checkpoint *self, const pz_search *search, const char *name,
                        const void *variant, size_t variant_size);

static inline bool pz_checkpoint_is_on(const pz_checkpoint *self)
{
    return self->path != NULL;
}

static inline bool pz_checkpoint_has_more(const pz_checkpoint *self)
{
    return self->position < self->committed;
}

bool pz_checkpoint_read(pz_checkpoint *self, void *data, size_t size);
bool pz_checkpoint_write(pz_checkpoint *self, const void *data, size_t size);

/* Goes back to the first piece, of a file that has only been read. */
bool pz_checkpoint_rewind(pz_checkpoint *self);

/* A mark reaches the disk at once, unless the last one did so a moment ago and little was written
 * since. A search that is over that soon never makes a file. */
bool pz_checkpoint_mark(pz_checkpoint *self);

/* Removes the file of a search that has `finished`, unless the user named it, and saves the last
 * mark of any other. */
bool pz_checkpoint_close(pz_checkpoint *self, bool finished);

#endif
