#include "cli/command.h"
#include "output/console.h"

static pz_exit run(pz_session *session)
{
    (void)session;
    pz_console_notice("compare is not built yet");
    return PZ_EXIT_USAGE;
}

const pz_command pz_compare_command = {
    .name = "compare", .operands = "", .summary = "not built yet", .run = run
};
