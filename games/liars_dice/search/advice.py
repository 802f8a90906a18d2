"""Advice on a position of Liar's Dice: from a stored solve of the round, or else from `learned`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from parlour.base import spaced
from parlour.games.compiler import Seats
from parlour.games.contract import Advice, Ints, PolicySource, Round, SolvedPolicy, TrainedPlayer
from parlour.games.contract import mix_in_words
from parlour.games.liars_dice.bots import bid_chance, exact_chance, guess_the_middle, must_raise
from parlour.games.liars_dice.learning import mix_at
from parlour.games.liars_dice.rules import CALL, CALZA, Bid, DiceState, LiarsDiceRules, View
from parlour.games.liars_dice.rules import dice_in, duel_at, earlier_bid, move_name, move_named
from parlour.games.liars_dice.rules import next_seat
from parlour.games.liars_dice.search.play_outs import Outlook, outlooks
from parlour.games.liars_dice.solving import DuelLayout, DuelRules, values_of_moves

_CHANCES = (
    "True % is the bid's exact chance by your dice alone. Read % allows for the bids, if your "
    "rivals play as {} does."
)
_PLAYED_OUT = (
    "A value is the dice that you can expect to gain on a rival, with the round played out."
)
_SHOWN_DIFFERENCE = 5e-5


class _Valued(NamedTuple):
    chance: float
    """That the move is made."""
    value: float
    read: float
    """The chance that its bid is true, given the bids so far. For calza, that it is exact."""


def advice_against(state: DiceState, seats: Seats, cursor: Ints) -> Advice:
    """Values the mover's moves against the bot that has all the other seats."""
    if state.is_duel:
        return _guess(state)
    rules, view = state.rules, state.movers_view()
    rival = seats.players[view.seat - 1].name
    method = (
        f"{_CHANCES.format(rival)} {_PLAYED_OUT} In those play-outs you go on as learned does. "
        "Rivals who notice what you do could take advantage of it."
    )
    return _ranked(view, _by_value(outlooks(rules, view, seats, set(), cursor)), method)


def advice_on(state: DiceState, solves: PolicySource, *of_note: str) -> Advice:
    """Values the mover's moves. Those `of_note` are valued closely, however poor they are."""
    if state.is_duel:
        return _guess(state)
    rules, view = state.rules, state.movers_view()
    duel = _duel_of(view)
    solved = solves.stored(duel) if duel else None
    if duel and solved:
        valued, is_expected = _by_solve(view, duel, solved)
        method = (
            f"{_CHANCES.format('the solve')} {solved.method} A value runs from -1 for losing the "
            "round to 1 for winning it."
        )
        advice = _ranked(view, valued, method, solved)
        if is_expected:
            return advice
        # Off its own lines a policy may call anything, which its proof allows and sense does not.
        if not (valued[CALL].chance and must_raise(view)):
            [other, *_] = _by_learned(rules, view, solves.trained(rules, may_train=False), "").moves
            caveat = "But the solution never bids as your rival has, so it reads nothing into that."
            sentence = f"{advice.sentence} {caveat} The move of learned is {other['move']}."
            return replace(advice, sentence=sentence)
    more = ""
    if solved:
        more = " The stored solve never meets these bids, and would call one that you can prove."
    elif duel:
        options = duel.model_dump(exclude_defaults=True) | {"dice": duel.dice}
        keys = spaced(f"{key}={value}" for key, value in sorted(options.items()))
        more = f" For the equilibrium, first run:\n  parlour solve liars_dice {keys}"
    trained = solves.trained(rules, may_train=not solved)
    return _by_learned(rules, view, trained, more, *map(move_named, of_note))


def _guess(state: DiceState) -> Advice:
    duel = duel_at(state.setup, state.arrays, state.moment)
    best = str(guess_the_middle(duel._replace(luck=0)))
    moves = sorted(state.legal_moves(), key=lambda move: move != best)
    return Advice(
        moves=[{"move": move, "play_pct": 100.0 * (move == best)} for move in moves],
        basis="rule",
        method="The bots guess the middle of the sums that their die allows, or going second, the "
        "nearest sum on that side of the first guess.",
        sentence=f"Guess {best}.",
    )


def _duel_of(view: View) -> DuelRules | None:
    """The rules of the round, if two are left in it and it is not too large to solve."""
    dice = [int(view.dice_left[seat]) for seat in (view.seat, next_seat(view))]
    opener, other = dice[::-1] if len(view.bids) % 2 else dice
    wild = "none" if not view.wild else "ones" if view.wild == 1 else "highest"
    rules = {"faces": view.faces, "wild": wild, "bidding": "perudo" if view.perudo else "plain"}
    try:
        return (
            DuelRules.model_validate({"dice": opener, "opponent_dice": other, **rules})
            if sum(dice) == view.in_play and not (view.wild_until_bid or view.calza_for_two)
            else None
        )
    except ValidationError:
        return None


def _by_solve(
    view: View, rules: DuelRules, solved: SolvedPolicy
) -> tuple[dict[Bid, _Valued], bool]:
    """Also gives whether the rival has bid as the solution might."""
    layout, player = DuelLayout(rules), len(view.bids) % 2
    hand = layout.rolls[player].index(dice_in(*view.hand.tolist()))
    history = [move_name(earlier_bid(view, number)[1]) for number in range(len(view.bids))]
    found = values_of_moves(rules, solved.trees[1 - player], hand, history)
    round_ = reduce(Round.after, history, Round(layout, (0, hand) if player else (hand, 0)))
    mix = solved.chances(round_)
    moves = (CALL if bid == view.last else Bid(*bid) for bid in rules.bids)
    return {
        move: _Valued(mix[move_name(move)], value, true)
        for move, value, true in zip(moves, found.values.tolist(), found.true.tolist(), strict=True)
        if move_name(move) in mix
    }, found.is_expected


def _by_learned(
    rules: LiarsDiceRules, view: View, trained: TrainedPlayer, more: str, *of_note: Bid
) -> Advice:
    """A net that was trained under other rules only plays the round out, by the right ones."""
    player, is_fit = trained
    mix, seats = mix_at(view, player.weights), Seats([player] * rules.players)
    found = outlooks(rules, view, seats, {*mix, *of_note}, np.zeros(1, np.int64))
    valued = {move: _Valued(mix.get(move, 0.0), *outlook) for move, outlook in found.items()}
    method = f"{_CHANCES.format('learned')} The moves are those of learned, which is no solve."
    advice = _ranked(view, valued if is_fit else _by_value(found), f"{method} {_PLAYED_OUT}{more}")
    caveat = "" if is_fit else " This is by a net that was trained under other rules."
    return replace(advice, sentence=advice.sentence + caveat)


def _by_value(found: Mapping[Bid, Outlook]) -> dict[Bid, _Valued]:
    best = min(found, key=lambda move: (-found[move].value, move))
    return {move: _Valued(float(move == best), *outlook) for move, outlook in found.items()}


def _why_not_the_highest(valued: Mapping[Bid, _Valued], first: Bid, *, is_solved: bool) -> str:
    highest = max(valued, key=lambda move: valued[move].value)
    lead, name = valued[highest].value - valued[first].value, move_name(highest)
    if lead < _SHOWN_DIFFERENCE:
        return ""
    why = (
        "only against a rival who keeps to the solve, whose own mix is what its proof covers"
        if is_solved
        else "only in play-outs against learned itself, whose own choice is meant for any rival"
    )
    return f" The value of {name} is {lead:.2g} higher, but {why}."


def _ranked(
    view: View, valued: Mapping[Bid, _Valued], method: str, solved: SolvedPolicy | None = None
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
    why = _why_not_the_highest(valued, moves[0], is_solved=bool(solved))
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
        basis="solve" if solved else "learned",
        nash_conv=solved.nash_conv if solved else None,
        method=method,
        sentence=f"{mix.capitalize()}.{odds}{why}",
        always_shown=("call", "calza"),
    )
