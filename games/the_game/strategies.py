"""The built-in rulesets, the first five from Robert Weinmeister's study, and a way to try one."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from parlour.base import BadInput, quoted, unknown
from parlour.games.compiler import ByPlayers, Player, Seats
from parlour.games.the_game.bots import best_opening, claim_trick_piles, counting_in_silence
from parlour.games.the_game.bots import counting_with_signals, cover_fire, play_best_plan
from parlour.games.the_game.bots import play_close_card, play_plan_around_claims
from parlour.games.the_game.bots import play_plan_by_signals, play_smallest_gap, play_trick
from parlour.games.the_game.bots import signal_bad_move, signal_by_counting, signal_good_moves
from parlour.games.the_game.bots import signal_stuck, stop_if_allowed
from parlour.games.the_game.rules import ALL_CARDS, DECK_SIZE, Ruleset, TheGameRules, TheGameTable
from parlour.games.the_game.search import play_by_searching, play_by_searching_deeply
from parlour.games.the_game.search import play_by_searching_with_signals, signal_as_a_counter

_LAST_CARDS, _DEEP_LAST_CARDS = ByPlayers(42, 46, 50, 56), ByPlayers(54, 60, 65, 72)
"""Larger hands take longer to play out."""

STRATEGIES = {
    "simple": Ruleset(
        about="Plays tricks and close cards, and otherwise the smallest gaps that it must.",
        moves=[cover_fire, play_trick, play_close_card, stop_if_allowed, play_smallest_gap],
    ),
    "simple_signals": Ruleset(
        about="As simple, but claims piles for its tricks and spares those that others claim.",
        start=best_opening,
        moves=[
            cover_fire,
            play_trick,
            play_close_card(reach=5, respect_signals=True),
            stop_if_allowed,
            play_smallest_gap,
        ],
        signals=[claim_trick_piles],
    ),
    "best": Ruleset(
        about="Plays the sequence of cards that moves a pile least, setting up its own tricks.",
        moves=[cover_fire, play_trick, play_best_plan(reach=4), stop_if_allowed],
    ),
    "best_signals": Ruleset(
        about="As best, but claims piles for its tricks and avoids those that others claim.",
        start=best_opening,
        moves=[cover_fire, play_trick, play_plan_around_claims, stop_if_allowed],
        signals=[claim_trick_piles],
    ),
    "best_full_signals": Ruleset(
        about="As best_signals, and also tells of good moves, bad moves and being stuck.",
        start=best_opening,
        moves=[cover_fire, play_trick, play_plan_by_signals, stop_if_allowed],
        signals=[claim_trick_piles, signal_good_moves, signal_bad_move, signal_stuck],
    ),
    "counter": Ruleset(
        about="Counts cards, and plans each turn to leave the most room for those still to come.",
        start=best_opening,
        moves=[counting_in_silence],
    ),
    "counter_signals": Ruleset(
        about="As counter, and tells the team where it has a trick, a good move or only bad ones.",
        start=best_opening,
        moves=[counting_with_signals],
        signals=[signal_by_counting],
    ),
    "searcher": Ruleset(
        about="As counter, but where play-outs on guessed deals show a better move. It is slow.",
        start=best_opening,
        moves=[play_by_searching(last_cards=_LAST_CARDS)],
    ),
    "searcher_signals": Ruleset(
        about="As counter_signals, but where play-outs show a better move. It is slow.",
        start=best_opening,
        moves=[play_by_searching_with_signals(last_cards=_LAST_CARDS)],
        signals=[signal_as_a_counter],
    ),
    "deep_searcher": Ruleset(
        about="As searcher, but from earlier on and with more, quicker play-outs. It is slow.",
        start=best_opening,
        moves=[play_by_searching_deeply(last_cards=_DEEP_LAST_CARDS)],
    ),
}


def play_deck(deck: Iterable[int], *, strategy: str | Ruleset = "best", **options: Any) -> int:
    """Plays the cards 2 to 99 in the order given, and returns how many are left.

    `options` are the game's: `players`, `hand_size`, `min_play`, `empty_hand` and `on_fire`.
    """
    cards = list(deck)
    if len(cards) != DECK_SIZE or set(cards) != set(ALL_CARDS):
        missing = [card for card in ALL_CARDS if card not in cards]
        lack = f", without {quoted(missing)}" if missing else ""
        raise BadInput(f"a deck is the cards 2 to 99, each once. Got {len(cards)} cards{lack}.")
    if not isinstance(strategy, Ruleset) and strategy not in STRATEGIES:
        raise unknown("strategy", strategy, STRATEGIES)
    for name in options.keys() - TheGameRules.model_fields.keys():
        raise unknown("option", name, TheGameRules.model_fields)
    try:
        rules = TheGameRules(**options)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{name}={quoted(fault['input'])}: " for name in fault["loc"])
        raise BadInput(where + fault["msg"].removeprefix("Value error, ")) from None
    # One game is over sooner than a user's own ruleset would be compiled.
    own = isinstance(strategy, Ruleset)
    player = Player("", strategy if isinstance(strategy, Ruleset) else STRATEGIES[strategy])
    seats = Seats([player] * rules.players, interpreted=own)
    return TheGameTable(rules, 0, seats).moves_on(cards)[0]
