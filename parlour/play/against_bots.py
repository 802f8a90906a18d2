"""Seats a person at a simulated game."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from parlour.advice import WorkspacePolicies
from parlour.base import BadInput, Location, quoted
from parlour.games.contract import (
    YOU,
    Hosting,
    PlaySession,
    Screen,
    root_key,
    simulation_of,
)
from parlour.play.afterwards import check_record_file, offer_review, save_record
from parlour.play.bot_names import BOTS
from parlour.play.keys import check_keys
from parlour.play.narrated_game import play_narrated
from parlour.tasks import Configuration
from parlour.tasks.keys import (
    Roster,
    game_name,
    notable,
    plain_name,
    rules_for,
    titled,
    whole_number,
)
from parlour.tasks.players import players_of
from parlour.warehouse import workspace_at


def play_with_bots(
    written: str,
    keys: Mapping[str, Any],
    seed: int,
    screen: Screen,
    workspace: Location | None,
    save: Path | None,
) -> None:
    game = game_name(written)
    simulation = simulation_of(game)
    if simulation.hosting is None:
        raise BadInput(
            f"{game} has no prompts, so it can be simulated and replayed but not played."
        )
    if save:
        check_record_file(simulation, save, workspace_at(workspace))
    options = simulation.rules.model_fields
    parameters = [key for key in keys if key.startswith("strategy.")]
    check_keys(written, keys, [*options, "strategy", "seats", "seat", "seed", *parameters])
    given = {key: keys[key] for key in options if key in keys}
    if "players" in options and (implied := _players_implied(keys)):
        given.setdefault("players", implied)
    rules = rules_for(written, simulation.rules, given)
    table = _table(keys, rules.seat_count, simulation.hosting)
    person = table.index(YOU) if YOU in table else None

    configuration = _configuration(game, table, keys, simulation.hosting, seed)
    if configuration.may_wait:
        from parlour.advice import with_policies_kept

        stated = replace(configuration, options=rules.stated())
        configuration = with_policies_kept(stated, workspace_at(workspace))
    bots = cycle(BOTS)
    sitting = PlaySession(
        rules=rules,
        key=root_key(game, seed),
        game_index=0,
        players=players_of(configuration),
        names=[YOU if each == YOU else next(bots) for each in table],
        person=person,
        screen=screen,
        solves=WorkspacePolicies(game, workspace, may_wait=False),
    )
    screen.say(f"{titled(game, ' '.join(notable(rules)))[0]}, seed={seed}", "heading")
    seated = [
        name if seat == person else f"{name} ({player.name})"
        for seat, (name, player) in enumerate(zip(sitting.names, sitting.players, strict=True))
    ]
    if table != [YOU]:
        screen.say(f"At the table: {', '.join(seated)}.")
    if person is not None:
        screen.say("Type help, hint or quit at any time.", "aside")
    narrator = simulation.narrator(sitting)
    try:
        play_narrated(simulation, narrator, configuration.plugins)
    finally:
        if save:
            save_record(narrator, save)
    if person is not None:
        offer_review(
            simulation, narrator, None if save else Path(f"{plain_name(written)}-{seed}.txt")
        )


def _listed(keys: Mapping[str, Any], key: str) -> list[str]:
    names = str(keys[key]).split("+") if key in keys else []
    return [YOU if plain_name(name) in ("you", "me", "human") else name for name in names]


def _watches(keys: Mapping[str, Any]) -> bool:
    return plain_name(keys.get("seat")) == "none" and "seat" in keys


def _players_implied(keys: Mapping[str, Any]) -> int | None:
    bots = _listed(keys, "strategy")
    if len(bots) > 1:
        return len(bots) + (not _watches(keys))
    return len(_listed(keys, "seats")) or None


def _table(keys: Mapping[str, Any], players: int, hosting: Hosting) -> list[str]:
    """Each seat's strategy, or `YOU`."""
    table, bots = _listed(keys, "seats"), _listed(keys, "strategy")
    if table and (bots or "seat" in keys):
        raise BadInput("give either seats, such as seats=you+a+b, or strategy and seat.")
    if YOU in bots or table.count(YOU) > 1:
        raise BadInput("you can take one seat: give seat=N, or seats=you+a+b.")
    if not table:
        watches = _watches(keys) or (players == 1 and bool(bots) and "seat" not in keys)
        company = cycle(bots or hosting.company or [hosting.adviser])
        table = bots if len(bots) > 1 else [next(company) for _ in range(players - (not watches))]
        if not watches:
            table.insert(whole_number("seat", keys.get("seat", 0), 0, players - 1), YOU)
    if len(table) != players:
        raise BadInput(f"{quoted('+'.join(table))} makes {len(table)} players, not {players}.")
    return table


def _configuration(
    game: str, table: list[str], keys: Mapping[str, Any], hosting: Hosting, seed: int
) -> Configuration:
    roster = Roster(game, Path())
    bots = [each for each in table if each != YOU]
    shared = {key: value for key, value in keys.items() if key.startswith("strategy.")}
    if shared and not bots:
        raise BadInput(f"{next(iter(shared))} needs a strategy to apply to.")
    seats = []
    if bots:
        [lineup] = roster.lineups({"seats": [bots], **shared})
        if lineup.count > 1:
            raise BadInput("a game has one value for each parameter, not a range.")
        seats = list(next(lineup.tables(len(table))))
    if YOU in table:
        seats.insert(table.index(YOU), roster.entrant(hosting.adviser).seat({}, len(table)))
    return Configuration(
        kind="simulate",
        game=game,
        options={},
        seats=tuple(seats),
        seed=seed,
        code_revision=roster.simulation.revision,
        label="",
    )
