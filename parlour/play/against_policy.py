"""Seats a person at a solved game, for round after round."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from parlour.advice import policy_for_play, with_policies_kept
from parlour.base import BadInput, Location, WorkFailed, counted, unknown
from parlour.games.contract import (
    CHANCE,
    YOU,
    IllegalMove,
    Phrasebook,
    Round,
    Rules,
    Screen,
    game_named,
    solving_of,
)
from parlour.games.layout_games import LayoutSimulation, tell_ending, tell_move
from parlour.play.bot_names import BOTS
from parlour.play.keys import check_keys
from parlour.results.policies import Policy
from parlour.tasks.keys import game_name, plain_name, rules_for, whole_number
from parlour.warehouse import Workspace, workspace_at

Chances = Callable[[Round], Mapping[str, float]]
_NEAR_EQUILIBRIUM = 1e-3


def play_against_policy(
    written: str, keys: Mapping[str, Any], seed: int, screen: Screen, workspace: Location | None
) -> None:
    game = game_name(written)
    if game_named(game).solving is None:
        raise BadInput(f"{game} has no solved policy to play against.")
    solving, place = solving_of(game), workspace_at(workspace)
    options = solving.rules.model_fields
    check_keys(written, keys, [*options, "strategy", "seat", "rounds", "seed"])
    rules = rules_for(written, solving.rules, {key: keys[key] for key in options if key in keys})
    layout, score = solving.layout(rules), 0.0
    person = whole_number("seat", keys.get("seat", 0), 0, len(layout.hands) - 1)
    rounds = whole_number("rounds", keys["rounds"], 1) if "rounds" in keys else None

    strategy = keys.get("strategy", "solved")
    others = None if plain_name(strategy) == "solved" else _seated(game, rules, strategy, place)
    policy = policy_for_play(game, rules, place)
    names = list(islice(cycle(BOTS), len(layout.hands) - 1))
    names.insert(person, YOU)
    table = _Table(solving.phrasebook(rules), policy, others, names, person, screen)
    screen.say(f"{game_named(game).title}: {policy.label}, seed={seed}", "heading")
    screen.say(f"At the table: {', '.join(names)}.")
    solved = f"the policy {policy.config_id}, of NashConv {policy.nash_conv:.1e}"
    screen.say(f"The others play {strategy if others else solved}.")
    screen.say("Type help, hint or quit at any time.", "aside")
    for number in islice(count(1), rounds):
        screen.say(f"\nRound {number}", "heading")
        # Each round has streams of its own, so that what one plays changes no later deal.
        cards, luck = Random(f"{seed} deal {number}"), Random(f"{seed} luck {number}")
        score += table.play(Round.dealt(layout, cards), cards, luck)
        table.show_score(score, number)


def _seated(game: str, rules: Rules, strategy: object, workspace: Workspace) -> Chances:
    """How a strategy plays, in a game that is played from its layout."""
    from parlour.games.layout_games import chances_at, policy_of
    from parlour.games.trees import model_of
    from parlour.tasks.players import players_of
    from parlour.tasks.simulation import SimulateBlock

    simulation = game_named(game).simulation
    if not isinstance(simulation, LayoutSimulation):
        raise unknown("strategy", strategy, ["solved"])
    first, *more = SimulateBlock(
        game, {**rules.model_dump(), "strategy": strategy}, Path()
    ).requests()
    if more or first.configuration.is_mixed:
        raise BadInput("all the others play one strategy, with one value for each parameter.")
    player = players_of(with_policies_kept(first.configuration, workspace))[0]
    try:
        policy = policy_of(simulation.solving, rules, player)
    except IllegalMove as error:
        raise WorkFailed(f"{player.name} {error}.") from None
    return partial(chances_at, model_of(simulation.solving, rules), policy)


@dataclass(frozen=True)
class _Table:
    words: Phrasebook
    policy: Policy
    others: Chances | None
    """If they do not play the policy."""
    names: Sequence[str]
    person: int
    screen: Screen

    def play(self, round_: Round, cards: Random, luck: Random) -> float:
        """Gives the person's payoff."""
        if not round_.layout.chosen:
            self.screen.say(f"  You hold {self.words.hand(round_.hand(self.person))}.")
        while not round_.over:
            if round_.player == self.person:
                action = self._ask(round_)
            else:
                is_chance = round_.player == CHANCE
                chances = round_.chances if is_chance else (self.others or self._solved)(round_)
                [action] = (cards if is_chance else luck).choices([*chances], [*chances.values()])
                tell_move(self.screen, self.words, self.names, round_, action)
            round_ = round_.after(action)
        tell_ending(self.screen, self.words, self.names, round_)
        return round_.payoffs[self.person]

    def show_score(self, score: float, rounds: int) -> None:
        source = "equilibrium" if self.policy.nash_conv < _NEAR_EQUILIBRIUM else "policy"
        value = round(self.policy.player_values[self.person], 3) + 0
        self.screen.say(
            f"  Score: {round(score, 2) + 0:+g} in {counted(rounds, 'round')}, "
            f"or {score / rounds:+.3f} a round. The {source} gives {value:+.3f}.",
            "aside",
        )

    def _solved(self, round_: Round) -> Mapping[str, float]:
        return self.policy(round_.infoset, round_.player)

    def _ask(self, round_: Round) -> str:
        return self.screen.ask(
            self.words.prompt(round_),
            partial(self.words.read, round_),
            f"{self.words.guide}\nhint shows how the policy plays your hand.",
            hint=lambda: f"The policy would {self.words.mix(round_, self._solved(round_))}.",
        )
