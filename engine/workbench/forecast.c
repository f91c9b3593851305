#include "workbench/forecast.h"

#include "chance/player.h"

/* Played when chance.games asks for one, which would say nothing of the spread. */
enum { USUAL_GAMES = 30 };

bool pz_forecast_exactly(const pz_space *core, const pz_chance_settings *settings,
                         pz_expectation *expectation)
{
    pz_player player;
    bool known = pz_player_init(&player, core, "exact", settings);
    *expectation = (pz_expectation){ known, player.expected, player.error_bound };
    pz_player_free(&player);
    return known;
}

bool pz_forecast_by_playing(const pz_space *core, const pz_chance_settings *settings, uint64_t seed,
                            pz_tally *games)
{
    uint64_t wanted = settings->games > 1 ? (uint64_t)settings->games : USUAL_GAMES;
    pz_player player;
    pz_path moves = { 0 };
    bool going = pz_player_init(&player, core, PZ_AUTO, settings);
    while (going && games->games < wanted) {
        pz_cost cost;
        going = pz_player_play(&player, seed, games->games + 1, &moves, &cost);
        if (going)
            pz_tally_add(games, cost);
    }
    pz_path_free(&moves);
    pz_player_free(&player);
    return going;
}
