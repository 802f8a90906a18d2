"""A `[[tune]]` block."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput
from parlour.tasks import Block
from parlour.tasks.keys import Roster, as_table, as_text, axis, is_list
from parlour.tasks.tuning.space import SearchSpace
from parlour.tasks.tuning.study import Study


class TuneBlock(Block):
    """A search for each seed. Axes of the rules make no more: a search improves their average."""

    key = "tune"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        self._game, self._folder = game, folder
        self._keys = {key: value for key, value in keys.items() if key != "strategy"}
        self._seeds = axis("seed", keys.get("seed", 0))
        if "strategy" not in keys or is_list(keys["strategy"]):
            raise BadInput(
                'a search takes one strategy, such as strategy = { name = "simple", reach = '
                '"0..12" }. Write a block for each.'
            )
        written = keys["strategy"]
        table = as_table(written)
        if not isinstance(table.get("name"), str):
            Roster(game, folder).entrant(written)  # Says what is wrong with it.
        # A single value in `name(key=value)` is part of the strategy that the winner has to beat.
        is_table = isinstance(written, Mapping)
        searched = [key for key in table if key != "name" and (is_table or ".." in table[key])]
        for key in searched:
            if f"strategy.{key}" in keys:
                raise BadInput(f"{key} is given both in the strategy and as strategy.{key}.")
            self._keys[f"strategy.{key}"] = table.pop(key)
        self._strategy = as_text(table) if searched or is_table else written

    @property
    def count(self) -> int:
        return len(self._seeds)

    def goals(self) -> Iterator[Study]:
        for seed in self._seeds:
            keys = {**self._keys, "seed": seed}
            yield Study(SearchSpace(self._game, self._strategy, keys, self._folder))
