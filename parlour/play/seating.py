"""Sets a table from the keys of `parlour play`, from a saved game, or from a stored one."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from parlour.advice import WorkspacePolicies
from parlour.base import BadInput, Location, quoted, unknown
from parlour.games.compiler import Player
from parlour.games.contract import YOU, GameState, Rules, Simulation, dealt, game_named
from parlour.games.contract import simulation_of
from parlour.play.bots import Bots
from parlour.play.table import GameTable
from parlour.tasks import Configuration
from parlour.tasks.keys import Roster, by_name, game_name, is_list, plain_name, rules_for, seats_in
from parlour.tasks.keys import whole_number
from parlour.tasks.players import refuse_unfit
from parlour.warehouse import workspace_at

BOTS = ("Ada", "Bram", "Cleo", "Dov", "Edie", "Finn", "Gus", "Hana", "Ivo", "Jude", "Kit", "Lena")
"""What the seats beside a person are called."""
LEVELS = ("easy", "medium", "hard")


def table_for_play(written: str, keys: Mapping[str, Any], workspace: Location | None) -> GameTable:
    """Seats a person, or only bots, at a new game. Its advice waits for no solve."""
    game, keys = game_name(written), with_seed(keys)
    simulation = simulation_of(game)
    options = simulation.rules.model_fields
    parameters = [key for key in keys if key.startswith("strategy.")]
    own = ["strategy", "level", "seats", "seat", "seed", "game_index"]
    check_keys(written, keys, [*options, *own, *parameters])
    given = {key: keys[key] for key in options if key in keys}
    if "players" in options and (implied := _players_implied(keys)):
        given.setdefault("players", implied)
    rules = rules_for(written, simulation.rules, given)
    keys = with_level_seated(written, rules.seat_count, keys)
    state = dealt(
        game, rules, keys["seed"], whole_number("game_index", keys.get("game_index", 0), 0)
    )
    seats = _seats(keys, rules.seat_count, simulation)
    person, names = seats.index(YOU) if YOU in seats else None, cycle(BOTS)
    bots = Bots(seated_now(game, rules, seats, keys, workspace))
    state.take_seats(bots.players, [] if person is None else [person])
    return GameTable(
        state=state,
        ask=bots.move_in,
        listen=bots.signals_in,
        names=[YOU if each == YOU else next(names) for each in seats],
        person=person,
        strategies=[player.name for player in bots.players],
        advising=game_named(game).advising,
        policies=WorkspacePolicies(game, workspace, may_wait=False),
        record_format=simulation.record_format(),
        source={"game": written, "keys": keys},
    )


def table_taken_up(saved: Any, workspace: Location | None) -> GameTable:
    """Sets a table again from what `GameTable.saved` gave."""
    match saved:
        case {"game": str(game), "keys": {"seed": int() | str()} as keys, "moves": list(moves)}:
            table = table_for_play(game, keys, workspace)
            table.take_up(moves)
            return table
    raise BadInput("that is no saved game, which has a game, keys with a seed, and moves.")


def table_of_bots(
    configuration: Configuration,
    rules: Rules,
    game_index: int,
    players: Sequence[Player],
    ask: Callable[[GameState], str],
) -> GameTable:
    """Sets one of a configuration's games, as a sweep plays it."""
    state = dealt(configuration.game, rules, configuration.seed, game_index)
    state.take_seats(players, ())
    return GameTable(state=state, ask=ask, names=[f"Seat {n}" for n in range(rules.seat_count)])


def with_seed(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Respells some keys, and gives them a random seed unless they have one."""
    keys = by_name(keys)
    return keys | {"seed": whole_number("seed", keys.get("seed", secrets.randbelow(10**6)), 0)}


def with_level_seated(written: str, players: int, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the keys with the `strategy` that a `level` stands for, which is what is then saved."""
    if "level" not in keys:
        return dict(keys)
    keys = dict(keys)
    level, simulation = plain_name(keys.pop("level")), game_named(game_name(written)).simulation
    if level not in LEVELS:
        raise unknown("level", level, LEVELS)
    for key in keys.keys() & {"strategy", "seats"}:
        raise BadInput(f"a level chooses the bots, so {key} cannot be given with it.")
    if players == 1:
        raise BadInput("a level chooses the bots, and this game is played alone.")
    if not (simulation and simulation.levels):
        raise BadInput(f"{written} has no levels. Name the bots with strategy=.")
    return keys | {"strategy": simulation.levels[LEVELS.index(level)]}


def check_keys(written: str, keys: Mapping[str, Any], known: Sequence[str]) -> None:
    """Raises `BadInput` for a key that is not known, or that has several values."""
    advising = game_named(game_name(written)).advising
    for key in (key for key in keys if key not in known):
        if advising and key in advising.keys:
            raise BadInput(
                f"unknown key {quoted(key)}: play deals a new game. For advice on a position: "
                f"parlour advise {plain_name(written)} {advising.example}"
            )
        raise unknown("key", key, known)
    for key in (key for key in keys if is_list(keys[key])):
        raise BadInput(f"a game takes one value for {key}. Several bots are written a+b.")


def seated_now(
    game: str, rules: Rules, seats: list[Any], keys: Mapping[str, Any], workspace: Location | None
) -> Configuration:
    """Gives the configuration of some strategies, whose policies and weights are then at hand.

    The game's `adviser` stands behind the seat `YOU`. Of the keys, those of `strategy.` count.
    """
    roster, bots = Roster(game, Path()), [each for each in seats if each != YOU]
    shared = {key: value for key, value in keys.items() if key.startswith("strategy.")}
    if shared and not bots:
        raise BadInput(f"{next(iter(shared))} needs a strategy to apply to.")
    chosen = []
    if bots:
        [lineup] = roster.lineups({"seats": [bots], **shared})
        if lineup.count > 1:
            raise BadInput("a game has one value for each parameter, not a range.")
        chosen = list(next(lineup.tables(len(seats))))
    if YOU in seats:
        adviser = roster.simulation.adviser or roster.simulation.default_strategy
        chosen.insert(seats.index(YOU), roster.entrant(adviser).seat({}, len(seats)))
    refuse_unfit(game, rules, chosen)
    configuration = Configuration(
        kind="simulate",
        game=game,
        options=rules.stated(),
        seats=tuple(chosen),
        seed=0,
        code_revision=roster.simulation.revision,
        label="",
    )
    if not configuration.may_wait:
        return configuration
    from parlour.advice import with_policies_kept

    return with_policies_kept(configuration, workspace_at(workspace))


def _listed(keys: Mapping[str, Any], key: str) -> list[Any]:
    names = seats_in(keys[key]) if key in keys else []
    return [YOU if plain_name(name) in ("you", "me", "human") else name for name in names]


def _watches(keys: Mapping[str, Any]) -> bool:
    return plain_name(keys.get("seat")) == "none" and "seat" in keys


def _players_implied(keys: Mapping[str, Any]) -> int | None:
    bots = _listed(keys, "strategy")
    if len(bots) > 1:
        return len(bots) + (not _watches(keys))
    return len(_listed(keys, "seats")) or None


def _seats(keys: Mapping[str, Any], players: int, simulation: Simulation[Any]) -> list[Any]:
    """Gives each seat's strategy, or `YOU`."""
    seats, bots = _listed(keys, "seats"), _listed(keys, "strategy")
    if seats and (bots or "seat" in keys):
        raise BadInput("give either seats, such as seats=you+a+b, or strategy and seat.")
    if YOU in bots or seats.count(YOU) > 1:
        raise BadInput("you can take one seat: give seat=N, or seats=you+a+b.")
    if not seats:
        watches = _watches(keys) or (players == 1 and bool(bots) and "seat" not in keys)
        usual = simulation.company or [simulation.adviser or simulation.default_strategy]
        company = cycle(bots or usual)
        seats = bots if len(bots) > 1 else [next(company) for _ in range(players - (not watches))]
        if not watches:
            seats.insert(whole_number("seat", keys.get("seat", 0), 0, players - 1), YOU)
    if len(seats) != players:
        table = quoted("+".join(map(str, seats)))
        raise BadInput(f"{table} makes {len(seats)} players, not {players}.")
    return seats
