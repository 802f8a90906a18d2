"""OpenSpiel's games by their names, with their parameters as options."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from typing import Any

from parlour.base import BadInput, unknown
from parlour.games.contract import CarriedGame, Game
from parlour.games.plain_games.simulation import REVISION

OPEN_SPIEL = "openspiel:"


@cache
def installed_version() -> str | None:
    try:
        return version("open-spiel")
    except PackageNotFoundError:
        return None


def installed_revision() -> int | None:
    """Gives Parlour's revision followed by OpenSpiel's version: 1020002 with 2.0.2."""
    if (text := installed_version()) is None:
        return None
    parts = [part for part in [*text.split("."), "0", "0"] if part.isdigit()][:3]
    return int(str(REVISION) + "".join(part.zfill(2) for part in parts))


class OpenSpielGame(CarriedGame):
    """The name `openspiel_go`, for what users call `openspiel:go`."""

    version: str
    is_stored: bool
    """Whether it is that of a stored result, which a later version may replay, with a warning."""

    @classmethod
    def named(cls, short_name: str, stored_version: str | None = None) -> OpenSpielGame:
        """Loads nothing."""
        name = cls(f"openspiel_{short_name}")
        name.written = OPEN_SPIEL + short_name
        name.version = stored_version or installed_version() or ""
        name.is_stored = stored_version is not None
        return name

    @property
    def params(self) -> Mapping[str, str]:
        return {"name": self.written, "version": self.version}

    def game(self) -> Game:
        game = _game(self.written)
        if not self.is_stored and self.version != installed_version():
            raise BadInput(
                f"a worker has OpenSpiel {installed_version()}, and this run has {self.version}. "
                "Install the same version on all."
            )
        return game


@cache
def _game(written: str) -> Game:
    if (revision := installed_revision()) is None or not find_spec("pyspiel"):
        raise BadInput(
            f"{written} needs OpenSpiel, which is the extra parlour[openspiel]. In your clone of "
            'Parlour, run: pip install -c constraints.txt ".[openspiel]"'
        )
    from parlour.games.plain_games.open_spiel_adapter import adapted, kinds_of_game

    short_name = written.removeprefix(OPEN_SPIEL)
    kinds: Mapping[str, Any] = kinds_of_game()
    if short_name not in kinds:
        raise unknown("game of OpenSpiel's", short_name, kinds)
    return adapted(OpenSpielGame.named(short_name), kinds[short_name], revision)
