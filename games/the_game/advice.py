"""Advice on a position of The Game, from playing it out with the card counter in every seat."""

import math

from parlour.base import counted, percentage, with_margin
from parlour.games.compiler import Player, Seats
from parlour.games.contract import Advice, Ints, PolicySource, Position, root_key
from parlour.games.the_game.cards import DECK_SIZE
from parlour.games.the_game.given_position import view_of
from parlour.games.the_game.moves import (
    END_TURN,
    PILES,
    card_of,
    move_in_words,
    pile_of,
    play,
    playable,
)
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.playouts import play_out
from parlour.games.the_game.strategies import STRATEGIES
from parlour.games.the_game.table import TheGameTable
from parlour.games.the_game.view import MOVE, View

_ADVISER = "counter_signals"
_CARDS_FOR_ADVICE, CARDS_FOR_A_HINT = 1_300_000, 100_000
"""How many cards are played out in all, with hands of six. A million take some 4 CPU seconds."""
_FEWEST_DEALS, _MOST_DEALS = 16, 20_000
_CLEAR_LEAD = 3
"""The standard errors by which a move must beat the counter's. Of twenty, one might by chance."""


def advise(rules: TheGameRules, position: Position, _solves: PolicySource) -> Advice:
    view = view_of(rules, position)
    deals = position.number("deals", 2, 1_000_000) if "deals" in position else None
    return advice_on(rules, view, _CARDS_FOR_ADVICE, deals)


def advice_on(rules: TheGameRules, view: View, cards: int, deals: int | None = None) -> Advice:
    moves = [play(card, pile) for pile in PILES for card in playable(view, pile)]
    moves += [END_TURN] * (view.played_this_turn >= view.minimum)
    unplayed = DECK_SIZE - len(view.played)
    if not moves:
        ending = f"No card can be played, so the game ends with {counted(unplayed, 'card')} left."
        return Advice(moves=[], basis="exact", method="", sentence=ending)
    # The counter's search grows about as the cube of a hand.
    affordable = int(cards / (len(moves) * unplayed * max(1, rules.hand_size / 6) ** 3))
    deals = deals or min(max(affordable, _FEWEST_DEALS), _MOST_DEALS)
    team = [Player(_ADVISER, STRATEGIES[_ADVISER])] * rules.players
    table = TheGameTable(rules, root_key("the_game advice", 0), Seats(team))
    left = dict(zip(moves, play_out(table, view, moves, deals).T, strict=True))
    wins = {move: percentage(int((left[move] == 0).sum()), deals) for move in moves}
    moves.sort(key=lambda move: (-wins[move].value, left[move].mean()))
    usual = Seats(team, interpreted=True).answers(MOVE)[0](view)
    advised = (
        moves[0] if usual not in left or _is_clearly_better(left[moves[0]], left[usual]) else usual
    )
    what = "End your turn" if advised == END_TURN else f"Play {move_in_words(view, advised)}"
    chance = with_margin(wins[advised].value, wins[advised].margin)
    sentence = f"{what}. The team then wins {chance}% of games."
    if advised != moves[0]:
        sentence += " This is the card counter's choice, and no move is shown to be better."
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
        method=f"Estimated, with 95% intervals: {_ADVISER} played out the same {deals:,} deals "
        "after each move. Piles 0 and 1 rise.",
        sentence=sentence,
    )


def _is_clearly_better(left: Ints, other: Ints) -> bool:
    """Judges by wins, or by the cards left if neither ever wins."""
    gains = (
        (left == 0).astype(int) - (other == 0) if 0 in (left.min(), other.min()) else other - left
    )
    return bool(gains.mean() > _CLEAR_LEAD * gains.std() / math.sqrt(len(gains)))
