"""Finds stored trainings, and reads weights. This reads the files, as `solutions.py` does."""

import json

import pyarrow.compute as pc

from parlour.base import WorkFailed
from parlour.tasks import Training
from parlour.tasks.learning import learning_of, weights_in
from parlour.warehouse import CONFIGS, TRAININGS, Workspace
from parlour.warehouse.files import bundle_at, latest_bundles, read_bundle, read_records


def read_trainings(workspace: Workspace, game: str) -> list[Training]:
    """The current ones. Hold the workspace's lock."""
    is_current = pc.field("code_revision") == learning_of(game).revision
    is_wanted = (pc.field("kind") == "train") & (pc.field("game") == game) & is_current
    rows = read_records(workspace, CONFIGS).filter(is_wanted).to_pylist()
    by_id, found = {row["config_id"]: row for row in rows}, []
    for config_id, bundle in latest_bundles(workspace, TRAININGS, by_id).items():
        if tables := read_bundle(workspace, TRAININGS, bundle, ["summary"]):
            [summary], row = tables["summary"].to_pylist(), by_id[config_id]
            options = json.loads(row["params"])
            is_counter = options.pop("strategy", None) is not None
            amounts = (summary[name] for name in ("games", "decisions", "weights"))
            found.append(Training(config_id, row["label"], options, is_counter, *amounts))
    return found


def read_weights(game: str, version: str, workspace: Workspace) -> bytes:
    """From the package or the workspace. This takes the lock itself."""
    if file := learning_of(game).shipped.get(version):
        return file.read_bytes()
    config_id, games, _ = version.split(":")
    with workspace.locked():
        bundle = bundle_at(workspace, TRAININGS, version)
        tables = bundle and read_bundle(workspace, TRAININGS, bundle, TRAININGS.tables)
    if not tables:
        raise WorkFailed(
            f"it was played by the weights of {config_id} after {int(games):,} games, which have "
            "since been removed. Simulate again to use today's."
        )
    return weights_in(tables)
