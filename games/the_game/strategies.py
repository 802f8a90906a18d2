"""The built-in rulesets. The first five are those of Robert Weinmeister's study."""

from parlour.games.compiler import ByPlayers
from parlour.games.the_game.card_counter import signal_by_counting
from parlour.games.the_game.counter_weights import counting_in_silence, counting_with_signals
from parlour.games.the_game.fire import cover_fire
from parlour.games.the_game.searcher import (
    play_by_searching,
    play_by_searching_with_signals,
    signal_as_a_counter,
)
from parlour.games.the_game.study_rules import (
    best_opening,
    claim_trick_piles,
    play_best_plan,
    play_close_card,
    play_plan_around_claims,
    play_plan_by_signals,
    play_smallest_gap,
    play_trick,
    signal_bad_move,
    signal_good_moves,
    signal_stuck,
    stop_if_allowed,
)
from parlour.games.the_game.view import Ruleset

_LAST_CARDS = ByPlayers(42, 46, 50, 56)
"""Larger hands take longer to play out."""

STRATEGIES = {
    "simple": Ruleset(
        about="Plays tricks and close cards, and otherwise the smallest gaps that it must.",
        moves=[
            cover_fire,
            play_trick,
            play_close_card(reach=3),
            stop_if_allowed,
            play_smallest_gap,
        ],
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
}
