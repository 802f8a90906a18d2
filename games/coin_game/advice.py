"""Advice on a round of Spoof: from its solve, or at a table too large for one from `reader`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from parlour.base import BadInput
from parlour.games.coin_game.bots import read_the_guesses, weigh_sums
from parlour.games.coin_game.logit_model import CoinLogitModel
from parlour.games.coin_game.options import CoinRules, SpoofRules
from parlour.games.coin_game.solving import CoinSolving
from parlour.games.coin_game.state import SpoofState
from parlour.games.coin_game.view import View
from parlour.games.contract import (
    Advice,
    GameState,
    LogitPolicy,
    PolicySource,
    Position,
    Round,
    SolvedPolicy,
    mix_in_words,
    refuse_repeats,
)

_LEAST_WALKED = 1e-6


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
    left, guesses = len(seen["order"]), np.array(seen["guesses"], np.int64)
    if seen["hand"] is None:
        return _on_hiding(left, coins, seen["order"].index(state.mover), solves)
    return _on_guessing(View(0, seen["hand"], guesses, left, coins, 0, 0), solves)


def values_in_round(round_: Round, policy: LogitPolicy) -> Mapping[str, float]:
    """Gives the chance that each action wins a solved round."""
    if round_.is_choosing:
        values = _hand_values(policy, round_.player)
    else:
        turn = CoinLogitModel().turn(policy, [move.name for move in round_.history])
        values = turn.worth[round_.deal[round_.player]].tolist()
    return dict(zip(round_.actions, values, strict=True))


def _hand_values(policy: LogitPolicy, place: int) -> list[float]:
    values = CoinLogitModel().hand_values(policy, _LEAST_WALKED, smooth=False)
    return list(map(float, values.followed[place]))


def _on_hiding(players: int, coins: int, place: int, solves: PolicySource) -> Advice:
    solved = _solved(players, coins, solves)
    if not (solved and solved.logit):
        moves = [{"move": str(n), "play_pct": 100 / (coins + 1)} for n in range(coins + 1)]
        sentence = "Hide any number at random, so as to tell nothing."
        return Advice(
            moves=moves, basis="reader", method="As the reader strategy does.", sentence=sentence
        )
    values = _hand_values(solved.logit, place)
    hands, method = map(str, range(coins + 1)), "Win % is the chance of then guessing right."
    return _ranked("hide", hands, solved.logit.hand_chances[place], values, solved, method)


def _on_guessing(view: View, solves: PolicySource) -> Advice:
    solved = _solved(view.players_left, view.coins, solves)
    method = "Win % is the chance that the guess is the total."
    if solved and solved.logit:
        turn = CoinLogitModel().turn(solved.logit, list(map(str, view.guesses)))
        return _ranked(
            "guess", turn.actions, turn.chances[view.hand], turn.worth[view.hand], solved, method
        )
    sums = weigh_sums(view, read_the_guesses.parameters["noise"].default)
    totals = np.pad(sums / sums.sum(), (view.hand, view.coins - view.hand))
    free = np.setdiff1d(np.arange(len(totals)), view.guesses)
    is_best = np.isclose(totals[free], totals[free].max(), rtol=1e-9, atol=0)
    return _ranked("guess", map(str, free), is_best / is_best.sum(), totals[free], None, method)


def _solved(players: int, coins: int, solves: PolicySource) -> SolvedPolicy | None:
    rules = CoinRules(players=players, coins=coins, hands="chosen", payoff="win")
    return None if CoinSolving().why_no_logit_model(rules) else solves.made(rules)


def _ranked(
    verb: str,
    actions: Iterable[str],
    chances: Iterable[float],
    wins: Iterable[float],
    solved: SolvedPolicy | None,
    method: str,
) -> Advice:
    moves: list[dict[str, Any]] = [
        {"move": action, "play_pct": 100 * float(chance), "win_pct": 100 * float(win)}
        for action, chance, win in zip(actions, chances, wins, strict=True)
    ]
    moves.sort(key=lambda row: (-round(row["play_pct"], 1), -row["win_pct"]))
    mix = mix_in_words({f"{verb} {row['move']}": row["play_pct"] / 100 for row in moves})
    source = solved.method if solved else "By the reader strategy's reading, which is no solve."
    return Advice(
        moves=moves,
        basis="solve" if solved else "reader",
        nash_conv=solved.nash_conv if solved else None,
        method=f"{source} {method}",
        sentence=f"{mix.capitalize()}. That wins the round {moves[0]['win_pct']:.0f}% of the time.",
    )
