"""Gives advice on a position, with the workspace's solves at hand."""

from collections.abc import Mapping
from typing import Any

from parlour.base import BadInput, Location
from parlour.games.contract import Advice, GameState, PolicySource, Rules, SolvedPolicy
from parlour.games.contract import TrainedPlayer, advising_of, game_named
from parlour.tasks.keys import by_name, game_name, read_position
from parlour.warehouse import workspace_at


class WorkspacePolicies(PolicySource):
    """One game's policies in a workspace. What reads and solves them is loaded only when needed."""

    def __init__(self, game: str, location: Location | None, *, may_wait: bool) -> None:
        self._game, self._workspace, self._may_wait = game, workspace_at(location), may_wait
        self._found: dict[Rules, SolvedPolicy | None] = {}

    def stored(self, rules: Rules) -> SolvedPolicy | None:
        return self._policy(rules, may_begin=False) if self._workspace.exists else None

    def made(self, rules: Rules) -> SolvedPolicy | None:
        return self._policy(rules, may_begin=True) if self._may_wait else self.stored(rules)

    def made_if_possible(self, rules: Rules) -> SolvedPolicy | None:
        may_write = self._workspace.is_writable or not self._workspace.exists
        return self.made(rules) if may_write else self.stored(rules)

    def trained(self, rules: Rules, *, may_train: bool) -> TrainedPlayer:
        from parlour.advice.trained_weights import trained_player

        may_wait = self._may_wait and may_train
        return trained_player(self._game, rules, self._workspace, may_wait=may_wait)

    def _policy(self, rules: Rules, *, may_begin: bool) -> SolvedPolicy | None:
        from parlour.advice.solved_policies import policy_for_advice

        self._found[rules] = self._found.get(rules) or policy_for_advice(
            self._game, rules, self._workspace, may_wait=self._may_wait, may_begin=may_begin
        )
        return self._found[rules]


def advice_for(
    given: str | GameState, keys: Mapping[str, Any], location: Location | None
) -> Advice:
    """Gives advice on a state, or on the position that some keys give for a game of this name."""
    keys = by_name(keys)
    if isinstance(given, GameState):
        game, advising = given.game, advising_of(given.game)
        for key in keys.keys() - ({"against"} & advising.keys.keys()):
            raise BadInput(f"a state is a whole position, so {key} cannot be given.")
        if given.mover is None:
            raise BadInput("The game is over.")
    else:
        game, (advising, rules, position) = game_name(given), read_position(given, keys)
    if "against" in keys:
        from parlour.advice.known_rivals import advice_against

        state = given if isinstance(given, GameState) else advising.state_of(rules, position)
        return advice_against(game, state, keys["against"], workspace_at(location))
    solves = WorkspacePolicies(game, location, may_wait=True)
    if isinstance(given, GameState):
        return advising.advice_on(given, solves)
    return advising.advise(rules, position, solves)


def can_follow(written: str, keys: Mapping[str, Any]) -> bool:
    """Whether a real game can be followed by these keys, which then give no whole position."""
    game = game_named(game_name(written))
    records = game.simulation.record_format() if game.simulation else None
    if not (records and game.advising) or records.first_keys is None:
        return False
    return keys.keys() & game.advising.keys.keys() <= set(records.first_keys)


def advice_columns(advice: Advice) -> dict[str, list[Any]]:
    """The rows for a program to read: each move's own, then how the values came about."""
    names = list(advice.moves[0]) if advice.moves else ["move"]
    shared = {"basis": advice.basis} | (
        {} if advice.nash_conv is None else {"nash_conv": advice.nash_conv}
    )
    columns = {name: [row[name] for row in advice.moves] for name in names}
    return columns | {name: [value] * len(advice.moves) for name, value in shared.items()}
