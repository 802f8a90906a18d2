"""Advice on a position of The Game: the searcher's play-outs, of every move alike."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from parlour.base import counted, percentage, with_margin
from parlour.games.contract import Advice, Ints, PolicySource, Position
from parlour.games.the_game.candidates import candidates
from parlour.games.the_game.cards import DECK_SIZE
from parlour.games.the_game.given_position import view_of
from parlour.games.the_game.guessed_deals import is_deal_known
from parlour.games.the_game.move_choice import add_to, best_of, empty_tally, likely_gains
from parlour.games.the_game.moves import END_TURN, PILES, card_of, move_in_words, pile_of, playable
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.playouts import Counters, play_out, prices_for
from parlour.games.the_game.view import View

_CARDS_FOR_ADVICE, CARDS_FOR_A_HINT = 1_300_000, 100_000
"""How many cards are played out in all, with hands of six. A million take some 4 CPU seconds."""
_FEWEST_DEALS, _MOST_DEALS, _DEALS_AT_ONCE = 16, 20_000, 16


def advise(rules: TheGameRules, position: Position, _solves: PolicySource) -> Advice:
    view = view_of(rules, position)
    deals = position.number("deals", 2, 1_000_000) if "deals" in position else None
    return advice_on(rules, view, _CARDS_FOR_ADVICE, deals)


def advice_on(rules: TheGameRules, view: View, cards: int, deals: int | None = None) -> Advice:
    unplayed = DECK_SIZE - len(view.played)
    if view.played_this_turn < view.minimum and not any(playable(view, pile) for pile in PILES):
        ending = f"No card can be played, so the game ends with {counted(unplayed, 'card')} left."
        return Advice(moves=[], basis="exact", method="", sentence=ending)
    team = Counters(prices_for(view, True), signals=True, stop_when_lost=False)
    tried, costs = candidates(view, team.moves)
    # The counter's search grows about as the cube of a hand.
    affordable = int(cards / (len(tried) * unplayed * max(1, rules.hand_size / 6) ** 3))
    deals = deals or min(max(affordable, _FEWEST_DEALS), _MOST_DEALS)
    cards_left, tally = _played_out(view, team, tried, deals), empty_tally(len(tried))
    add_to(tally, np.arange(len(tried)), cards_left)
    gains, _ = likely_gains(tally, costs, unplayed, is_deal_known(view))
    left = dict(zip(tried.tolist(), cards_left.T, strict=True))
    wins = {move: percentage(int((left[move] == 0).sum()), deals) for move in left}
    moves = sorted(left, key=lambda move: (-wins[move].value, left[move].mean()))
    # With no win in sight, the searcher has nothing to go by, and the cards left decide.
    advised = int(tried[best_of(gains)]) if wins[moves[0]].value else moves[0]
    what = "End your turn" if advised == END_TURN else f"Play {move_in_words(view, advised)}"
    chance = with_margin(wins[advised].value, wins[advised].margin)
    sentence = f"{what}. The team then wins {chance}% of games."
    if advised != moves[0]:
        sentence += " The card counter prefers it, and no move is shown to be better."
    return Advice(
        moves=[
            {
                "move": "end" if move == END_TURN else f"{card_of(move)} on {pile_of(move)}",
                "card": None if move == END_TURN else card_of(move),
                "pile": None if move == END_TURN else pile_of(move),
                **dict(
                    zip(("win_pct", "win_pct_ci_low", "win_pct_ci_high"), wins[move], strict=True)
                ),
                "mean_cards_left": float(left[move].mean()),
                "is_advised": move == advised,
                "deals": deals,
            }
            for move in moves
        ],
        basis="estimate",
        shown=("move", "win_pct", "win_pct_ci_low", "win_pct_ci_high", "mean_cards_left"),
        method=f"Estimated, with 95% intervals: counter_signals played out the same {deals:,} "
        "deals after each move. Piles 0 and 1 rise.",
        sentence=sentence,
    )


def _played_out(view: View, team: Counters, moves: Ints, deals: int) -> Ints:
    """The cards left, by deal and move. Short calls on all cores keep Ctrl-C quick."""

    def play_some(first: int) -> Ints:
        return play_out(view, team, moves, first, min(_DEALS_AT_ONCE, deals - first))

    threads = ThreadPoolExecutor(os.cpu_count())
    try:
        return np.concatenate(list(threads.map(play_some, range(0, deals, _DEALS_AT_ONCE))))
    finally:
        threads.shutdown(cancel_futures=True)
