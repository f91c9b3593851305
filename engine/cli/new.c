#include "cli/command.h"
#include "output/console.h"

static pz_exit run(pz_session *session)
{
    (void)session;
    pz_console_notice("new is not built yet");
    return PZ_EXIT_USAGE;
}

const pz_command pz_new_command = {
    .name = "new", .operands = "", .summary = "not built yet", .run = run
};
