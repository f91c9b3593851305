#include "cli/solve.h"
#include "output/console.h"

pz_exit pz_solve_chance(pz_session *session)
{
    pz_console_notice("%s: games with dice are not built yet", session->setup.game->name);
    return PZ_EXIT_USAGE;
}
