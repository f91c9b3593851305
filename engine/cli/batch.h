/* Runs a command's job on each chosen case of the session's files, and prints in order. */
#ifndef PZ_CLI_BATCH_H
#define PZ_CLI_BATCH_H

#include "cli/command.h"
#include "search/solve.h"

typedef struct pz_job {
    pz_session *session;
    void *context;
    pz_query query;   /* of a prepared case, with the budget and the error below */
    pz_budget budget; /* with the limits of one case */
    pz_error error;
    pz_text out;              /* for standard output */
    pz_text notes;            /* whole lines for standard error */
    size_t warnings_passed;   /* how much of the case's warnings is in the notes */
    bool writes_own_warnings; /* in JSON, with pz_job_write_warnings */
} pz_job;

typedef struct pz_batch {
    pz_exit (*run)(pz_job *job);
    void *context;

    /* Optional. Reports a case that could not be read or prepared, in place of pz_job_fail. The
     * job has an error, and its case a file and a number, but perhaps no level. */
    pz_exit (*fail)(pz_job *job);

    /* Jobs may run side by side. One that ends in PZ_EXIT_LIMIT for want of memory is then run
     * again, alone, so it must leave no trace outside its pz_job. */
    bool parallel;
    bool prepares_itself; /* `run` calls pz_case_prepare */
    bool owns_terminal;   /* no progress line is drawn */
    const char *between;  /* printed between two cases in text */
    const char *columns;  /* for a command that writes CSV: its JSON fields, with commas between */
} pz_batch;

/* Reads the operands, or standard input if there are none. Returns the worst exit code. */
pz_exit pz_batch_run(pz_session *session, const pz_batch *batch);

/* Also for CSV, which the batch makes from the JSON. */
static inline bool pz_job_wants_json(const pz_job *job)
{
    return job->session->engine->settings.engine.format != PZ_FORMAT_TEXT;
}

/* Opens the case's line of JSON, with `file`, `case`, and any `title` and `warnings`. End it with
 * pz_json_end_line. */
void pz_job_open_json(pz_job *job);

/* Starts the case's text: `Case 3: `, and any title in quotes. */
void pz_job_open_titled_text(pz_job *job);

/* Adds each warning in `lines` to an open JSON array. */
void pz_write_warning_lines(const char *lines, pz_text *out);

/* Adds the warnings of the run and the case to an open array. False if there are none. */
bool pz_job_write_warnings(const pz_job *job, pz_text *out);

/* Adds "file: case 3: ...\n" to the notes. */
PZ_PRINTF(2, 3) void pz_job_note(pz_job *job, const char *format, ...);

/* Copies the case's new warnings to the notes. The batch does so after each job. */
void pz_job_pass_on_warnings(pz_job *job);

/* Adds the query's error to the notes, and returns its code. */
pz_exit pz_job_note_error(pz_job *job);

/* Reports the query's error as "Case 3: error" or "Case 3: limit", or as JSON with `status` and
 * `message`, and returns its code. */
pz_exit pz_job_fail(pz_job *job);

/* For a job outside a batch: prints its notes and its output, and frees them. */
pz_exit pz_job_print(pz_job *job);

/* A request to solve the case from its initial state, with the session's settings. */
pz_request pz_job_request(pz_job *job);

#endif
