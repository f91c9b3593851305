#include "cli/help.h"

#include "cli/arguments.h"
#include "config.h"
#include "config/option.h"
#include "support/wrap.h"

enum { HELP_COLUMN = 28, WIDTH = 79, GAP = 2 };

static size_t current_column(const pz_text *out)
{
    size_t start = out->length;
    while (start > 0 && out->data[start - 1] != '\n')
        start--;
    return out->length - start;
}

/* Fills lines with the words of `text`, from column `margin` on. */
static void write_wrapped(const char *text, size_t margin, pz_text *out)
{
    size_t column = current_column(out);
    if (!*text || (column > 0 && column + GAP > margin)) {
        pz_text_add_char(out, '\n');
        column = 0;
    }
    for (pz_span rest = pz_span_of(text), line; pz_wrap_line(&rest, WIDTH - margin, &line);
         column = 0)
        pz_text_printf(out, "%*s%.*s\n", (int)(margin - column), "", (int)line.length, line.text);
}

void pz_help_end_row(const char *help, pz_text *out)
{
    write_wrapped(help ? help : "", HELP_COLUMN, out);
}

static const char *help_of(const pz_flag *flag)
{
    for (const pz_section *section = pz_sections; flag->section && section->name; section++)
        if (strcmp(section->name, flag->section) == 0)
            return pz_option_find(section->options, flag->name)->help;
    return flag->help;
}

static void write_own_flag(const pz_option *option, pz_text *out)
{
    pz_text_add(out, strcmp(option->name, "output") == 0 ? "  -o, --" : "  --");
    for (const char *letter = option->name; *letter; letter++)
        pz_text_add_char(out, *letter == '_' ? '-' : *letter);
    if (option->kind != PZ_OPTION_SWITCH) {
        pz_text_add_char(out, '=');
        pz_option_write_form(option, out);
    }
    pz_help_end_row(option->help, out);
}

static void write_overview(pz_text *out)
{
    pz_text_add(out, "Usage: engine [COMMAND] --game=NAME [OPTION...] [FILE...]\n"
                     "Find the best solution to each level of a puzzle, and prove it.\n"
                     "With no FILE, or when FILE is -, read standard input.\n"
                     "\nCommands (`engine COMMAND --help` says more):\n");
    for (size_t i = 0; pz_commands[i]; i++) {
        pz_text_printf(out, "  %s", pz_commands[i]->name);
        pz_help_end_row(pz_commands[i]->summary, out);
    }
}

static void write_command(const pz_command *command, pz_text *out)
{
    pz_text_printf(out, "Usage: engine %s%s [OPTION...] %s\n%s\n", command->name,
                   command->game_is_optional ? "" : " --game=NAME", command->operands,
                   command->summary);
    if (command->details) {
        pz_text_add_char(out, '\n');
        write_wrapped(command->details, 0, out);
    }
    if (command->flags)
        pz_text_printf(out, "\nOptions of %s:\n", command->name);
    for (const pz_option *option = command->flags; option && option->name; option++)
        write_own_flag(option, out);
}

void pz_help_write(const pz_command *command, pz_text *out)
{
    if (command)
        write_command(command, out);
    else
        write_overview(out);
    pz_text_add(out, "\nOptions of every command:\n");
    for (const pz_flag *flag = pz_flags; flag->name; flag++) {
        pz_text_printf(out, "  --%s%s%s", flag->name,
                       !flag->form                   ? ""
                       : flag->action == PZ_FLAG_SET ? " "
                                                     : "=",
                       flag->form ? flag->form : "");
        pz_help_end_row(help_of(flag), out);
    }
    pz_text_add(out, "\nExit status:\n"
                     "  0  every case was answered, \"unsolvable\" too\n"
                     "  1  verify, check, compare or judge found a fault\n"
                     "  2  bad usage, config or input, or the output could not be written\n"
                     "  3  a limit was reached, or a strategy gave up\n"
                     "  4  a plugin failed\n");
}

void pz_version_write(pz_text *out)
{
    pz_text_printf(out,
                   "engine (" PACKAGE_NAME ") " PACKAGE_VERSION "\n"
                   "Plugin interface version %d\n"
                   "Copyright (C) 2026 The puzzle-engine authors\n"
                   "License MIT: this is free software, with no warranty.\n",
                   PZ_INTERFACE_VERSION);
}
