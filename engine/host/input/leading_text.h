/* Lines above a level that are no part of it: a title, comments, or stray words. */
#ifndef PZ_HOST_INPUT_LEADING_TEXT_H
#define PZ_HOST_INPUT_LEADING_TEXT_H

#include "host/input/reader.h"

/* After the game has refused a level, reads it again below any such lines. If one of those could as
 * well be damaged data, the first error stands. Stray words give PZ_READ_BAD_FILE, with the cursor
 * below them, and comments at the end of the file PZ_READ_END. */
pz_reading pz_read_below_text(pz_reader *reader, pz_case *puzzle, pz_error *error);

#endif
