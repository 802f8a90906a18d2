"""The cost of one game of The Game, in shuffles, averaged over 1 to 5 players."""

from pathlib import Path
from statistics import fmean

from measuring import game_seconds, report, shuffle_seconds

from parlour.games._seats import Player
from parlour.tasks._plugins import Plugin

MOST_SHUFFLES = {
    "simple": 5,
    "simple_signals": 12,
    "best": 20,
    "best_signals": 20,
    "best_full_signals": 25,
    "counter": 500,
    "counter_signals": 500,
}
RESTATED = Path(__file__).parents[1] / "examples" / "the_game_restated.py"


def seconds_a_game(strategy: str | Player, games: int) -> float:
    return fmean(game_seconds("the_game", strategy, games, players=n) for n in range(1, 6))


def main() -> None:
    for strategy, most in MOST_SHUFFLES.items():
        seconds = seconds_a_game(strategy, 50_000 // most)
        report(f"The Game, {strategy}", seconds / shuffle_seconds(), "shuffles", most=most)
    plugin = Plugin.read(RESTATED)
    restated = Player("restated", plugin.strategy("restated"), origin=plugin.plugin_id)
    ratio = seconds_a_game(restated, 10_000) / seconds_a_game("simple", 10_000)
    report("The Game, a plug-in that restates simple", ratio, "x simple", most=1.5)
