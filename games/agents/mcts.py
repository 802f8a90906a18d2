"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each simulation redeals what the mover cannot know, walks down a tree of what the mover would see,
and plays on at random. Every seat picks for its own payoff, so teams and lone players need no more.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log, sqrt
from random import Random
from typing import Annotated, Any

from annotated_types import Interval

from parlour.games.agents.context import GameContext
from parlour.games.agents.faults import MOST_MOVES, stuck
from parlour.games.agents.strategies import Chooser, StateStrategy
from parlour.games.compiler import Parameter
from parlour.games.contract import GameState, Rules, Simulation

EXPLORATION = 0.5
MOST_SIMULATIONS = 1_000_000


@dataclass(slots=True)
class Branch:
    """What the simulations have shown of one move at one node."""

    visits: int = 0
    total: float = 0.0
    """The sum of the payoffs of the seat that makes the move."""
    offered: int = 1
    """How often it has been legal, which in its bound stands for the node's visits."""

    @property
    def mean(self) -> float:
        return self.total / self.visits


Node = dict[str, Branch]


class Search:
    """The tree for one decision. It reads the state only through copies that are redealt."""

    def __init__(self, state: GameState, rng: Random, exploration: float = EXPLORATION) -> None:
        assert state.mover is not None
        self._state, self._seat, self._rng, self._exploration = state, state.mover, rng, exploration
        self.root: Node = {}
        self._nodes: dict[tuple[int, int, str], Node] = {}
        """By depth, mover, and the searcher's view. Two ways to the same view share a node."""
        self._lowest, self._highest = [inf] * state.seat_count, [-inf] * state.seat_count
        """Each seat's payoffs so far, whose range is the scale of its exploring."""

    def simulate(self) -> None:
        """Plays one game, and adds its result to the moves that it took in the tree."""
        game = self._state.redealt(self._seat, self._rng)
        path = self._descend(game)
        _play_on(game, self._rng.random)
        payoffs = game.payoffs()
        self._lowest = list(map(min, self._lowest, payoffs))
        self._highest = list(map(max, self._highest, payoffs))
        for seat, branch in path:
            branch.visits += 1
            branch.total += payoffs[seat]

    def ranked(self) -> list[str]:
        """Gives the moves that have been tried: the most tried first, and of equals the best."""
        return sorted(self.root, key=lambda m: (-self.root[m].visits, -self.root[m].mean))

    def _descend(self, game: GameState) -> list[tuple[int, Branch]]:
        """Makes moves until one is new to the tree, and gives each with the seat that made it."""
        node, seat, path = self.root, self._seat, []
        while True:
            if not (moves := game.legal_moves()):
                raise stuck(game)
            move = self._pick(node, seat, moves)
            game.make_move(move)
            game.history.append((seat, move))
            path.append((seat, node[move]))
            if game.mover is None or not node[move].visits:
                return path
            seat = game.mover
            node = self._nodes.setdefault((len(path), seat, repr(game.view(self._seat))), {})

    def _pick(self, node: Node, seat: int, moves: Sequence[str]) -> str:
        """Gives a move that is untried, or else the one with the highest upper bound (UCB1)."""
        span = self._highest[seat] - self._lowest[seat]
        scale, best, highest, untried = self._exploration * (span or 1), moves[0], -inf, []
        for move in moves:
            if (branch := node.get(move)) is None:
                untried.append(move)
                continue
            branch.offered += 1
            bound = branch.total / branch.visits + scale * sqrt(log(branch.offered) / branch.visits)
            if bound > highest:
                best, highest = move, bound
        if untried:
            node[best := untried[int(self._rng.random() * len(untried))]] = Branch()
        return best


def _play_on(game: GameState, random: Callable[[], float]) -> None:
    """Plays a game to its end at random."""
    history = game.history
    for _ in range(MOST_MOVES):
        if (seat := game.mover) is None or not (moves := game.legal_moves()):
            break
        game.make_move(move := moves[int(random() * len(moves))])
        history.append((seat, move))
    if game.mover is not None:
        raise stuck(game)


class _Mcts(StateStrategy):
    is_trusted = True

    def chooser(self, values: Mapping[str, Any]) -> Chooser:
        def choose(state: GameState, moves: Sequence[str], context: GameContext, turn: int) -> str:
            if len(moves) == 1:
                return moves[0]
            search = Search(state, context.rng(turn), values["exploration"])
            for _ in range(values["simulations"]):
                search.simulate()
                context.restart_clock()
            return search.ranked()[0]

        return choose

    def refusal(self, simulation: Simulation[Any], rules: Rules) -> str | None:
        return super().refusal(simulation, rules) or simulation.why_no_redeal(rules)


MCTS = _Mcts(
    "Searches a tree of random games, each dealt afresh from what it can see.",
    {
        "simulations": Parameter(Annotated[int, Interval(ge=1, le=MOST_SIMULATIONS)], 100),
        "exploration": Parameter(Annotated[float, Interval(ge=0, le=100)], EXPLORATION),
    },
)
