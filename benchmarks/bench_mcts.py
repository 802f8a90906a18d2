"""How well `mcts` plays against OpenSpiel's `MCTSBot` and perfect play, and how well it reviews."""

import time
from collections.abc import Callable
from random import Random

import numpy as np
import pyspiel
from measuring import report
from open_spiel.python.algorithms.mcts import MCTSBot, RandomRolloutEvaluator

import parlour
from parlour.games import Player
from parlour.games.agents import MCTS, StateSeats

Rival = Callable[[pyspiel.State], int]


def match(game: str, rival: Rival, simulations: int, games: int) -> tuple[list[float], float]:
    """Gives the payoffs of `mcts`, which opens every other game, and the ratio of CPU times."""
    seats = StateSeats([Player("mcts", MCTS, {"simulations": simulations})] * 2)
    payoffs, seconds = [], [0.0, 0.0]
    for index in range(games):
        state = parlour.start(f"openspiel:{game}", seed=0, game_index=index)
        twin = pyspiel.load_game(game).new_initial_state()
        while (seat := state.mover) is not None:
            moves, began = state.legal_moves(), time.process_time()
            actions = twin.legal_actions()
            action = rival(twin) if seat else actions[moves.index(seats.move_in(state))]
            seconds[seat] += time.process_time() - began
            state.play(moves[actions.index(action)])
            twin.apply_action(action)
        payoffs.append(state.payoffs()[0])
    return payoffs, seconds[0] / seconds[1]


def connect_four(simulations: int, games: int) -> None:
    """The rival has the settings of OpenSpiel's example, and proves wins and losses."""
    luck = np.random.RandomState(0)
    game, evaluator = pyspiel.load_game("connect_four"), RandomRolloutEvaluator(1, luck)
    bot = MCTSBot(game, 2, simulations, evaluator, random_state=luck)
    payoffs, ratio = match("connect_four", bot.step, simulations, games)
    name = f"Connect Four, {games} games of {simulations} simulations"
    report(f"{name}: points", 50 * (1 + np.mean(payoffs)), "%", least=47)
    report(f"{name}: margin", 98 * np.std(payoffs, ddof=1) / games**0.5, "points")
    report(f"{name}: CPU time", ratio, "times", most=1)


_NOUGHTS_VALUES: dict[str, float] = {}


def perfect_value(state: pyspiel.State, action: int) -> float:
    """Gives what a move of noughts and crosses is worth to its maker under perfect play."""
    if (board := str(child := state.child(action))) not in _NOUGHTS_VALUES:
        values = (-perfect_value(child, reply) for reply in child.legal_actions())
        _NOUGHTS_VALUES[board] = min(values, default=max(child.returns()))
    return _NOUGHTS_VALUES[board]


def noughts_and_crosses(games: int) -> None:
    """The rival picks at random among the best moves."""
    luck = Random(0)

    def perfect(state: pyspiel.State) -> int:
        return max(state.legal_actions(), key=lambda a: (perfect_value(state, a), luck.random()))

    payoffs, _ = match("tic_tac_toe", perfect, 2000, games)
    lost = 100 * np.mean(np.array(payoffs) < 0)
    report(f"Noughts and crosses, {games} games against perfect play: lost", lost, "%", most=1)


def reviews(games: int) -> None:
    """Reviews random games of noughts and crosses, in which each move's true loss is known."""
    luck, blamed = Random(0), {"sound": [], "unsound": []}
    for index in range(games):
        state = parlour.start("openspiel:tic_tac_toe", seed=0, game_index=index)
        twin, kinds = pyspiel.load_game("tic_tac_toe").new_initial_state(), []
        while actions := twin.legal_actions():
            values, n = [perfect_value(twin, a) for a in actions], luck.randrange(len(actions))
            kinds.append("sound" if values[n] == max(values) else "unsound")
            state.play(state.legal_moves()[n])
            twin.apply_action(actions[n])
        for row in parlour.review(state).itertuples():
            blamed[kinds[row.turn]].append(row.verdict != "fine")
    for kind, own in blamed.items():
        report(f"Reviews of {len(own)} {kind} moves: blamed", 100 * np.mean(own), "%")


def main() -> None:
    connect_four(100, 400)
    noughts_and_crosses(300)
    reviews(20)
