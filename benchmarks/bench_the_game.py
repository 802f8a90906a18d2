"""The cost of one game of The Game, in shuffles, averaged over 1 to 5 players."""

from statistics import fmean

from measuring import game_seconds, report, shuffle_seconds

MOST_SHUFFLES = {
    "simple": 5,
    "simple_signals": 12,
    "best": 20,
    "best_signals": 20,
    "best_full_signals": 25,
    "counter": 333,
    "counter_signals": 333,
}


def seconds_a_game(strategy: str, games: int) -> float:
    return fmean(game_seconds("the_game", strategy, games, players=n) for n in range(1, 6))


def main() -> None:
    for strategy, most in MOST_SHUFFLES.items():
        seconds = seconds_a_game(strategy, 50_000 // most)
        report(f"The Game, {strategy}", seconds / shuffle_seconds(), "shuffles", most=most)
