"""Advice in The Game: the searcher's play-outs, of every move alike."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numba
import numpy as np

from parlour.base import counted, percentage, spaced, with_margin
from parlour.games.compiler import compiling_ahead
from parlour.games.contract import Advice, Ints
from parlour.games.the_game.bots import best_opening, signal_by_counting
from parlour.games.the_game.rules import END_TURN, TheGameState, View, card_in_words, card_of, gap
from parlour.games.the_game.rules import pile_of, read_move, spelt, spelt_signals
from parlour.games.the_game.search.guessed_deals import is_deal_known
from parlour.games.the_game.search.move_choice import add_to, best_of, empty_tally, likely_gains
from parlour.games.the_game.search.playouts import Counters, candidates, play_out, prices_for

_CARDS_FOR_ADVICE, _CARDS_FOR_A_HINT = 1_300_000, 100_000
"""How many cards are played out in all, with hands of six. A million take some 2 CPU seconds."""
_CARDS_TO_CHOOSE, _CARDS_TO_CONFIRM = 30_000, 120_000
"""The same for a review, which chooses a rival to each move and then sets the two side by side."""
_FEWEST_DEALS, _MOST_DEALS, _DEALS_AT_ONCE = 16, 20_000, 16
_ERRORS_TO_BLAME = 3


def advice_on(state: TheGameState, is_hurried: bool = False, deals: int | None = None) -> Advice:
    """Values the cards by play-outs. Who starts and what to say go by the card counter's rules."""
    view = state.movers_view
    if state.question == "start":
        starts = best_opening(view)
        return _by_rule(state, "start" if starts else "pass", "Yes." if starts else "No.")
    if state.question == "signal":
        said = spelt_signals(signal_by_counting(view))
        return _by_rule(state, said, f"Say: {said}")
    if not state.legal_moves():
        unplayed = counted(state.unplayed, "card")
        ending = f"No card can be played, so the game ends with {unplayed} left."
        return Advice(moves=[], basis="exact", method="", sentence=ending)
    cards = _CARDS_FOR_A_HINT if is_hurried else _CARDS_FOR_ADVICE
    left, advised = _tried(state, cards, _FEWEST_DEALS, deals)
    deals = len(left[advised])
    wins = {move: percentage(int((left[move] == 0).sum()), deals) for move in left}
    card, pile = card_of(advised), pile_of(advised)
    what = "End your turn"
    if advised != END_TURN:
        what = f"Play {card_in_words(card, pile, gap(view, card, pile))}"
    chance = with_margin(wins[advised].value, wins[advised].margin)
    sentence = f"{what}. The team then wins {chance}% of games."
    if advised != next(iter(left)):
        sentence += " The card counter prefers it, and no move is shown to be better."
    figures = "win_pct", "win_pct_ci_low", "win_pct_ci_high"
    return Advice(
        moves=[
            {
                "move": spelt(move),
                "card": None if move == END_TURN else card_of(move),
                "pile": None if move == END_TURN else pile_of(move),
                **dict(zip(figures, wins[move], strict=True)),
                "mean_cards_left": float(left[move].mean()),
                "is_advised": move == advised,
                "deals": deals,
            }
            for move in left
        ],
        basis="estimate",
        shown=("move", *figures, "mean_cards_left"),
        method=f"Estimated, with 95% intervals: counter_signals played out the same {deals:,} "
        "deals after each move. Piles 0 and 1 rise.",
        sentence=sentence,
    )


def judged(state: TheGameState, move: str) -> dict[str, Any] | None:
    """Gives a review's row for a card or an end of turn, with a loss only if it is beyond doubt.

    The advised move is measured on other deals than chose it, where it has no luck on its side.
    """
    if state.question != "move" or len(state.legal_moves()) < 2:
        return None
    view, loss = state.table, 0.0
    made, (_, best) = read_move(view, move), _tried(state, _CARDS_TO_CHOOSE, 2)
    if best != made:
        deals = _affordable(state, 2, _CARDS_TO_CONFIRM, _FEWEST_DEALS)
        left = _played_out(view, np.array([made, best]), _MOST_DEALS, deals)
        losses = left[:, 0] - left[:, 1]
        if losses.mean() > _ERRORS_TO_BLAME * losses.std(ddof=1) / math.sqrt(deals):
            loss = float(losses.mean())
    table = {"hand": spaced(view.hand), "tops": spaced(view.tops), "move": move}
    return table | {"best": spelt(best if loss else made), "loss": loss, "basis": "estimate"}


def _by_rule(state: TheGameState, advised: str, sentence: str) -> Advice:
    moves = sorted(state.legal_moves(), key=lambda move: move != advised)
    rows = [{"move": move, "is_advised": move == advised} for move in moves]
    method = "By the rule of counter_signals. Nothing is played out."
    return Advice(moves=rows, basis="rule", method=method, sentence=sentence)


def _tried(
    state: TheGameState, cards: int, fewest_deals: int, deals: int | None = None
) -> tuple[dict[int, Ints], int]:
    """Gives the cards left on each deal after each move, most wins first, and the move to make."""
    view = state.table
    with compiling_ahead(partial(_played_out, view, np.zeros(0, np.int64), 0, 1)):
        moves, _, costs = candidates(view, prices_for(view, True))
        deals = deals or _affordable(state, len(moves), cards, fewest_deals)
        cards_left = _played_out(view, moves, 0, deals)
    add_to(tally := empty_tally(len(moves)), np.arange(len(moves)), cards_left)
    gains, _ = likely_gains(tally, costs, state.unplayed, is_deal_known(view))
    by_move = zip(moves.tolist(), cards_left.T, strict=True)
    left = dict(sorted(by_move, key=lambda each: (np.count_nonzero(each[1]), each[1].mean())))
    # With no win in sight, the searcher has nothing to go by, and the cards left decide.
    return left, next(iter(left)) if cards_left.all() else int(moves[best_of(gains)])


def _affordable(state: TheGameState, moves: int, cards: int, fewest_deals: int) -> int:
    """Gives the deals that take about so many cards. A counter's work grows as its hand's cube."""
    each = moves * state.unplayed * max(1, state.rules.hand_size / 6) ** 3
    return min(max(int(cards / each), fewest_deals), _MOST_DEALS)


def _played_out(view: View, moves: Ints, first: int, deals: int) -> Ints:
    """Gives the cards left, by deal and move, from all cores. Short calls keep Ctrl-C quick."""
    team = Counters(prices_for(view, True), signals=True, stop_when_lost=False, keeps_to_line=False)

    def part(start: int) -> Ints:
        return play_out(view, team, moves, start, min(_DEALS_AT_ONCE, first + deals - start))

    opening = part(first)  # This may compile, which Ctrl-C can stop only in this thread.
    threads = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)
    try:
        rest = threads.map(part, range(first + _DEALS_AT_ONCE, first + deals, _DEALS_AT_ONCE))
        return np.concatenate([opening, *rest])
    finally:
        threads.shutdown(cancel_futures=True)
