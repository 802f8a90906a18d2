"""Makes a game of what a workspace says of it, so that its results are read without its code."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model

from parlour.games.contract import Game, Rules
from parlour.games.plain_games.descriptions import KINDS, Description, Option
from parlour.games.plain_games.open_spiel_games import OPEN_SPIEL, installed_revision
from parlour.games.plain_games.simulation import REVISION, PlainSimulation


def described_game(name: str, descriptions: Sequence[Description]) -> Game:
    """Goes by the last description, but has the options of them all, in the widest kind."""
    latest, options = descriptions[-1], dict[str, Option]()
    for description in reversed(descriptions):
        for key, option in description.options.items():
            kinds = {options.setdefault(key, option).kind, option.kind}
            if kinds == {"int", "float"}:
                options[key] = options[key].model_copy(update={"kind": "float"})
    fields: dict[str, Any] = {
        key: (KINDS[each.kind], Field(each.default, description=each.comment))
        for key, each in options.items()
    }
    is_open_spiel = latest.written.startswith(OPEN_SPIEL)
    today = (installed_revision() or latest.revision) if is_open_spiel else REVISION
    rules = create_model("Options", __base__=Rules, **fields)
    return PlainSimulation(name, latest.model_copy(update={"revision": today}), rules).as_game()
