/* What a line of an XSB or SOK file is. The format marks little, so this goes by looks. */
#ifndef SOKOBAN_LINES_H
#define SOKOBAN_LINES_H

#include <puzzle/host.h>

typedef enum line_kind {
    LINE_END, /* of the input */
    LINE_BLANK,
    LINE_ROW,       /* of a board, perhaps with a mistake in it */
    LINE_WALLLESS,  /* squares but no wall: a row if it is among rows, and otherwise a rule */
    LINE_WALLED,    /* words between two walls: a bad row if it follows one, or a heading */
    LINE_BREAK,     /* a comment with nothing to say, which ends a paragraph */
    LINE_MOVES,     /* a stored solution */
    LINE_PROPERTY,  /* such as "Author: Name" */
    LINE_TITLE_KEY, /* "Title: Name" */
    LINE_TEXT
} line_kind;

typedef struct line {
    line_kind kind;
    const char *start;
    pz_span row;  /* the line without any comment at its end */
    pz_span text; /* what it says, without a comment mark or "Title:" */
} line;

/* A block from "Comment:" to "Comment-End:" counts as one LINE_PROPERTY. */
line read_line(pz_host *host);

/* Whether `text` starts with `prefix`, which is in lower case, in any case. */
bool starts_with(pz_span text, const char *prefix);

pz_span trimmed(pz_span text, const char *unwanted_start);

#endif
