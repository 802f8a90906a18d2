"""Reviews the record of a game, with the workspace's solves and weights at hand."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from parlour.advice.advising import WorkspacePolicies
from parlour.base import (
    BadInput,
    Location,
    print_sheet,
    read_users_text,
    say,
    sheet_of,
    spelled,
    wrapped,
)
from parlour.games.contract import Review, all_games, simulation_of
from parlour.tasks.keys import game_name, located, plain_name, rules_for


def review_of(
    written: str, file: Path, keys: Mapping[str, Any], location: Location | None
) -> Review:
    game = game_name(written)
    simulation = simulation_of(game)
    if not (reviewing := simulation.reviewing()):
        able = (n for n, g in all_games().items() if g.simulation and g.simulation.reviewing())
        raise BadInput(f"{game} cannot be reviewed. These can: {', '.join(able)}.")
    record = read_users_text(file)
    with located(str(file)):
        stated = reviewing.stated(record)
        for key in (
            k for k in keys if plain_name(spelled(stated.get(k, keys[k]))) != plain_name(keys[k])
        ):
            raise BadInput(f"it has {key}={stated[key]}, but the command has {key}={keys[key]}.")
        rules = rules_for(written, simulation.rules, {**stated, **keys})
        return reviewing.review(rules, record, WorkspacePolicies(game, location, may_wait=True))


def show_review(review: Review) -> None:
    columns = [name for name in review.moves[0] if name not in ("read_pct", "basis")]
    rows = [[row[name] for name in columns] for row in review.moves]
    print_sheet(sheet_of("", columns, rows, places=2), most_rows=len(rows))
    say(f"\n{wrapped(review.method)}\n")
    say("The worst moves:" if review.worst else "No move stands out as costly.")
    for sentence in review.worst:
        say(wrapped(f"- {sentence}"))
