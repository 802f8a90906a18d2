"""Seats a person at a solved game, for round after round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, cycle, islice
from random import Random
from typing import Any

from parlour.advice import policy_for_play
from parlour.base import BadInput, Location, counted, unknown
from parlour.games.contract import (
    CHOOSE,
    YOU,
    Phrasebook,
    Round,
    Screen,
    does,
    game_named,
    solving_of,
)
from parlour.play.bot_names import BOTS
from parlour.play.keys import check_keys
from parlour.results.policies import Policy
from parlour.tasks.keys import game_name, plain_name, rules_for, whole_number
from parlour.warehouse import workspace_at

_NEAR_EQUILIBRIUM = 1e-3


def play_against_policy(
    written: str, keys: Mapping[str, Any], seed: int, screen: Screen, workspace: Location | None
) -> None:
    game = game_name(written)
    if game_named(game).solving is None:
        raise BadInput(f"{game} has no solved policy to play against.")
    solving = solving_of(game)
    options = solving.rules.model_fields
    check_keys(written, keys, [*options, "strategy", "seat", "rounds", "seed"])
    if plain_name(keys.get("strategy", "solved")) != "solved":
        raise unknown("strategy", keys["strategy"], ["solved"])
    rules = rules_for(written, solving.rules, {key: keys[key] for key in options if key in keys})
    person = whole_number("seat", keys.get("seat", 0), 0, rules.seat_count - 1)
    rounds = whole_number("rounds", keys["rounds"], 1) if "rounds" in keys else None

    policy = policy_for_play(game, rules, workspace_at(workspace))
    names = list(islice(cycle(BOTS), rules.seat_count - 1))
    names.insert(person, YOU)
    table = _Table(solving.phrasebook(rules), policy, names, person, screen)
    screen.say(f"{game_named(game).title}: {policy.label}, seed={seed}", "heading")
    screen.say(f"At the table: {', '.join(names)}.")
    screen.say(
        f"The others play the policy {policy.config_id}, of NashConv {policy.nash_conv:.1e}."
    )
    screen.say("Type help, hint or quit at any time.", "aside")
    layout, score = solving.layout(rules), 0.0
    for number in islice(count(1), rounds):
        screen.say(f"\nRound {number}", "heading")
        # Each round has streams of its own, so that what one plays changes no later deal.
        dealt = Round.dealt(layout, Random(f"{seed} deal {number}"))
        score += table.play(dealt, Random(f"{seed} luck {number}"))
        table.show_score(score, number)


@dataclass(frozen=True)
class _Table:
    words: Phrasebook
    policy: Policy
    names: Sequence[str]
    person: int
    screen: Screen

    def play(self, round_: Round, luck: Random) -> float:
        """Gives the person's payoff."""
        if not round_.layout.chosen:
            self.screen.say(f"  You hold {self.words.hand(round_.hand(self.person))}.")
        while not round_.over:
            if round_.player == self.person:
                action = self._ask(round_)
            else:
                [action] = luck.choices(round_.actions, self._chances(round_))
                if round_.infoset != CHOOSE:
                    move = self.words.move(round_, action)
                    self.screen.say(f"  {does(self.names[round_.player], move)}.")
            round_ = round_.after(action)
        self._show_down(round_)
        return round_.payoffs[self.person]

    def show_score(self, score: float, rounds: int) -> None:
        source = "equilibrium" if self.policy.nash_conv < _NEAR_EQUILIBRIUM else "policy"
        value = round(self.policy.player_values[self.person], 3) + 0
        self.screen.say(
            f"  Score: {round(score, 2) + 0:+g} in {counted(rounds, 'round')}, "
            f"or {score / rounds:+.3f} a round. The {source} gives {value:+.3f}.",
            "aside",
        )

    def _chances(self, round_: Round) -> list[float]:
        return list(self.policy(round_.infoset, round_.player).values())

    def _ask(self, round_: Round) -> str:
        return self.screen.ask(
            self.words.prompt(round_),
            partial(self.words.read, round_),
            f"{self.words.guide}\nhint shows how the policy plays your hand.",
            hint=partial(self._hint, round_),
        )

    def _hint(self, round_: Round) -> str:
        mix = self.words.mix(round_, self.policy(round_.infoset, round_.player))
        return f"The policy would {mix}."

    def _show_down(self, round_: Round) -> None:
        for seat, name in enumerate(self.names):
            self.screen.say(f"    {does(name, 'show')} {self.words.hand(round_.hand(seat))}.")
        payoffs = round_.payoffs
        results = [
            f"{does(name, 'win' if payoff > 0 else 'lose')} {round(abs(payoff), 2):g}."
            for name, payoff in zip(self.names, payoffs, strict=True)
            if payoff > 0 or (payoff and name == YOU)
        ]
        mine = payoffs[self.person]
        text = " ".join(filter(None, [self.words.outcome(round_), *results]))
        self.screen.say(f"  {text}", "good" if mine > 0 else "bad" if mine < 0 else "plain")
