"""Lists a layout's positions, and refuses a layout that is no game, naming the position."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from parlour.base import BadInput, quoted
from parlour.games.contract.layout import CHANCE, Deal, Layout, Move, Stake

_ROUNDING = 1e-9


class Turn(NamedTuple):
    mover: int
    moves: Sequence[Move[Any]]


Turns = Mapping[Hashable, Turn]
"""By position. Each comes after all that it leads to, so the start is the last."""


def layout_mistake(position: Hashable, what: str) -> BadInput:
    return BadInput(f"the game's Layout has a mistake at the position {position!r}: {what}.")


def turns_of(layout: Layout[Any], most: float = math.inf) -> Turns:
    """Each position once. Past the `most` positions, it gives up."""
    done: dict[Hashable, Turn] = {}
    path: dict[Hashable, tuple[Turn, Iterator[Move[Any]]]] = {}

    def enter(position: Hashable) -> None:
        if len(done) + len(path) >= most:
            raise BadInput(
                f"the game has more than {most:,} positions, too many to count, such as "
                f"{repr(position)[:80]}. If it does end, give its Solving a `size`."
            )
        turn = _checked_turn(layout, position)
        path[position] = turn, iter(turn.moves)

    enter(layout.start)
    while path:
        position = next(reversed(path))
        turn, untried = path[position]
        move = next((m for m in untried if m.then is not None and m.then not in done), None)
        if move is None:
            done[position] = turn
            path.popitem()
        elif move.then in path:
            cycle = f"{quoted(move.name)} leads back to {move.then!r}, which makes a cycle"
            raise layout_mistake(position, cycle)
        else:
            enter(move.then)
    return done


def _checked_turn(layout: Layout[Any], position: Hashable) -> Turn:
    mover, moves = layout.mover(position), list(layout.moves(position))
    if mover != CHANCE and mover not in range(len(layout.hands)):
        raise layout_mistake(position, f"its mover is {mover!r}, who has no hands")
    if mover == CHANCE and layout.by_total:
        raise layout_mistake(position, "chance cannot move in a layout that is by_total")
    if not moves:
        raise layout_mistake(position, "it has no moves. A move that ends the game leads to None")
    names = [move.name for move in moves]
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise layout_mistake(position, f"it has two moves named {quoted(name)}")
    for name in (n for n in names if not n or (layout.separator and layout.separator in n)):
        raise layout_mistake(position, f"the name {quoted(name)} is empty or holds the separator")
    return Turn(mover, moves)


def all_deals(layout: Layout[Any]) -> list[Deal]:
    """Those that are not possible too, with the first player's hand changing most slowly."""
    return list(product(*(range(len(hands)) for hands in layout.hands)))


def chances_of(layout: Layout[Any], position: Hashable, deal: Deal) -> list[float]:
    """The chance of each of chance's moves, with a deal that can come to this position."""
    odds = list(layout.odds(position, deal))
    if len(odds) != len(layout.moves(position)) or not (min(odds) >= 0 < sum(odds) < math.inf):
        raise layout_mistake(
            position,
            f"with {_in_words(layout, deal)} its odds are {odds}. "
            "It needs a number for each move, none below 0, and one above",
        )
    return [each / sum(odds) for each in odds]


def refuse_unless_zero_sum(layout: Layout[Any], turns: Turns) -> None:
    """The stakes on the way to an ending must add up to 0, though each by itself need not."""
    if len(layout.hands) != 2:
        raise layout_mistake(layout.start, f"a duel has two players, got {len(layout.hands)}")
    deals = [deal for deal in all_deals(layout) if layout.deal_weight(deal)]

    @cache
    def totals(stake: Stake | None) -> Sequence[float]:
        return [sum(stake.payoffs(deal)) if stake else 0 for deal in deals]

    stakes = {move.stake for turn in turns.values() for move in turn.moves}
    if all(abs(total) <= _ROUNDING for stake in stakes for total in totals(stake)):
        return
    for number, deal in enumerate(deals):
        paid_before: dict[Hashable, set[float]] = {layout.start: {0.0}}
        for position in (each for each in reversed(list(turns)) if each in paid_before):
            mover, moves = turns[position]
            odds = chances_of(layout, position, deal) if mover == CHANCE else [1] * len(moves)
            for move in (move for move, chance in zip(moves, odds, strict=True) if chance):
                paid = {
                    round(each + totals(move.stake)[number], 12) for each in paid_before[position]
                }
                if move.then is not None:
                    paid_before.setdefault(move.then, set()).update(paid)
                elif abs(total := max(paid, key=abs)) > _ROUNDING:
                    raise layout_mistake(
                        position,
                        f"after {quoted(move.name)} with {_in_words(layout, deal)}, the payoffs "
                        f"add up to {total:g}. It is not zero-sum, though is_duel says so",
                    )


def _in_words(layout: Layout[Any], deal: Deal) -> str:
    held = (hands[hand] for hands, hand in zip(layout.hands, deal, strict=True))
    return f"the hands {' and '.join(held)}"
