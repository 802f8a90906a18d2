"""Finds what another workspace has that this one lacks, and brings it in. Hold this one's lock.

Files are added in the order in which a run writes them, so a transfer that is killed leaves what a
killed run would, and the next one brings the rest.
"""

from collections import Counter
from datetime import timedelta
from functools import partial

import pyarrow as pa

from parlour.base import total, without
from parlour.warehouse import BUNDLE_KINDS, CONFIGS, EXPLOITS, HEAD_TO_HEAD, RECORD_KINDS
from parlour.warehouse import STANDINGS, BundleKind, RecordKind, Workspace, over_tables, read_runs
from parlour.warehouse import save_run
from parlour.warehouse.files.bundles import StoredBundle, add_bundle, discard_bundle
from parlour.warehouse.files.bundles import latest_bundles, rank_of, read_bundle, stored_bundles
from parlour.warehouse.files.histogram_blocks import blocks_lacking, games_counted
from parlour.warehouse.files.kept_games import add_games, games_lacking, read_games
from parlour.warehouse.files.kept_games import stored_games_kinds
from parlour.warehouse.files.plugin_data import add_plugin_data, plugin_data_lacking
from parlour.warehouse.files.records import add_records, read_records
from parlour.warehouse.files.upkeep import versions_played


class Transfer:
    """Making it changes nothing, and reads in full every file that it would bring."""

    def __init__(self, workspace: Workspace, other: Workspace) -> None:
        self.workspace, self.other = workspace, other
        known = {run.run_id for run in read_runs(workspace)}
        # Here, the record of a run that is still under way there would be taken for a killed one's.
        ended = (run for run in read_runs(other) if run.status != "running")
        self.runs = [run for run in ended if run.run_id not in known]
        theirs = {kind.name: read_records(other, kind) for kind in reversed(RECORD_KINDS)}
        self.configs = theirs[CONFIGS.name]
        theirs |= _fuller_tournaments(workspace, theirs[STANDINGS.name], theirs[HEAD_TO_HEAD.name])
        self._records = {k.name: _rows_lacking(workspace, k, theirs[k.name]) for k in RECORD_KINDS}
        self._plugin_data = plugin_data_lacking(workspace, other)
        self._bundles = self._bundles_lacking()
        self._games = [
            (kind, file, wanted)
            for kind in stored_games_kinds(other)
            for file, wanted in games_lacking(workspace, other, kind).items()
        ]
        for kind, bundle in self._bundles:
            read_bundle(other, kind, bundle, bundle.tables)
        for _, file, wanted in self._games:
            read_games(other, file, wanted)

    @property
    def is_empty(self) -> bool:
        lacking = (self.runs, self._plugin_data, self._bundles, self._games)
        return not (any(lacking) or any(self._records.values()))

    def gains(self) -> Counter[str]:
        """By `config_id`, the games or the iterations that it adds."""
        ours = games_counted(self.workspace)
        gains = Counter[str]()
        for key, spans in games_counted(self.other).items():
            gains[key] = total(without(spans, ours.get(key, [])))
        for kind in (kind for kind in BUNDLE_KINDS if kind.copied):
            had = {key: each.version for key, each in latest_bundles(self.workspace, kind).items()}
            for _, bundle in (each for each in self._bundles if each[0] is kind):
                gains[bundle.config_id] = bundle.version - had.get(bundle.config_id, 0)
        counters = read_records(self.workspace, EXPLOITS).sort_by("games").to_pylist()
        had = {row["config_id"]: row["games"] for row in counters}
        for row in self._records[EXPLOITS.name].to_pylist():
            gains[row["config_id"]] = row["games"] - had.get(row["config_id"], 0)
        return +gains

    def carry_out(self) -> None:
        for file in self._plugin_data:
            add_plugin_data(self.workspace, file.name, file)
        for records in RECORD_KINDS:
            add_records(self.workspace, records, self._records[records.name])
            if records is CONFIGS:
                self._add_large_files()
        for run in self.runs:
            save_run(self.workspace, run)

    def _add_large_files(self) -> None:
        for games, file, wanted in self._games:
            add_games(self.workspace, games, read_games(self.other, file, wanted))
        # A checkpoint goes before its solution, as in a run.
        for kind, bundle in sorted(self._bundles, key=lambda each: bool(each[0].copied)):
            if tables := read_bundle(self.other, kind, bundle, bundle.tables):
                for own in [] if kind.is_played else stored_bundles(self.workspace, kind):
                    if own[:2] == bundle[:2]:
                        discard_bundle(self.workspace, own)
                add_bundle(self.workspace, kind, bundle.config_id, bundle.version, tables)

    def _bundles_lacking(self) -> list[tuple[BundleKind, StoredBundle]]:
        """Each configuration's latest if it ranks above ours, and any that games were played by."""
        played = versions_played(self.workspace) | versions_played(self.other)
        lacking, overtaken = [], set[str]()
        for kind in sorted(BUNDLE_KINDS, key=lambda kind: not kind.is_played):
            our_rank, their_rank = (partial(rank_of, w, kind) for w in (self.workspace, self.other))
            ours, theirs = latest_bundles(self.workspace, kind), latest_bundles(self.other, kind)
            held = {our_rank(each).seated_as for each in stored_bundles(self.workspace, kind)}
            for each in stored_bundles(self.other, kind):
                key, rank = each.config_id, their_rank(each)
                is_ahead = each == theirs.get(key) and (
                    key not in ours
                    or our_rank(ours[key]) < rank
                    # Of two checkpoints that are as far, the one goes on whose solution is kept.
                    or (key in overtaken and ours[key].version == each.version)
                )
                if is_ahead or (rank.seated_as in played and rank.seated_as not in held):
                    lacking.append((kind, each))
                if is_ahead:
                    overtaken.add(key)
        return lacking


def _rows_lacking(workspace: Workspace, kind: RecordKind, theirs: pa.Table) -> pa.Table:
    """Their rows that would be kept if both workspaces' were put together."""
    ours = read_records(workspace, kind)
    if kind.in_blocks:
        return blocks_lacking(ours, theirs)
    key = ", ".join(kind.key)
    order = ", ".join(filter(None, [key, kind.kept_first, "is_theirs"]))
    with over_tables(ours=ours, theirs=theirs) as connection:
        return connection.sql(f"""
            SELECT * EXCLUDE is_theirs FROM (
                SELECT DISTINCT ON ({key}) *
                FROM (SELECT *, false AS is_theirs FROM ours UNION ALL SELECT *, true FROM theirs)
                ORDER BY {order}
            ) WHERE is_theirs
        """).to_arrow_table()


def _fuller_tournaments(
    workspace: Workspace, standings: pa.Table, pairs: pa.Table
) -> dict[str, pa.Table]:
    """Their rows of tournaments, changed so that the ratings on more deals count as the later."""
    rated = set(read_records(workspace, HEAD_TO_HEAD)["tournament_id"].to_pylist())
    ours, theirs = (
        {
            row["tournament_id"]: row
            for row in table.sort_by("rated_at").to_pylist()
            if row["tournament_id"] in rated
        }
        for table in (read_records(workspace, STANDINGS), standings)
    )

    def fuller(table: pa.Table) -> pa.Table:
        rows = []
        for row in table.to_pylist():
            own, other = ours.get(row["tournament_id"]), theirs.get(row["tournament_id"])
            if not (own and other):
                rows.append(row)
            elif other["deals"] > own["deals"] and row["rated_at"] == other["rated_at"]:
                later = max(row["rated_at"], own["rated_at"] + timedelta(microseconds=1))
                rows.append(row | {"rated_at": later})
        return pa.Table.from_pylist(rows, table.schema)

    return {STANDINGS.name: fuller(standings), HEAD_TO_HEAD.name: fuller(pairs)}
