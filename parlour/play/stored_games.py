"""Finds simulated games in the warehouse, and makes ready to play them again."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from parlour.base import BadInput, WorkFailed, quoted, tell, unknown
from parlour.games import agents
from parlour.games.contract import Rules, Simulation, simulation_of
from parlour.results import read_results
from parlour.results.policies import keep_seated
from parlour.tasks import Configuration
from parlour.tasks.keys import validated
from parlour.tasks.plugins import DataFile, GameFile, Plugin
from parlour.warehouse import Connection, Workspace, identifier, literal, named_rows
from parlour.warehouse.files import read_plugin_data

_MOST_NAMED = 5


@dataclass(frozen=True)
class StoredGames:
    configuration: Configuration
    games: int
    """How many the configuration has."""
    has_failed: bool
    results: Mapping[int, Mapping[str, int]]
    """Of the games that were asked for, those that were kept one by one."""

    def holds(self, game_index: int) -> bool:
        """A game that failed was never stored, and may be any."""
        return self.has_failed or game_index < self.games or game_index in self.results

    def lacks(self, game_index: int) -> BadInput:
        has = f"games 0 to {self.games - 1:,}" if self.games else "no games yet"
        return BadInput(f"{self.configuration.config_id} has {has}, got {game_index:,}.")

    def check(self, game_index: int, result: Mapping[str, int]) -> None:
        """Raises `WorkFailed` if a game that was kept has now ended otherwise."""
        stored = self.results.get(game_index, result)
        if all(stored[name] == result[name] for name in stored.keys() & result.keys()):
            return
        is_older = self.configuration.code_revision != self._simulation.revision
        cause = (
            "The game's code has changed since."
            if is_older
            else f"`parlour check {self._simulation.written}` may find why."
            if isinstance(self.configuration.game, GameFile)
            else "A strategy must give the same answer to the same view, compiled or not."
        )
        raise WorkFailed(
            f"the replay differs from the stored game. Game {game_index} gave "
            f"{self.worded(result)}, and the stored result is {self.worded(stored)}. {cause}"
        )

    def worded(self, result: Mapping[str, int]) -> str:
        shown = (
            name for name in self._simulation.columns if name not in self._simulation.uncounted
        )
        scaled = {
            f.metric: f"{f.name.removeprefix('mean_')} = {result[f.metric] / f.divisor:g}"
            for f in self._simulation.figures
            if f.divisor > 1
        }
        return ", ".join(scaled.get(n, f"{n} = {result[n]}") for n in shown if n in result)

    @property
    def _simulation(self) -> Simulation[Any]:
        return simulation_of(self.configuration.game)


def find_games(workspace: Workspace, prefix: str, wanted: Sequence[int]) -> StoredGames:
    """Runs nothing that is stored."""
    return read_results(workspace, partial(_read, prefix=prefix, wanted=wanted))


def made_ready(
    configuration: Configuration,
    workspace: Workspace,
    ask_leave: Callable[[Configuration], None] | None,
) -> Rules:
    """Fetches what the configuration's seats need, and gives its rules.

    `ask_leave` raises unless its plug-ins may be run. Without it, they are trusted.
    """
    if configuration.plugins and ask_leave:
        ask_leave(configuration)
    for each in configuration.data_files:
        each.fetch_unless_copied(partial(read_plugin_data, workspace, each.sha256))
    simulation = simulation_of(configuration.game)  # Which runs a game's file.
    if configuration.code_revision != simulation.revision:
        tell(
            f"Warning: this game was played by revision {configuration.code_revision} of "
            f"{configuration.game}, and today's is {simulation.revision}. It may go otherwise now."
        )
    rules = _rules_of(configuration, simulation)
    keep_seated(configuration, workspace)
    return rules


def _read(connection: Connection, *, prefix: str, wanted: Sequence[int]) -> StoredGames:
    row = _configuration_row(connection, prefix)
    if row["kind"] == "solve":
        raise BadInput(f"{row['config_id']} is a solve, which has no games. Try `parlour play`.")
    if row["kind"] == "train":
        raise BadInput(f"{row['config_id']} is a training, whose games are not kept.")
    if row["kind"] == "exploit" and not simulation_of(row["game"]).exploiting():
        raise BadInput(f"{row['config_id']} is an exact best response, which plays no games.")
    columns = ", ".join(map(identifier, ["game_index", *simulation_of(row["game"]).columns]))
    its = f"config_id = {literal(row['config_id'])}"
    played = f"_stored.{identifier(row['game'] + '_played')}()"
    among = f"SELECT unnest(string_split('{','.join(map(str, wanted))}', ',')::BIGINT[])"
    kept = named_rows(
        connection, f"SELECT {columns} FROM {played} WHERE {its} AND game_index IN ({among})"
    )
    failed = named_rows(
        connection, f"SELECT error FROM run_configs WHERE {its} AND error IS NOT NULL"
    )
    try:
        configuration = Configuration.from_row(row, _plugins(connection))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise BadInput(f"the record of {row['config_id']} or of its plug-in is damaged.") from None
    return StoredGames(
        configuration, row["games"], bool(failed), {each.pop("game_index"): each for each in kept}
    )


def _configuration_row(connection: Connection, prefix: str) -> dict[str, Any]:
    wanted = f"starts_with(config_id, {literal(prefix.strip().lower())})"
    found = named_rows(
        connection,
        f"""
        SELECT stored.*, games FROM configs
        JOIN _stored.configs() AS stored USING (config_id)
        WHERE {wanted} ORDER BY config_id
        """,
    )
    if not found:
        raise BadInput(
            f"no configuration's id starts with {quoted(prefix)}. To list them: "
            'parlour sql "SELECT config_id, game, label FROM configs"'
        )
    if len(found) > 1:
        named = [f"\n  {row['config_id']}  {row['game']} {row['label']}" for row in found]
        raise BadInput(
            f"{len(found):,} configurations' ids start with {quoted(prefix)}. Give more of it:"
            + "".join(named[:_MOST_NAMED])
            + ("\n  ..." if named[_MOST_NAMED:] else "")
        )
    return found[0]


def _plugins(connection: Connection) -> dict[str, Plugin]:
    sources: dict[str, dict[str, str]] = defaultdict(dict)
    for row in named_rows(connection, "FROM plugins ORDER BY plugin_id, position"):
        sources[row["plugin_id"]][row["file"]] = row["source"]
    data: dict[str, list[DataFile]] = defaultdict(list)
    for row in named_rows(connection, "FROM _stored.plugin_files() ORDER BY file"):
        data[row.pop("plugin_id")].append(DataFile(**row))
    return {own: Plugin(files, data=tuple(data[own])) for own, files in sources.items()}


def _rules_of(configuration: Configuration, simulation: Simulation[Any]) -> Rules:
    """The stored rules, if this version can play them.

    Another version may have stored options or strategies that this one does not have.
    """
    for key in configuration.options.keys() - simulation.rules.model_fields.keys():
        raise unknown("stored option", key, simulation.rules.model_fields)
    known = agents.strategies_of(simulation)
    for seat in configuration.seats:
        if not seat.plugin and seat.strategy not in known:
            raise unknown("stored strategy", seat.strategy, known)
    rules: Rules = validated(configuration.game, simulation.rules, configuration.options)
    if rules.seat_count != len(configuration.seats):
        raise BadInput("the stored configuration is damaged: its seats do not match its rules.")
    return rules
