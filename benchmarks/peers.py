"""Runs the solvers of LiteEFG and Gambit on the games that Parlour's are timed on."""

import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple
from unittest.mock import patch

import pyspiel

from parlour.games.contract.layout import Layout
from parlour.games.contract.registry import solving_of
from parlour.games.contract.round import Round

# By the name of Parlour's solver: LiteEFG's, and the average of its strategies that it judges.
# Its DCFR keeps an average of its own.
LITE_EFG = {
    "cfr": ("CFR", "avg-iterate"),
    "cfr_plus": ("CFRplus", "linear-avg-iterate"),
    "dcfr": ("DCFR", None),
    "pcfr_plus": ("PCFR", "linear-avg-iterate"),
}


class Solve(NamedTuple):
    """One that is under way."""

    iterate: Callable[[int, int], object]
    """Takes it from one count of iterations to another."""
    nash_conv: Callable[[], float]


def lite_efg_solve(game: Any, solver: str) -> Solve:
    """Starts LiteEFG's twin of a solver on a game of OpenSpiel's, in one thread."""
    import LiteEFG

    name, average = LITE_EFG[solver]
    LiteEFG.set_threads(1)
    # It writes each game to a file in the home folder, and prints a banner.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, HOME=home):
        with redirect_stdout(io.StringIO()):
            env = LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate")
            graph = import_module(f"LiteEFG.baselines.{name}").graph()
        env.set_graph(graph)
    judged = graph.current_strategy() if average else graph.current_strategy("average-iterate")

    def iterate(done: int, until: int) -> None:
        for _ in range(done, until):
            for player in (1, 2):  # In turn, as in Parlour. Its plain CFR would take both at once.
                env.update(graph.strategy, upd_player=player)
            if average:
                env.update_strategy(judged)

    return Solve(iterate, lambda: sum(env.exploitability(judged, average or "default")))


def gambit_logit_solve(layout: Layout[Any]) -> tuple[float, float]:
    """Gives the CPU time of Gambit's logit path, and by OpenSpiel the NashConv at its end."""
    import pygambit

    text = as_efg(layout)
    game, start = pygambit.read_efg(io.StringIO(text)), time.process_time()
    equilibrium = pygambit.nash.logit_solve(game, maxregret=1e-4).equilibrium
    seconds = time.process_time() - start
    mixes = [[[chance for _, chance in mix] for _, mix in equilibrium[p]] for p in game.players]
    judged, policy = pyspiel.load_efg_game(text), {}
    for key, uniform in pyspiel.UniformRandomPolicy(judged).policy_table().items():
        _, player, number = map(int, key.split("-")[:3])
        policy[key] = list(zip(dict(uniform), mixes[player][number - 1], strict=True))
    return seconds, pyspiel.nash_conv(judged, policy)


def layout_of(game: str, **options: Any) -> Layout[Any]:
    solving = solving_of(game)
    return solving.layout(solving.rules(**options))


def as_efg(layout: Layout[Any]) -> str:
    """A game with chosen hands, as Gambit's text."""
    infosets: list[dict[str, int]] = [{} for _ in layout.hands]
    outcomes = count(1)

    def lines(play: Round) -> Iterator[str]:
        if play.over:
            yield f't "" {next(outcomes)} "" {{ {" ".join(map(str, play.payoffs))} }}'
            return
        own = infosets[play.player]
        number = own.setdefault(play.infoset, len(own) + 1)
        actions = " ".join(f'"{action}"' for action in play.actions)
        yield f'p "" {play.player + 1} {number} "{play.player}:{play.infoset}" {{ {actions} }} 0'
        for action in play.actions:
            yield from lines(play.after(action))

    players = " ".join(f'"{player}"' for player in range(len(layout.hands)))
    return "\n".join([f'EFG 2 R "game" {{ {players} }}', *lines(Round(layout)), ""])
