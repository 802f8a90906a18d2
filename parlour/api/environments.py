"""The functions that give a game as an environment for reinforcement learning."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pydantic import SkipValidation

from parlour.api.validation import checked
from parlour.base import BadInput, Location
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.environments import OneSeatEnv, WholeTableEnv
else:
    OneSeatEnv = WholeTableEnv = Any  # They load only with the extra.


@checked
def pettingzoo_env(game: str, *, render_mode: str | None = None, **rules: Any) -> WholeTableEnv:
    """Gives a game as PettingZoo's AEC environment, with an agent in each seat and action masks."""
    _require("pettingzoo")
    from parlour import environments

    return environments.WholeTableEnv(environments.whole_tables(game, rules), render_mode)


@checked
def gymnasium_env(
    game: str,
    rivals: SkipValidation[str | Mapping[str, Any] | Sequence[Any] | None] = None,
    *,
    seat: SkipValidation[int] = 0,
    render_mode: str | None = None,
    workspace: Location | None = None,
    **rules: Any,
) -> OneSeatEnv:
    """Gives one seat of a game as Gymnasium's environment, with `action_masks()`.

    `rivals` is a strategy for all the other seats, or a list with one for each. Without it, they
    have the game's default strategy. Any solve or training that they need is made first.
    """
    _require("gymnasium")
    from parlour import environments

    episodes = environments.among_rivals(game, rules, rivals, seat, workspace_at(workspace))
    return environments.OneSeatEnv(episodes, render_mode)


def _require(package: str) -> None:
    if not find_spec(package):
        raise BadInput(
            f"an environment needs {package}, which is in the extra parlour[rl]. In your clone of "
            'Parlour, run: pip install -c constraints.txt ".[rl]"'
        )
