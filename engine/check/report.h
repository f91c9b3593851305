/* What the check of one level found. It has a fixed size, so that a process can leave it to
 * another. */
#ifndef PZ_CHECK_REPORT_H
#define PZ_CHECK_REPORT_H

#include "check/promise.h"
#include "process/exit.h"
#include "support/error.h"

#define PZ_REPORT_ROWS 64
#define PZ_REPORT_LINE 400
#define PZ_REPORT_MOVES (64 << 10)

typedef struct pz_finding {
    pz_promise promise;
    char callback[PZ_REPORT_LINE];
    char detail[PZ_REPORT_LINE]; /* a phrase whose subject is the callback */
    bool has_moves;
    char moves[PZ_REPORT_MOVES]; /* from the initial state */
} pz_finding;

typedef struct pz_lines {
    size_t count;
    char lines[PZ_REPORT_ROWS][PZ_REPORT_LINE];
} pz_lines;

typedef struct pz_report {
    uint64_t states;
    bool complete; /* they are all that the level can reach */
    pz_lines passed, not_covered, warnings;
    pz_error error; /* a bad level, or a limit that cut the check short */
    size_t finding_count;
    pz_finding findings[PZ_REPORT_ROWS];
} pz_report;

/* A line that is there already is left out. */
PZ_PRINTF(2, 3) void pz_lines_add(pz_lines *lines, const char *format, ...);

pz_finding *pz_report_add_finding(pz_report *report, pz_promise promise);

pz_exit pz_report_code(const pz_report *report);

/* Adds the verdict to a line that names the level, then the details. */
void pz_report_write(const pz_report *report, pz_text *out);

/* Adds its fields to an open object, but for the warnings: the caller joins those with the level's.
 */
void pz_report_write_json(const pz_report *report, pz_text *out);

#endif
