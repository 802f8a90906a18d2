"""How long advice takes, once compiled and solved, and how fast games are turned into moves."""

import time

from commands import parlour, quickest, scratch
from measuring import report

from parlour import moves, simulate
from parlour.games.contract.registry import all_games


def main() -> None:
    with scratch():
        for name, game in all_games().items():
            if game.advising:
                command = "advise", name, *game.advising.example.split()
                parlour(*command)
                most = 10 if name == "the_game" else 3
                report(f"parlour advise {name}", quickest(*command), "s", most=most)
        [config_id] = simulate("the_game", strategy="best", workspace="results").config_id
        moves(config_id, 0, workspace="results")
        start = time.perf_counter()
        games = moves(config_id, workspace="results").game_index.nunique()
        report(
            "parlour.moves of best", games / (time.perf_counter() - start), "games/s", least=2000
        )
