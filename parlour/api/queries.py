"""The functions that ask what is stored."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pandas import DataFrame
from pydantic import SkipValidation

from parlour.advice import advice_columns, advice_for
from parlour.api.frames import as_frame
from parlour.api.validation import checked
from parlour.base import BadInput, Location
from parlour.games.contract import GameState
from parlour.reports import draw_plot, write_report
from parlour.results import catalog_of
from parlour.results.policies import Policy, stored_policy
from parlour.tasks.keys import is_list, whole_number
from parlour.warehouse import workspace_at
from parlour.warehouse.snapshot import run_query

_FIRST_GAMES, _MOST_GAMES = range(1000), 1_000_000


@dataclass(frozen=True)
class Report:
    """The report's file, which stands for its path wherever one is taken."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        """In a frame, so that its styles and the notebook's leave each other alone."""
        page = html.escape(self.path.read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" width="100%" height="720"></iframe>'


@checked
def policy(config_id: str, *, workspace: Location | None = None) -> Policy:
    """A stored solve's policy, which answers for any infoset, listed in `policies` or not.

    `policy("2266|2x3")` gives the chance of each legal move. The id's beginning will do.
    """
    return stored_policy(workspace_at(workspace), config_id)


@checked
def sql(query: str, *, workspace: Location | None = None) -> DataFrame:
    """Runs a read-only query on the warehouse."""
    place = workspace_at(workspace)
    return run_query(place, catalog_of(place), query, as_frame)


@checked
def advise(game: str | GameState, *, workspace: Location | None = None, **keys: Any) -> DataFrame:
    """Gives a row for each move of a state, or of a game's position, best first.

    A position has the keys of `parlour advise`. `attrs["advice"]` says what to do, and
    `attrs["method"]` how the values came about.
    """
    advice = advice_for(game, keys, workspace)
    frame = DataFrame(advice_columns(advice))
    frame.attrs = {"advice": advice.sentence, "method": advice.method}
    return frame


@checked
def moves(
    config_id: str,
    games: SkipValidation[int | Iterable[int]] = _FIRST_GAMES,
    *,
    trust: bool = False,
    workspace: Location | None = None,
) -> DataFrame:
    """Plays stored games again, checks how they end, and gives a row for each move.

    `games` is a game's number, or several. A plug-in's stored code is run only with `trust`.
    """
    listed = (
        list(islice(games, _MOST_GAMES + 1))
        if isinstance(games, Iterable) and is_list(games)
        else [games]
    )
    if not 1 <= len(listed) <= _MOST_GAMES:
        raise BadInput(f"games must name from 1 to {_MOST_GAMES:,} games at a time.")
    numbers = sorted({whole_number("each of games", game, 0) for game in listed})
    from parlour.play import table_of_moves  # It loads Numba, which a query has no use for.

    table = table_of_moves(
        workspace_at(workspace), config_id, numbers, trust=trust, may_lack=games is _FIRST_GAMES
    )
    frame: DataFrame = table.to_pandas()
    return frame


@checked
def report(
    *, workspace: Location | None = None, output: Location | None = None, run: str | None = None
) -> Report:
    """Writes all current results, or one run's, as an HTML page, which a notebook displays."""
    return Report(write_report(workspace_at(workspace), Path(output) if output else None, run))


@checked
def plot(
    game: str, *, workspace: Location | None = None, output: Location | None = None, **keys: Any
) -> Any:
    """Draws stored results with their intervals, and gives the Matplotlib figure.

    The keys are those of `parlour plot`: `plot("the_game", x="hand_size", series="min_play")`.
    """
    return draw_plot(game, keys, workspace_at(workspace), Path(output) if output else None)
