"""What a person at a Liar's Dice table is asked."""

from collections.abc import Callable
from functools import partial

from parlour.base import counted
from parlour.games.contract import Mistake, PolicySource, Screen, numbers_in
from parlour.games.liars_dice.advice import advice_on
from parlour.games.liars_dice.illegal_moves import why_no_calza
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.phrasebook import (
    ONES_IN_PERUDO,
    PALIFICO,
    WINNER_SHEDS,
    how_to_bid,
    read_move,
)
from parlour.games.liars_dice.view import CALL, CALZA, Bid, Duel, View, can_bid, move_name

_LOSER_SHEDS = "Whoever is wrong loses a die, and the last player with dice wins."
_GUIDE = """
  3 5    bid three fives
  call   say that the last bid is false
  hint   suggest a move, and show the odds"""
_CALZA_GUIDE = """
  calza  say that the last bid is exact: regain a die if it is, and else lose one"""
_DUEL_GUIDE = """\
Sudden death: each of you guesses the sum of the two dice, and the closer guess wins.
  7      guess 7
  hint   suggest a guess"""


def ask_move(screen: Screen, view: View, rules: LiarsDiceRules, solves: PolicySource) -> Bid:
    others = "call, or calza" if view.calza else "or call"
    prompt = f"Raise {move_name(view.last)}, {others}?" if view.last.quantity else "Your bid?"
    order = palifico_in_words(view) if view.palifico else how_to_bid(perudo=view.perudo)
    aim = WINNER_SHEDS if view.winner_sheds else _LOSER_SHEDS
    guide = f"{order} {aim}{_GUIDE}{_CALZA_GUIDE * rules.calza}"
    read = partial(_read, view, rules.calza)
    return screen.ask(prompt, read, guide, hint=lambda: advice_on(rules, view, solves).sentence)


def palifico_in_words(view: View) -> str:
    return PALIFICO + " But a player with one die may change it." * view.palifico_switch


def ask_guess(screen: Screen, duel: Duel, adviser: Callable[[Duel], int]) -> int:
    expected = f"Type one sum from 2 to {2 * duel.faces}."

    def read(text: str) -> int:
        guess, *more = numbers_in(text, expected)
        if more or not 2 <= guess <= 2 * duel.faces:
            raise Mistake(expected)
        if guess == duel.taken:
            raise Mistake(f"{guess} is taken.")
        return guess

    return screen.ask("The sum?", read, _DUEL_GUIDE, hint=lambda: f"Guess {adviser(duel)}.")


def _read(view: View, has_calza: bool, text: str) -> Bid:
    if text.rstrip("!") in ("calza", "exact"):
        if view.calza:
            return CALZA
        is_opening = not view.last.quantity
        why = why_no_calza(is_in_force=has_calza, is_opening=is_opening, palifico=view.palifico)
        raise Mistake(f"Not now: {why}.")
    numbers = read_move(text)
    if numbers is None:
        if not view.last.quantity:
            raise Mistake("There is no bid to call yet: you open.")
        return CALL
    bid = Bid(*numbers)
    if not 1 <= bid.face <= view.faces:
        raise Mistake(f"The faces run from 1 to {view.faces}. The quantity comes first.")
    if not 1 <= bid.quantity <= view.in_play:
        raise Mistake(f"Bid from 1 to the {counted(view.in_play, 'die', 'dice')} in play.")
    if not can_bid(view, bid) and view.palifico:
        raise Mistake(
            f"{move_name(bid)} does not beat {move_name(view.last)}. {palifico_in_words(view)}"
        )
    if not can_bid(view, bid) and view.perudo and 1 in (bid.face, view.last.face):
        raise Mistake(f"{move_name(bid)} cannot be bid now. {ONES_IN_PERUDO}")
    if not can_bid(view, bid):
        raise Mistake(
            f"{move_name(bid)} does not beat {move_name(view.last)}. "
            "Bid more dice, or as many of a higher face."
        )
    return bid
