/* What the jobs of all commands print in the same way. */
#include "cli/batch.h"

#include "host/input/source.h"
#include "output/console.h"
#include "support/json.h"

#include <inttypes.h>

/* Each warning is a line; the indented ones below it show the input. */
void pz_write_warning_lines(const char *lines, pz_text *out)
{
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        if (*lines != ' ')
            pz_json_span(out, NULL, (pz_span){ lines, length });
    }
}

bool pz_job_write_warnings(const pz_job *job, pz_text *out)
{
    size_t before = out->length;
    pz_write_warning_lines(pz_engine_warnings(job->session->engine), out);
    pz_write_warning_lines(pz_text_string(&job->query.puzzle->warnings), out);
    return out->length > before;
}

void pz_job_open_json(pz_job *job)
{
    const pz_case *puzzle = job->query.puzzle;
    pz_json_open_object(&job->out, NULL);
    pz_json_string(&job->out, "file",
                   strcmp(puzzle->file, PZ_STANDARD_INPUT) == 0 ? "-" : puzzle->file);
    pz_json_count(&job->out, "case", puzzle->origin.number);
    if (puzzle->title.length)
        pz_json_span(&job->out, "title", puzzle->title);
    size_t before = job->out.length;
    pz_json_open_array(&job->out, "warnings");
    if (!job->writes_own_warnings && pz_job_write_warnings(job, &job->out))
        pz_json_close_array(&job->out);
    else
        pz_text_truncate(&job->out, before);
    if (job->budget.cluster) {
        pz_json_count(&job->out, "ranks", job->budget.cluster->ranks);
        pz_json_count(&job->out, "bytes_sent", job->budget.cluster->bytes_sent);
    }
}

void pz_job_open_titled_text(pz_job *job)
{
    const pz_case *puzzle = job->query.puzzle;
    pz_text_printf(&job->out, "Case %" PRIu64 ": ", puzzle->origin.number);
    if (puzzle->title.length)
        pz_text_printf(&job->out, "\"%.*s\", ", (int)puzzle->title.length, puzzle->title.text);
}

void pz_job_pass_on_warnings(pz_job *job)
{
    const pz_text *warnings = &job->query.puzzle->warnings;
    pz_text_add(&job->notes, pz_text_string(warnings) + job->warnings_passed);
    job->notes.failed |= warnings->failed;
    job->warnings_passed = warnings->length;
}

void pz_job_note(pz_job *job, const char *format, ...)
{
    pz_job_pass_on_warnings(job);
    pz_text_add_one_line(&job->notes, job->query.puzzle->file);
    pz_text_printf(&job->notes, ": case %" PRIu64 ": ", job->query.puzzle->origin.number);
    va_list arguments;
    va_start(arguments, format);
    pz_text_vprintf(&job->notes, format, arguments);
    va_end(arguments);
    pz_text_add_char(&job->notes, '\n');
}

pz_exit pz_job_note_error(pz_job *job)
{
    pz_error *error = job->query.error;
    if (!error->kind)
        pz_budget_explain(&job->budget, error);
    pz_job_pass_on_warnings(job);
    if (error->has_place)
        pz_error_write(error, &job->notes);
    else
        pz_job_note(job, "%s", error->message);
    return pz_exit_of(error->kind);
}

pz_exit pz_job_fail(pz_job *job)
{
    pz_exit code = pz_job_note_error(job);
    const char *status = pz_status_name(code == PZ_EXIT_LIMIT ? PZ_STATUS_LIMIT : PZ_STATUS_ERROR);
    pz_text_clear(&job->out);
    if (pz_job_wants_json(job)) {
        pz_job_open_json(job);
        pz_json_string(&job->out, "status", status);
        pz_json_string(&job->out, "message", job->query.error->message);
        pz_json_end_line(&job->out);
    } else {
        pz_text_printf(&job->out, "Case %" PRIu64 ": %s\n", job->query.puzzle->origin.number,
                       status);
    }
    return code;
}

pz_exit pz_job_print(pz_job *job)
{
    pz_console_note(&job->notes);
    pz_exit code = pz_console_print(&job->out);
    pz_text_free(&job->out);
    pz_text_free(&job->notes);
    return code;
}

pz_request pz_job_request(pz_job *job)
{
    return pz_engine_request(job->session->engine, job->query);
}
