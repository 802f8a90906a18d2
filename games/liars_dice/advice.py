"""Advice on a position of Liar's Dice: from a stored solve of the round, or else from `reader`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from parlour.base import spaced
from parlour.games.contract import Advice, PolicySource, Position, Round, SolvedPolicy, mix_in_words
from parlour.games.liars_dice.bots import must_raise
from parlour.games.liars_dice.given_position import view_of
from parlour.games.liars_dice.move_values import move_values
from parlour.games.liars_dice.odds import bid_chance, exact_chance
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.reader_bot import (
    TRUE,
    best_move,
    read_the_table,
    weigh_bids,
    worth_of,
)
from parlour.games.liars_dice.solving import DuelLayout, DuelRules
from parlour.games.liars_dice.view import (
    CALL,
    CALZA,
    Bid,
    View,
    earlier_bid,
    is_legal,
    lowest_quantity,
    move_name,
    next_seat,
)
from parlour.games.streams import draw

_WHIMS = 200
"""How often `reader` is asked, with other luck each time, to find its mix."""
_CHANCES = "True % is the bid's exact chance by your dice alone, and read % allows for the bids."


class _Valued(NamedTuple):
    chance: float
    """That the move is made."""
    value: float
    read: float
    """The chance that its bid is true, given the bids so far. For calza, that it is exact."""


def advise(rules: LiarsDiceRules, position: Position, solves: PolicySource) -> Advice:
    return advice_on(view_of(rules, position), solves)


def advice_on(view: View, solves: PolicySource) -> Advice:
    rules = _duel_of(view)
    solved = solves.stored(rules) if rules else None
    if rules and solved:
        valued, is_expected = _by_solve(view, rules, solved)
        method = f"{solved.method} A value runs from -1 for losing the round to 1 for winning it."
        advice = _ranked(view, valued, method, solved)
        if is_expected:
            return advice
        # Off its own lines a policy may call anything, which its proof allows and sense does not.
        if not (valued[CALL].chance and must_raise(view)):
            other = _ranked(view, _by_reader(view), "", None).moves[0]["move"]
            caveat = "But the solution never bids as your rival has, so it reads nothing into that."
            return replace(advice, sentence=f"{advice.sentence} {caveat} Reader's move is {other}.")
    method = "By the reader strategy, which is no solve: a value is its guess at the dice gained."
    if solved:
        method += " The stored solve never meets these bids, and would call one that you can prove."
    elif rules:
        options = rules.model_dump(exclude_defaults=True) | {"dice": rules.dice}
        keys = spaced(f"{key}={value}" for key, value in sorted(options.items()))
        method += f" For the equilibrium, first run:\n  parlour solve liars_dice {keys}"
    return _ranked(view, _by_reader(view), method, None)


def _duel_of(view: View) -> DuelRules | None:
    """The rules of the round, if two are left in it and it is not too large to solve."""
    dice = [int(view.dice_left[seat]) for seat in (view.seat, next_seat(view))]
    opener, other = dice[::-1] if len(view.bids) % 2 else dice
    wild = "none" if not view.wild else "ones" if view.wild == 1 else "highest"
    rules = {"faces": view.faces, "wild": wild, "bidding": "perudo" if view.perudo else "plain"}
    try:
        return (
            DuelRules.model_validate({"dice": opener, "opponent_dice": other, **rules})
            if sum(dice) == view.in_play
            else None
        )
    except ValidationError:
        return None


def _by_solve(
    view: View, rules: DuelRules, solved: SolvedPolicy
) -> tuple[dict[Bid, _Valued], bool]:
    """Also gives whether the rival has bid as the solution might."""
    layout, player = DuelLayout(rules), len(view.bids) % 2
    hand = layout.rolls[player].index(tuple(np.repeat(range(view.faces + 1), view.hand).tolist()))
    history = [move_name(earlier_bid(view, number)[1]) for number in range(len(view.bids))]
    found = move_values(rules, solved.trees[1 - player], hand, history)
    round_ = reduce(Round.after, history, Round(layout, (0, hand) if player else (hand, 0)))
    mix = solved.chances(round_)
    moves = (CALL if bid == view.last else Bid(*bid) for bid in rules.bids)
    return {
        move: _Valued(mix[move_name(move)], value, true)
        for move, value, true in zip(moves, found.values.tolist(), found.true.tolist(), strict=True)
        if move_name(move) in mix
    }, found.is_expected


def _by_reader(view: View) -> dict[Bid, _Valued]:
    usual = {name: each.default for name, each in read_the_table.parameters.items()}
    trusts = np.full(len(view.dice_left), usual["trust"])
    chances = weigh_bids(view, usual["pull"], trusts, usual["suspicion"], view.in_play)
    made = Counter(
        best_move(view._replace(luck=draw(0, n)), chances, usual["bluff"]) for n in range(_WHIMS)
    )
    read = {CALL: chances[0, 0, TRUE], CALZA: chances[0, 0, TRUE] - chances[0, 1, TRUE]}
    for face in range(1, view.faces + 1):
        for step, quantity in enumerate(
            range(lowest_quantity(view, view.last, face), view.in_play + 1)
        ):
            read[Bid(quantity, face)] = chances[face, step, TRUE]
    return {
        move: _Valued(made[move] / _WHIMS, worth_of(view, move, chances, 0.0), float(true))
        for move, true in read.items()
        if is_legal(view, move)
    }


def _ranked(
    view: View, valued: Mapping[Bid, _Valued], method: str, solved: SolvedPolicy | None
) -> Advice:
    plain = {CALL: bid_chance(view, view.last), CALZA: exact_chance(view, view.last)}
    moves = sorted(
        valued,
        key=lambda move: (-round(valued[move].chance, 3), -round(valued[move].value, 9), move),
    )
    mix = mix_in_words(
        {f"{'bid ' * bool(m.quantity)}{move_name(m)}": valued[m].chance for m in moves}
    )
    odds = ""
    if CALL in valued:
        odds = f" {move_name(view.last)} is {plain[CALL]:.0%} likely by your dice, "
        odds += f"and {valued[CALL].read:.0%} given the bids."
    return Advice(
        moves=[
            {
                "move": move_name(move),
                "play_pct": 100 * valued[move].chance,
                "value": valued[move].value,
                "true_pct": 100 * (plain[move] if move in plain else bid_chance(view, move)),
                "read_pct": 100 * valued[move].read,
            }
            for move in moves
        ],
        basis="solve" if solved else "reader",
        nash_conv=solved.nash_conv if solved else None,
        method=f"{_CHANCES} {method}",
        sentence=f"{mix.capitalize()}.{odds}",
    )
