"""Advice by `mcts`, for a game that has nothing better. The search is loaded when it is needed."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import count
from math import hypot, inf, sqrt
from random import Random
from statistics import mean, pvariance
from typing import Any, NamedTuple

from parlour.base import BadInput, counted, digest, quoted
from parlour.games.agents.faults import GameFault, stuck
from parlour.games.contract import Advice, Advising, GameState, PolicySource, Position, Rules
from parlour.games.contract import Simulation, dealt

_KEYS = {
    "moves": "The moves so far, in order, with commas between them.",
    "seed": "The seed that dealt the game, as `play` shows it. Else 0.",
    "game_index": "The game's number under that seed. Else 0.",
    "simulations": "How many games to play out. Else 2,000, or fewer if games are long.",
}
_ERRORS_IN_MARGIN, _ERRORS_OF_NOISE = 1.96, 3
_SLIGHT, _GRAVE = 0.1, 0.25
"""The losses that make a mistake and a blunder, as shares of the range of the mover's payoffs."""


class _Effort(NamedTuple):
    """A search ends at whichever limit comes first, and so repeats on any machine."""

    simulations: int
    moves: float
    exploration: float = 0.4


_FULL, _HURRIED = _Effort(2000, 200_000), _Effort(500, 50_000)
_TO_CONFIRM = _Effort(1500, 75_000, exploration=0.15), _Effort(4000, 200_000, exploration=0.15)
"""Each poor reply that is tried flatters a move, so a search that is to blame one explores less."""


class _Value(NamedTuple):
    """What a move has paid the mover, with the standard error of that mean."""

    mean: float
    error: float
    simulations: int

    @classmethod
    def of(cls, paid: Sequence[float], span: float) -> _Value:
        """One more game of the widest outcome keeps a few equal payoffs from seeming certain."""
        games = len(paid)
        return cls(mean(paid), sqrt((pvariance(paid) + span**2 / games) / games), games)

    def lead_over(self, other: _Value) -> float:
        """Gives how much higher its mean is, or 0 if chance could account for that."""
        lead = self.mean - other.mean
        return lead if lead > _ERRORS_OF_NOISE * hypot(self.error, other.error) else 0.0


class SearchAdvising(Advising[Any]):
    """Values each move by what it paid in a search. A position is a seed and the moves since."""

    example = "seed=7"
    loss_method = (
        "A loss is how much more the best move paid when mcts played both out, by what the player "
        "could know. It is 0 unless two searches both show it by three standard errors, and by a "
        "tenth of the range of payoffs."
    )

    def __init__(self, name: str, simulation: Simulation[Any]) -> None:
        self._name, self._simulation, self.rules = name, simulation, simulation.rules
        self.keys = {
            key: about for key, about in _KEYS.items() if key not in self.rules.model_fields
        }

    def state_of(self, rules: Rules, position: Position) -> GameState:
        seed, index = (_whole(position, key) for key in ("seed", "game_index"))
        state = dealt(self._name, rules, seed, index)
        rest = position.as_typed("moves") if "moves" in position else ""
        while rest := rest.lstrip(", \t\n"):
            move, rest = _next_move(state, rest)
            state.play(move)
        if state.mover is None:
            raise BadInput("the game is over after those moves.")
        return state

    def advise(self, rules: Rules, position: Position, solves: PolicySource) -> Advice:
        state = self.state_of(rules, position)
        if "simulations" not in position:
            return self._advice(state, _FULL)
        return self._advice(state, _Effort(position.number("simulations", 1, 1_000_000), inf))

    def advice_on(
        self, state: GameState, solves: PolicySource, *, is_hurried: bool = False
    ) -> Advice:
        return self._advice(state, _HURRIED if is_hurried else _FULL)

    def judged(self, state: GameState, move: str, solves: PolicySource) -> dict[str, Any] | None:
        """Sets a move beside the hint. Payoffs have any scale, so it gives its own verdict."""
        if len(state.legal_moves()) < 2:
            return None
        best = self._advice(state, _HURRIED).moves[0]["move"]
        loss, span = _loss(state, move, best) if best != move else (0.0, 0.0)
        return {
            "move": move,
            "best": best if loss else move,
            "loss": loss,
            "verdict": "fine" if not loss else "mistake" if loss < _GRAVE * span else "blunder",
            "basis": "estimate",
        }

    def _advice(self, state: GameState, effort: _Effort) -> Advice:
        if reason := self._simulation.why_no_redeal(state.rules):
            raise _refusal(reason)
        try:
            paid, span = _searched(state, effort)
        except GameFault as fault:
            raise _refusal(f"the game {fault}") from None
        values = {move: _Value.of(own, span) for move, own in paid.items()}
        best, *others = moves = sorted(values, key=lambda move: -values[move].mean)
        sentence = f"Play {best}."
        if close := [move for move in others if not values[best].lead_over(values[move])]:
            named = " or ".join(close) if len(close) < 3 else f"{len(close)} of the other moves"
            sentence += f" The search does not show it to be better than {named}."
        played = counted(sum(map(len, paid.values())), "game")
        return Advice(
            moves=[_row(move, values[move]) for move in moves],
            basis="estimate",
            method=(
                f"Estimated: mcts played out {played}, by what the mover can know. Each ends in "
                "random play, so a mean payoff ranks a move, but is not what good play would get. "
                "A margin allows only for the luck of those games."
            ),
            sentence=sentence,
        )


def _refusal(reason: str) -> BadInput:
    return BadInput(f"mcts can give no advice, as {reason.rstrip('.')}.")


def _loss(state: GameState, move: str, best: str) -> tuple[float, float]:
    """Gives what a move is shown to lose beside another, and the range of the mover's payoffs.

    The searches are new, so the other has no luck on its side. A longer one checks the first, which
    may have missed a good reply. Their first halves only grow the tree.
    """
    for effort in _TO_CONFIRM:
        paid, span = _searched(state, effort, [move, best])
        made, better = (_Value.of(own[len(own) // 2 :], span) for own in paid.values())
        if (loss := better.lead_over(made)) <= _SLIGHT * span:
            return 0.0, span
    return loss, span


def _searched(
    state: GameState, effort: _Effort, only: Sequence[str] = ()
) -> tuple[Mapping[str, Sequence[float]], float]:
    """Gives the mover's payoffs after each move, in the order of the games, and their range.

    The moves share half of the search evenly, or all of it if `only` some are to be tried.
    """
    from parlour.games.agents.mcts import Search

    if not (moves := only or state.legal_moves()):
        raise stuck(state)
    seat = state.mover or 0
    search = Search(state, Random(digest(state.view(seat), *effort)), effort.exploration)
    paid: dict[str, list[float]] = {move: [] for move in moves}
    for done in count():
        spent = max(done / effort.simulations, search.moves_made / effort.moves)
        has_tried_all = done >= len(moves)
        if has_tried_all and spent >= 1:
            break
        is_even = only or not has_tried_all or spent < 0.5
        move, payoff = search.simulate(moves[done % len(moves)] if is_even else None)
        paid[move].append(float(payoff))
    return paid, search.span(seat)


def _row(move: str, value: _Value) -> dict[str, Any]:
    margin = _ERRORS_IN_MARGIN * value.error
    return {
        "move": move,
        "mean_payoff": value.mean,
        "mean_payoff_ci_low": value.mean - margin,
        "mean_payoff_ci_high": value.mean + margin,
        "simulations": value.simulations,
    }


def _whole(position: Position, key: str) -> int:
    text = position.text(key) if key in position else "0"
    if not re.fullmatch("[0-9]{1,19}", text):
        raise BadInput(f"{key} takes a whole number from 0, got {quoted(text)}.")
    return int(text)


def _next_move(state: GameState, text: str) -> tuple[str, str]:
    """Gives the legal move with which some text begins, and the rest of the text.

    A move may itself have commas or spaces in it, so the longest that fits is taken.
    """
    if state.mover is None:
        raise BadInput(f"the game is over before {quoted(text)}.")
    moves = state.legal_moves()
    for move in sorted(moves, key=lambda each: (-len(each), not text.startswith(each))):
        parts = (r"\s+".join(map(re.escape, part.split())) for part in move.split(","))
        if found := re.match(r"\s*,\s*".join(parts) + r"(?![^\s,])", text, re.IGNORECASE):
            return move, text[found.end() :]
    raise BadInput(
        f"move {len(state.history) + 1}, at {quoted(text[:40])}, is not one of: {', '.join(moves)}."
    )
