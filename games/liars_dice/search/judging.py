"""Judges a move of Liar's Dice against the advised mix, and says what was wrong with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from parlour.base import spaced
from parlour.games.contract import PolicySource
from parlour.games.liars_dice.rules import CALL, Bid, DiceState, dice_in, lowest_bid, move_name
from parlour.games.liars_dice.rules import move_named
from parlour.games.liars_dice.search.coaching import CoachsSearch, Outlook, in_percent

_BATCHES, _DEALS_A_BATCH = 8, 60
_ERRORS_TO_BLAME = 2
_MUCH_LIKELIER = 0.1


def judged(state: DiceState, name: str, solves: PolicySource) -> dict[str, Any] | None:
    """Gives a review's row for a bid, a call or a calza. A move of the advised mix has no loss.

    The noise is the error of the play-outs, or if that is more, the part of the loss that rests on
    what was learnt of these rivals. So nobody is blamed for missing a trick that fools only them.
    """
    if state.is_duel:
        return None
    search, move = CoachsSearch.of(state, solves), move_named(name)
    view, mix, best = search.view, search.mix, next(iter(search.mix))
    moves = list(dict.fromkeys([move, best] if move in mix else [move, *mix]))
    batches = _batches(search, moves)
    made, advised = (Outlook(*np.mean([b[m] for b in batches], 0).tolist()) for m in (move, best))
    loss = noise = 0.0
    if move not in mix:
        loss, noise = _loss_and_error(move, mix, batches)
    if loss > noise and view.round:
        to_strangers, _ = _loss_and_error(move, mix, _batches(search.among_strangers(), moves))
        noise = max(noise, loss - to_strangers)
    plain, read = search.chances(move)
    return {
        "hand": spaced(dice_in(*view.hand.tolist())),
        "facing": move_name(view.last) if view.last.quantity else None,
        "move": name,
        "best": move_name(best),
        "loss": loss,
        "noise": noise,
        "true_pct": 100 * plain,
        "read_pct": 100 * read,
        "risk_pct": 100 * made.lost,
        "best_risk_pct": 100 * advised.lost,
        "habit": _habit(search, move, best),
        "reason": _reason(search, move, made, best, advised),
        "basis": search.basis,
    }


def _batches(search: CoachsSearch, moves: Sequence[Bid]) -> list[dict[Bid, Outlook]]:
    starts = range(0, _BATCHES * _DEALS_A_BATCH, _DEALS_A_BATCH)
    return [search.outlooks(moves, _DEALS_A_BATCH, first) for first in starts]


def _loss_and_error(
    move: Bid, mix: Mapping[Bid, float], batches: Sequence[Mapping[Bid, Outlook]]
) -> tuple[float, float]:
    losses = [sum(p * b[m].value for m, p in mix.items()) - b[move].value for b in batches]
    error = _ERRORS_TO_BLAME * float(np.std(losses, ddof=1)) / _BATCHES**0.5
    return max(0.0, float(np.mean(losses))), error


def _reason(search: CoachsSearch, move: Bid, made: Outlook, best: Bid, advised: Outlook) -> str:
    def deed(each: Bid) -> str:
        return move_name(each) if each.quantity else f"a {move_name(each)}"

    def lost(each: Bid, outlook: Outlook) -> str:
        return in_percent(outlook.lost, is_estimate=bool(each.quantity))

    risk = f"{deed(move).capitalize()} loses the round {lost(move, made)} of the time"
    if best != move:
        true = f", which is {in_percent(search.chances(best)[1])} likely," * bool(best.quantity)
        risk += f", and {deed(best)}{true} loses it {lost(best, advised)} of the time"
        if advised.lost > made.lost and advised.value > made.value:
            risk += ", but gains more otherwise"
    told = search.what_the_bids_tell(move.face if move.quantity else search.view.last.face)
    return spaced(filter(None, [search.odds_in_words(move), told, f"{risk}."]))


def _habit(search: CoachsSearch, move: Bid, best: Bid) -> str:
    """Names the way in which a move departs from the advised one."""
    if not move.quantity:
        return "calling too soon" if move == CALL else "claiming calza against the odds"
    if not best.quantity:
        return "raising when a call is better" if best == CALL else "passing up a good calza"
    if search.chances(move)[1] > search.chances(best)[1] - _MUCH_LIKELIER:
        return "making safe bids that come back round"
    lowest = lowest_bid(search.view, move.face)
    is_jump = search.chances(lowest)[1] > search.chances(move)[1] + _MUCH_LIKELIER
    return "jumping too high" if is_jump else "bidding on a weak face"
