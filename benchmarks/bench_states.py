"""How many moves a second a `GameState` takes from Python, with the legal ones listed for each."""

from random import Random

from measuring import cpu_seconds, report

import parlour

GAMES = ("the_game", "shut_the_box", "liars_dice", "perudo", "spoof", "kuhn_poker", "leduc_poker")
_MOVES = 5000


def seconds_a_move(game: str) -> float:
    """Moves are picked at random. Dealing the games is not timed."""
    luck, times, moves = Random(0), 0.0, 0

    def play_out(states: list) -> None:
        for state in states:
            while state.mover is not None:
                state.play(luck.choice(state.legal_moves()))

    play_out([parlour.start(game, seed=0)])
    while moves < _MOVES:
        states = [parlour.start(game, seed=moves, game_index=n) for n in range(50)]
        times += cpu_seconds(lambda states=states: play_out(states), repeats=1)
        moves += sum(len(state.history) for state in states)
    return times / moves


def main() -> None:
    for game in GAMES:
        report(f"A state of {game}", 1 / seconds_a_move(game), "moves/s", least=20_000)
