/* engine pick: the chosen cases of several files, as one file. */
#include "cli/case_iterator.h"
#include "cli/output_file.h"
#include "output/console.h"

typedef struct pick_flags {
    const char *output;
} pick_flags;

static const pz_option flags[] = {
    { .name = "output",
      .kind = PZ_OPTION_OUTPUT_FILE,
      .offset = offsetof(pick_flags, output),
      .help = "write to this file" },
    { 0 },
};

static pz_exit run(pz_session *session)
{
    const pick_flags *asked = session->flags;
    pz_level_file file = { session->engine->setup };
    pz_text text = { 0 };
    pz_output output;
    pz_error error;
    bool ready = pz_collect_cases((pz_case_iterator){ session }, &file, &error) &&
                 pz_level_file_write(&file, &text, &error) &&
                 pz_output_open(&output, asked->output, &error);
    if (ready && file.lost_notes)
        pz_console_notice("warning: some titles or notes are left out, since the new file would "
                          "not read back with them");
    pz_exit code = ready ? pz_output_close(&output, pz_output_write(&output, &text))
                         : pz_console_report(&error);
    pz_text_free(&text);
    pz_level_file_free(&file);
    return code;
}

const pz_command pz_pick_command = {
    .name = "pick",
    .operands = "[FILE...]",
    .summary = "write the chosen cases of several files as one file",
    .details = "--case chooses from each file; without it, every case is taken. The new file has "
               "the game's own header, and is read back before it is written. If a chosen case is "
               "bad or missing, nothing is written.",
    .flags = flags,
    .flags_size = sizeof(pick_flags),
    .searches = PZ_SEARCHES_NOT,
    .ignores = PZ_NAMES("format", "seed", "stats", "threads", "time_limit", "node_limit"),
    .run = run,
};
