"""Turns a player into a policy: a chance for every cell of the tree, as the solver has them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from parlour.base import quoted
from parlour.games.agents import deed_of
from parlour.games.compiler import Player
from parlour.games.contract import CHOOSE, IllegalMove, Round, Rules, Solving
from parlour.games.layout_games.mix import Mix
from parlour.games.trees import NONE, Floats, Model, model_of

_ROUNDING = 1e-6


class Infoset(NamedTuple):
    player: int
    name: str
    moves: Sequence[str]
    cells: slice


def infosets_of(model: Model) -> Iterator[Infoset]:
    """Those that some deal can come to."""
    for player, hands in enumerate(model.layout.hands):
        can_hold = model.can_hold(player)
        for index in model.owned_by(player).tolist():
            for hand in np.flatnonzero(can_hold[model.luck[index]]).tolist():
                if model.tree.nodes[index]["first_move"] == NONE:
                    yield _infoset(model, index, 0, CHOOSE)
                    break
                yield _infoset(model, index, hand, f"{hands[hand]}|{model.histories[index]}")


def _infoset(model: Model, index: int, hand: int, name: str) -> Infoset:
    node = model.tree.nodes[index]
    player, hands, actions, first, first_move = (
        int(node[field]) for field in ("mover", "hands", "actions", "first", "first_move")
    )
    names = model.positions.names[first_move : first_move + actions]
    moves = model.layout.hands[player] if first_move == NONE else names
    return Infoset(player, name, moves, slice(first + hand, first + hands * actions, hands))


def chances_at(model: Model, policy: Floats, round_: Round) -> dict[str, float]:
    if round_.is_choosing:
        index, hand = round_.player, 0
    else:
        index, hand = model.players * model.layout.chosen, round_.deal[round_.player]
        for before, move in round_.steps:
            first_move = model.tree.nodes[index]["first_move"]
            index += int(model.positions.skip[first_move + before.actions.index(move)])
    infoset = _infoset(model, index, hand, round_.infoset)
    return dict(zip(infoset.moves, policy[infoset.cells].tolist(), strict=True))


def policy_of(solving: Solving[Any], rules: Rules, player: Player) -> Floats:
    """Raises `IllegalMove`, with the infoset, if the player's chances will not do."""
    if player.strategy.takes_policy_tables and len(player.policy_tables):
        return player.policy_tables.view(np.float64)
    assert isinstance(player.strategy, Mix)
    own = tuple((k, v) for k, v in player.values.items() if k in player.strategy.parameters)
    return _kept_policy(solving, rules, player.strategy, own)


@lru_cache(maxsize=64)
def _kept_policy(
    solving: Solving[Any], rules: Rules, mix: Mix, values: tuple[tuple[str, Any], ...]
) -> Floats:
    return tabulated(model_of(solving, rules), mix, dict(values))


def tabulated(model: Model, mix: Mix, values: Mapping[str, Any]) -> Floats:
    policy = np.zeros(model.cells)
    for player, name, moves, cells in infosets_of(model):
        try:
            given = mix._chances(player, name, moves, values)
        except Exception as error:
            deed = f"{deed_of(error)}, at the infoset {quoted(name)}"
            raise IllegalMove(deed).with_traceback(error.__traceback__) from None
        if fault := _fault_in(given, moves):
            raise IllegalMove(
                f"{fault} at the infoset {quoted(name)}, whose moves are {', '.join(moves)}"
            )
        assert given
        total = math.fsum(given.values())
        policy[cells] = [given.get(move, 0) / total for move in moves]
    return policy


def _fault_in(given: Any, moves: Sequence[str]) -> str | None:
    if given is None:
        return "gives no chances"
    if not isinstance(given, Mapping):
        return f"gives {given!r:.60} in place of a dict of chances"
    for move, chance in given.items():
        if not isinstance(chance, Real) or not 0 <= float(chance) <= 1 + _ROUNDING:
            return f"gives {quoted(move)} the chance {chance!r:.60}, which is not from 0 to 1,"
        if move not in moves:
            return f"names the illegal move {quoted(move)}"
    total = math.fsum(given.values())
    return (
        f"gives chances that add up to {total:.7g}, not 1," if abs(total - 1) > _ROUNDING else None
    )
