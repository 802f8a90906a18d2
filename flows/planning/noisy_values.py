"""Finds the configurations that were stored with noise in a number, as `0.30000000000000004`."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from parlour.tasks import Configuration
from parlour.tasks.keys import without_noise


class NoisyTwins:
    def __init__(self, configs: pa.Table) -> None:
        long = configs.filter(pc.match_substring_regex(configs["params"], r"\.\d{10}|-0\.0\b"))
        self._rows = {_clean_identity(row): row for row in long.sort_by("config_id").to_pylist()}
        self._stored = set(configs["config_id"].to_pylist()) if self._rows else set()

    def as_stored(self, wanted: Configuration) -> Configuration:
        """Its noisy twin if only that is stored, so that it is topped up. Else itself."""
        if not self._rows or wanted.config_id in self._stored:
            return wanted
        twin = self._rows.get(_clean_identity(wanted.as_row()))
        plugins = {plugin.plugin_id: plugin for plugin in wanted.plugins}
        return Configuration.from_row(twin, plugins) if twin else wanted


def _clean_identity(row: dict[str, Any]) -> tuple[object, ...]:
    params = json.loads(row["params"], parse_float=lambda text: without_noise(float(text)))
    others = (row[name] for name in ("kind", "game", "seed", "code_revision"))
    return json.dumps(params, sort_keys=True), *others
