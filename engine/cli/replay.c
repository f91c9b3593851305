#include "cli/command.h"
#include "output/console.h"

static pz_exit run(pz_session *session)
{
    (void)session;
    pz_console_notice("replay is not built yet");
    return PZ_EXIT_USAGE;
}

const pz_command pz_replay_command = {
    .name = "replay", .operands = "", .summary = "not built yet", .run = run
};
