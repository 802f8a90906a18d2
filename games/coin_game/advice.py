"""Advice on a round of Spoof: from its solve, or at a table too large for one from `reader`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from parlour.base import BadInput
from parlour.games.coin_game.bots import read_the_guesses, weigh_sums
from parlour.games.coin_game.logit_guesses import Floats
from parlour.games.coin_game.logit_model import CoinLogitModel
from parlour.games.coin_game.options import CoinRules, SpoofRules
from parlour.games.coin_game.solving import CoinSolving
from parlour.games.coin_game.state import SpoofState
from parlour.games.coin_game.view import View
from parlour.games.contract import Advice, GameState, LogitPolicy, PolicySource, Position
from parlour.games.contract import mix_in_words, refuse_repeats

_LEAST_WALKED = 1e-6
_HIDING, _GUESSING = ("hide", "of then guessing right"), ("guess", "that the guess is the total")


def state_of(rules: SpoofRules, position: Position) -> SpoofState:
    guesses = position.numbers("guesses", 0, rules.players * rules.coins)
    refuse_repeats("guesses", "the total", guesses)
    if len(guesses) >= rules.players:
        raise BadInput(f"all {rules.players} players have guessed, so the round is over.")
    if "hand" not in position and not guesses:
        place = position.number("place", 0, rules.players - 1) if "place" in position else 0
        moves = [0] * place
    elif "place" in position:
        raise BadInput("place is for hiding. When guessing, the guesses so far give it.")
    else:
        moves = [position.number("hand", 0, rules.coins)] * rules.players + guesses
    state = SpoofState(rules, 0, 0)
    for move in moves:
        state.play(str(move))
    return state


def advice_on(state: GameState, solves: PolicySource) -> Advice:
    seen, coins = state.view(state.mover or 0), state.rules.coins
    left, hand, guesses = len(seen["order"]), seen["hand"], seen["guesses"]
    rules = CoinRules(players=left, coins=coins, hands="chosen", payoff="win")
    solved = None if CoinSolving().why_no_logit_model(rules) else solves.made(rules)
    if solved and solved.logit:
        chances, wins = solved_turn(solved.logit, seen["order"].index(state.mover), hand, guesses)
    elif hand is None:
        moves = [{"move": str(n), "play_pct": 100 / (coins + 1)} for n in range(coins + 1)]
        sentence = "Hide any number at random, so as to tell nothing."
        return Advice(
            moves=moves, basis="reader", method="As the reader strategy does.", sentence=sentence
        )
    else:
        solved = None
        chances, wins = _read_turn(View(0, hand, np.array(guesses, np.int64), left, coins, 0, 0))
    rows: list[dict[str, Any]] = [
        {"move": move, "play_pct": 100 * float(chance), "win_pct": 100 * float(win)}
        for move, chance, win in zip(state.legal_moves(), chances, wins, strict=True)
    ]
    rows.sort(key=lambda row: (-round(row["play_pct"], 1), -row["win_pct"]))
    verb, chance = _HIDING if hand is None else _GUESSING
    mix = mix_in_words({f"{verb} {row['move']}": row["play_pct"] / 100 for row in rows})
    source = solved.method if solved else "By the reader strategy's reading, which is no solve."
    return Advice(
        moves=rows,
        basis="solve" if solved else "reader",
        nash_conv=solved.nash_conv if solved else None,
        method=f"{source} Win % is the chance {chance}.",
        sentence=f"{mix.capitalize()}. That wins the round {rows[0]['win_pct']:.0f}% of the time.",
    )


def solved_turn(
    policy: LogitPolicy, place: int, hand: int | None, guesses: Sequence[int]
) -> tuple[Floats, Floats]:
    """Gives how often a solve makes each legal move, and how often that wins the round."""
    if hand is None:
        values = CoinLogitModel().hand_values(policy, _LEAST_WALKED, smooth=False)
        return policy.hand_chances[place], values.followed[place]
    turn = CoinLogitModel().turn(policy, list(map(str, guesses)))
    return turn.chances[hand], turn.worth[hand]


def _read_turn(view: View) -> tuple[Floats, Floats]:
    """Gives how often `reader` makes each legal guess, and how often it takes that to be right."""
    sums = weigh_sums(view, read_the_guesses.parameters["noise"].default)
    totals = np.pad(sums / sums.sum(), (view.hand, view.coins - view.hand))
    wins = np.delete(totals, view.guesses)
    is_best = np.isclose(wins, wins.max(), rtol=1e-9, atol=0)
    return is_best / is_best.sum(), wins
