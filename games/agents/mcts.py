"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each simulation redeals what the mover cannot know, walks down a tree of what the mover would see,
and plays on at random. Every seat picks for its own payoff, so teams and lone players need no more.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from random import Random
from typing import Annotated, Any

from annotated_types import Interval

from parlour.games.agents.context import GameContext
from parlour.games.agents.faults import MOST_MOVES, GameFault, stuck
from parlour.games.agents.strategies import Chooser, StateStrategy
from parlour.games.compiler import Parameter
from parlour.games.contract import GameState, Rules, Simulation

EXPLORATION = 0.4
MOST_SIMULATIONS = 1_000_000


@dataclass(slots=True)
class Branch:
    """What the simulations have shown of one move at one node."""

    visits: int = 0
    total: float = 0.0
    """The sum of the payoffs of the seat that makes the move."""
    offered: int = 1
    """How often it has been legal, which in its bound stands for the node's visits."""
    is_winning: bool = True
    """Whether at each visit it has ended the game in a win, with the seat's best payoff yet."""

    @property
    def mean(self) -> float:
        return self.total / self.visits


Node = dict[str, Branch]


class Search:
    """The tree for one decision. It reads the state only through copies that are redealt."""

    def __init__(self, state: GameState, rng: Random, exploration: float = EXPLORATION) -> None:
        assert state.mover is not None
        self._state, self._seat, self._rng, self._exploration = state, state.mover, rng, exploration
        self._moves = set(state.legal_moves())
        self.root: Node = {}
        self.moves_made = 0
        self._nodes: dict[tuple[int, int, str], Node] = {}
        """By depth, mover, and the searcher's view. Two ways to the same view share a node."""
        self._lowest, self._highest = [inf] * state.seat_count, [-inf] * state.seat_count

    def simulate(self, first: str | None = None) -> tuple[str, float]:
        """Plays one game, and adds its result to the moves that it took in the tree.

        It gives the first move, which can be chosen, and the searcher's payoff.
        """
        game = self._state.redealt(self._seat, self._rng)
        if game.mover != self._seat or set(game.legal_moves()) != self._moves:
            raise GameFault(f"has a `redeal` that changes the moves of seat {self._seat}")
        path = self._descend(game, first)
        played_on = game.play_at_random(self._rng, MOST_MOVES)
        if game.mover is not None:
            raise stuck(game)
        self.moves_made += len(path) + played_on
        payoffs = game.payoffs()
        self._lowest = list(map(min, self._lowest, payoffs))
        self._highest = list(map(max, self._highest, payoffs))
        for depth, (seat, _, branch) in enumerate(path, 1):
            branch.visits += 1
            branch.total += payoffs[seat]
            is_last = depth == len(path) and not played_on
            has_won = is_last and min(payoffs) < payoffs[seat] == max(*payoffs, self._highest[seat])
            branch.is_winning = branch.is_winning and has_won
        return path[0][1], payoffs[self._seat]

    def best(self) -> str:
        """Gives the move with the highest mean, less a margin for how seldom it was tried."""
        margin, root = self.span(self._seat) / 2, self.root
        return max(root, key=lambda move: root[move].mean - margin / sqrt(root[move].visits))

    def span(self, seat: int) -> float:
        """Gives the range of a seat's payoffs so far, which is the scale of its exploring."""
        return max(self._highest[seat] - self._lowest[seat], 0)

    def _descend(self, game: GameState, first: str | None) -> list[tuple[int, str, Branch]]:
        """Makes moves until one is new to the tree, and gives each with the seat that made it."""
        node, seat, path = self.root, self._seat, list[tuple[int, str, Branch]]()
        while True:
            if not (moves := game.legal_moves()):
                raise stuck(game)
            move = self._pick(node, seat, moves if path or first is None else [first])
            game.make_move(move)
            game.history.append((seat, move))
            path.append((seat, move, node[move]))
            if game.mover is None or not node[move].visits:
                return path
            seat = game.mover
            node = self._nodes.setdefault((len(path), seat, repr(game.view(self._seat))), {})

    def _pick(self, node: Node, seat: int, moves: Sequence[str]) -> str:
        """Gives a move that wins at once, or is untried, or has the highest upper bound.

        That is UCB1's, with a square root for its logarithm, under which a move that has begun
        with a few poor games would not be tried again in thousands of simulations.
        Under chance a move may only seem to win. It is then made until it fails to.
        """
        # While all payoffs are equal, any scale takes the moves in turn.
        scale = self._exploration * (self.span(seat) or 1)
        best, highest, untried = moves[0], -inf, []
        for move in moves:
            if (branch := node.get(move)) is None:
                untried.append(move)
                continue
            if branch.is_winning and node is not self.root:
                return move
            branch.offered += 1
            visits = branch.visits
            bound = branch.total / visits + scale * sqrt(sqrt(branch.offered) / visits)
            if bound > highest:
                best, highest = move, bound
        if untried:
            node[best := untried[int(self._rng.random() * len(untried))]] = Branch()
        return best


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
            return search.best()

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
