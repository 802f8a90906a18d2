"""A counter to a Liar's Dice bot: a best response in each round, as opener and as second."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Player, PolicyTables, Seats, rule
from parlour.games.contract import Exploiting, Ints, PolicyTree
from parlour.games.liars_dice.bots import Bot, read_the_table
from parlour.games.liars_dice.rules import Bid, LiarsDiceRules, View
from parlour.games.liars_dice.search.bot_replies import Questioner
from parlour.games.liars_dice.search.counter_search import CounterSearch
from parlour.games.liars_dice.search.habits import habits_of
from parlour.games.liars_dice.solving import OFF_TREE, DuelLayout, DuelRules, move_on, page_for
from parlour.games.liars_dice.solving import policy_tables_of, rounds_of

_Part = tuple[DuelRules, int]
"""A round, and the counter's place in it."""


class _Found(NamedTuple):
    part: _Part
    policy: PolicyTree
    is_exact: bool


@rule
def play_the_counter(view: View, tables: PolicyTables) -> Bid:
    """Plays as the searches have found, and off their trees as `reader` does."""
    page = page_for(view, tables)
    return read_the_table(view) if page == OFF_TREE else move_on(page, view, tables)


_COUNTER = Bot(play_the_counter)


class LiarsDiceExploiting(Exploiting[LiarsDiceRules]):
    def parts(self, rules: LiarsDiceRules) -> list[_Part]:
        rounds = rounds_of(rules.model_copy(update={"sudden_death": False}))
        return [(each, player) for each in reversed(rounds) for player in (0, 1)]

    def search(
        self, rules: LiarsDiceRules, key: int, seats: Seats, part: _Part, cursor: Ints
    ) -> _Found:
        round_, player = part
        dice, rolls = (round_.dice, round_.opponent_dice)[player], DuelLayout(round_).rolls
        questioner = Questioner(rules, key, seats, dice, rolls[1 - player], cursor)
        search = CounterSearch(round_, player, questioner)
        return _Found(part, search.run(), search.is_exact)

    def counter(self, found: Sequence[_Found]) -> Player:
        trees = {each.part: each.policy for each in found}
        policies = {round_: [trees[round_, 0], trees[round_, 1]] for round_, _ in trees}
        return Player("counter", _COUNTER, policy_tables=policy_tables_of(policies))

    def habits(
        self, rules: LiarsDiceRules, key: int, seats: Seats, games: int, cursor: Ints
    ) -> list[str]:
        return habits_of(rules, key, seats, games, cursor)

    def is_exact(self, rules: LiarsDiceRules, found: Sequence[_Found]) -> bool:
        """Rounds are searched apart, which misses whatever a bot learns from one for the next."""
        is_one_round = rules.dice == 1 and not rules.sudden_death
        return is_one_round and all(each.is_exact for each in found)

    def as_arrays(self, found: _Found) -> dict[str, NDArray[Any]]:
        fields = found.policy._asdict() | {"is_exact": found.is_exact}
        return {name: np.asarray(values) for name, values in fields.items()}

    def from_arrays(self, part: _Part, arrays: Mapping[str, NDArray[Any]]) -> _Found:
        fields: dict[str, Any] = {**arrays, "actions": arrays["actions"].tolist()}
        is_exact = bool(fields.pop("is_exact", False))
        return _Found(part, PolicyTree(**fields), is_exact)
