"""Finds the configurations that were stored with noise in a number, as `0.30000000000000004`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from parlour.tasks import Configuration
from parlour.tasks.sweeps import Request, without_noise
from parlour.warehouse import CONFIGS, Workspace
from parlour.warehouse.files import read_records


def with_stored_values(requests: Sequence[Request], workspace: Workspace) -> list[Request]:
    """Points each request at its noisy twin, if only that is stored, so that it is topped up."""
    with workspace.locked():
        table = read_records(workspace, CONFIGS)
    long = table.filter(pc.match_substring_regex(table["params"], r"\.\d{10}|-0\.0\b"))
    twins = {_clean_identity(row): row for row in long.sort_by("config_id").to_pylist()}
    if not twins:
        return list(requests)
    stored = set(table["config_id"].to_pylist())

    def as_stored(request: Request) -> Request:
        wanted = request.configuration
        twin = None if wanted.config_id in stored else twins.get(_clean_identity(wanted.as_row()))
        if twin is None:
            return request
        plugins = {plugin.plugin_id: plugin for plugin in wanted.plugins}
        return replace(request, configuration=Configuration.from_row(twin, plugins))

    return [as_stored(request) for request in requests]


def _clean_identity(row: dict[str, Any]) -> tuple[object, ...]:
    params = json.loads(row["params"], parse_float=lambda text: without_noise(float(text)))
    others = (row[name] for name in ("kind", "game", "seed", "code_revision"))
    return json.dumps(params, sort_keys=True), *others
