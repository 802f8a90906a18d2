"""Every kind of stored result, declared once.

Writing, checking, merging, pruning and the snapshot all go by these. Types are those of SQL.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

TEXT, WHOLE, REAL, TIME = "VARCHAR", "BIGINT", "DOUBLE", "TIMESTAMPTZ"
Columns = Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class RecordKind:
    """Small rows, which are added a file at a time, read whole, and copied into the snapshot."""

    name: str
    """Its folder under `data/`."""
    columns: Columns
    key: tuple[str, ...]
    """The columns that make two rows the same, of which a merge keeps one."""
    kept_first: str = ""
    """If such rows can differ, the SQL order that puts the one to keep first."""
    in_blocks: bool = False
    """Whether rows count blocks of games, which a merge adds up: see `histogram_blocks.py`."""
    pruned: bool = True
    """Whether a row goes when its `config_id` is pruned."""
    added_later: tuple[str, ...] = ()
    """The columns that an older file may lack, and that are then null."""

    @property
    def snapshot_columns(self) -> Columns:
        """The columns that the snapshot has, in which blocks are added up."""
        of_blocks = ("first_game", "block_size") if self.in_blocks else ()
        return {name: kind for name, kind in self.columns.items() if name not in of_blocks}

    def distinct_sql(self, rows: str) -> str:
        """A query for one row of `rows` for each key."""
        key = ", ".join(self.key)
        order = ", ".join(filter(None, [key, self.kept_first]))
        return f"SELECT DISTINCT ON ({key}) * FROM {rows} ORDER BY {order}"


@dataclass(frozen=True)
class GamesKind:
    """One game's games, kept one by one, which the snapshot reads from their files.

    Two rows are the same if their `KEY` is. A merge joins small files, and pruning goes by
    `config_id`. Files from other revisions of the game may have other metrics.
    """

    game: str
    metrics: Sequence[str] = ()

    FOLDER = "games"
    KEY = ("config_id", "game_index")

    @property
    def name(self) -> str:
        return f"{self.FOLDER}/{self.game}"

    @property
    def columns(self) -> Columns:
        return {"config_id": TEXT, "game_index": WHOLE, **dict.fromkeys(self.metrics, WHOLE)}


@dataclass(frozen=True, kw_only=True)
class BundleKind:
    """Folders of tables that appear all at once, each for one version of one configuration.

    A merge keeps a configuration's highest version and any that stored games were played by.
    Pruning removes them all.
    """

    name: str
    tables: Mapping[str, Columns]
    copied: tuple[str, ...] = ()
    """The tables that the snapshot holds."""
    linked: tuple[str, ...] = ()
    """The tables that the snapshot reads from their files."""
    is_played: bool = False
    """Whether a seat can play by it."""
    last_is_optional: bool = False
    """Whether a bundle may lack the last table. Its folder's name says how many it has."""
    added_later: tuple[str, ...] = ()
    """The columns that an older file may lack, and that are then null."""

    def required(self, table: str) -> list[str]:
        return [name for name in self.tables[table] if name not in self.added_later]


def _columns(**types: str) -> Columns:
    return types


PLUGINS = RecordKind(
    name="plugins",
    columns=_columns(
        plugin_id=TEXT, position=WHOLE, file=TEXT, source=TEXT, folder=TEXT, used_at=TIME
    ),
    key=("plugin_id", "position", "folder"),
    kept_first="used_at DESC",
    pruned=False,
)
PLUGIN_FILES = RecordKind(
    name="plugin_files",
    columns=_columns(plugin_id=TEXT, file=TEXT, sha256=TEXT, size=WHOLE, opened_as=TEXT),
    key=("plugin_id", "file"),
    pruned=False,
)
DESCRIPTIONS = RecordKind(
    name="game_descriptions",
    columns=_columns(game=TEXT, description=TEXT, used_at=TIME),
    key=("game", "description"),
    kept_first="used_at DESC",
    pruned=False,
)
CONFIGS = RecordKind(
    name="configs",
    columns=_columns(
        config_id=TEXT, kind=TEXT, game=TEXT, label=TEXT, strategy=TEXT, seats=f"{TEXT}[]",
        seed=WHOLE, params="JSON", code_revision=WHOLE, plugin_ids=f"{TEXT}[]",
    ),
    key=("config_id",),
)  # fmt: skip
SOLVE_TARGETS = RecordKind(
    name="solve_targets",
    columns=_columns(config_id=TEXT, asked_at=TIME, target=REAL, gain_target=REAL),
    key=("config_id",),
    kept_first="asked_at DESC",
)
TRIALS = RecordKind(
    name="trials",
    columns=_columns(
        study_id=TEXT, trial=WHOLE, game=TEXT, strategy=TEXT, label=TEXT, params="JSON",
        metric=TEXT, value=REAL, games=WHOLE, seed=WHOLE, run_id=TEXT,
    ),
    key=("study_id", "trial"),
    kept_first="run_id",
    pruned=False,
)  # fmt: skip
TRIAL_GAMES = RecordKind(
    name="trial_games",
    columns=_columns(
        trial_key=TEXT, games=WHOLE, starts=f"{WHOLE}[]", stops=f"{WHOLE}[]",
        outcomes=f"{WHOLE}[]", counts=f"{WHOLE}[]",
    ),
    key=("trial_key",),
    kept_first="games DESC",
    pruned=False,
)  # fmt: skip
EXACT = RecordKind(
    name="exact",
    columns=_columns(config_id=TEXT, metric=TEXT, value=WHOLE, probability=REAL),
    key=("config_id", "metric", "value"),
)
HISTOGRAMS = RecordKind(
    name="histograms",
    columns=_columns(
        config_id=TEXT, first_game=WHOLE, block_size=WHOLE, metric=TEXT, value=WHOLE, games=WHOLE
    ),
    key=("config_id", "first_game", "block_size", "metric", "value"),
    in_blocks=True,
)
RUN_CONFIGS = RecordKind(
    name="run_configs",
    columns=_columns(
        run_id=TEXT, config_id=TEXT, position=WHOLE, asked=WHOLE, amount_before=WHOLE,
        amount_after=WHOLE, error=TEXT, cpu_seconds=REAL, work_seconds=REAL,
        pinned_versions=f"{TEXT}[]",
    ),
    key=("run_id", "config_id"),
    kept_first="amount_after DESC NULLS LAST",
    added_later=("cpu_seconds", "work_seconds", "pinned_versions"),
)  # fmt: skip

HEAD_TO_HEAD = RecordKind(
    name="head_to_head",
    columns=_columns(
        tournament_id=TEXT, strategy=TEXT, opponent=TEXT, score=REAL, score_ci_low=REAL,
        score_ci_high=REAL, config_id=TEXT, rated_at=TIME,
    ),
    key=("tournament_id", "strategy", "opponent"),
    kept_first="rated_at DESC",
)  # fmt: skip
STANDINGS = RecordKind(
    name="standings",
    columns=_columns(
        tournament_id=TEXT, game=TEXT, label=TEXT, rank=WHOLE, strategy=TEXT, rating=REAL,
        rating_ci_low=REAL, rating_ci_high=REAL, metric=TEXT, tied_with_next="BOOLEAN",
        circle=f"{TEXT}[]", deals=WHOLE, seed=WHOLE, params="JSON", rated_at=TIME, figure=TEXT,
        is_cut_short="BOOLEAN", is_exact="BOOLEAN", forfeits=WHOLE, is_rival="BOOLEAN",
        left_out=f"{TEXT}[]", pairings=WHOLE,
    ),
    key=("tournament_id", "strategy"),
    kept_first="rated_at DESC",
    pruned=False,
    added_later=(
        "figure", "is_cut_short", "is_exact", "forfeits", "is_rival", "left_out", "pairings",
    ),
)  # fmt: skip
STANDINGS_HISTORY = RecordKind(
    name="standings_history",
    columns={"run_id": TEXT, **STANDINGS.columns},
    key=("run_id", "tournament_id", "strategy"),
    kept_first="rated_at DESC",
    pruned=False,
    added_later=STANDINGS.added_later[1:],
)
NEWS = RecordKind(
    name="news",
    columns=_columns(
        run_id=TEXT, subject=TEXT, position=WHOLE, noted_at=TIME, state=TEXT, value=REAL, text=TEXT
    ),
    key=("run_id", "subject"),
    pruned=False,
)
SEARCH_FINALS = RecordKind(
    name="search_finals",
    columns=_columns(
        study_id=TEXT,
        position=WHOLE,
        trials=WHOLE,
        config_a=TEXT,
        config_b=TEXT,
        judged_at=TIME,
        candidate=TEXT,
    ),
    key=("study_id", "position"),
    kept_first="judged_at DESC",
    pruned=False,
)
EXPLOITS = RecordKind(
    name="exploits",
    columns=_columns(
        config_id=TEXT, games=WHOLE, win_pct=REAL, ci_low=REAL, ci_high=REAL,
        outcomes=f"{WHOLE}[]", counts=f"{WHOLE}[]", habits=f"{TEXT}[]", habit_games=WHOLE,
        nash_conv=REAL, gains=f"{REAL}[]", player_values=f"{REAL}[]", is_exact="BOOLEAN",
    ),
    key=("config_id",),
    kept_first="games DESC, habit_games DESC",
    added_later=("is_exact",),
)  # fmt: skip
RECORD_KINDS = (
    PLUGIN_FILES, PLUGINS, DESCRIPTIONS, CONFIGS, SOLVE_TARGETS, TRIAL_GAMES, TRIALS, EXACT,
    HISTOGRAMS, EXPLOITS, RUN_CONFIGS, HEAD_TO_HEAD, STANDINGS, STANDINGS_HISTORY, SEARCH_FINALS,
    NEWS,
)  # fmt: skip
"""In the order of writing, in which a row refers only to earlier kinds.

Reading and pruning go the other way. So neither a run under way nor a crash can look like a loss.
"""
RECORD_KIND_NAMED = {kind.name: kind for kind in RECORD_KINDS}

_CHECK = _columns(nash_conv=REAL, total_gain=REAL, seconds=REAL)
_INFOSET = _columns(config_id=TEXT, player=WHOLE, infoset=TEXT)
SOLUTIONS = BundleKind(
    name="solutions",
    tables={
        "summary": _columns(
            config_id=TEXT, players=WHOLE, infosets=WHOLE, iterations=WHOLE,
            player_values=f"{REAL}[]", **_CHECK, value_low=REAL, value_high=REAL, listed_from=REAL,
            hand_chances=f"{REAL}[][]", temperature=REAL, path_nash_convs=f"{REAL}[]",
            path_values=f"{REAL}[][]",
        ),
        "convergence": _columns(config_id=TEXT, iteration=WHOLE, **_CHECK),
        "policies": _columns(**_INFOSET, action=TEXT, probability=REAL, gain=REAL),
        "infosets": _columns(**_INFOSET, likelihood=REAL, utility=REAL, beliefs=f"{REAL}[]"),
        "policy_tree": _columns(
            player=WHOLE, parent=WHOLE, action=TEXT, hands=f"{WHOLE}[]", chances=f"{REAL}[]"
        ),
    },
    copied=("summary", "convergence"),
    linked=("policies", "infosets"),
    is_played=True,
    last_is_optional=True,
    added_later=(
        "value_low", "value_high", "listed_from", "hand_chances", "temperature", "path_nash_convs",
        "path_values",
    ),
)  # fmt: skip
CHECKPOINTS = BundleKind(
    name="checkpoints",
    tables={
        "lanes": _columns(facts=TEXT),
        "pieces": _columns(lane=WHOLE, field=TEXT, data="BLOB"),
    },
)
TRAININGS = BundleKind(
    name="trainings",
    tables={
        "summary": _columns(
            config_id=TEXT, games=WHOLE, decisions=WHOLE, weights=TEXT, test_opponent=TEXT,
            test_players=WHOLE,
        ),
        "curve": _columns(
            config_id=TEXT, games=WHOLE, decisions=WHOLE, seconds=REAL, test_games=WHOLE,
            win_pct=REAL, ci_low=REAL, ci_high=REAL,
        ),
        "arrays": _columns(name=TEXT, data="BLOB"),
    },
    copied=("summary", "curve"),
    is_played=True,
)  # fmt: skip
BUNDLE_KINDS = (SOLUTIONS, CHECKPOINTS, TRAININGS)
BUNDLE_KIND_NAMED = {kind.name: kind for kind in BUNDLE_KINDS}
PLAYED_VERSION = r'"([0-9a-f]+:[0-9]+):[0-9a-f]+"'
"""Finds in a configuration's `params` the `id:version` of each bundle that its seats play."""
