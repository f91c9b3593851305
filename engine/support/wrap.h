/* Breaking text into lines. */
#ifndef PZ_SUPPORT_WRAP_H
#define PZ_SUPPORT_WRAP_H

#include <puzzle/host.h>

/* Takes the next line off `text`: up to a newline, or at most `width` bytes that end at a space if
 * they can, and otherwise with a whole character. False if no text is left. */
bool pz_wrap_line(pz_span *text, size_t width, pz_span *line);

#endif
