"""Finds the workspace, the sweep and the cluster that the user means."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.base import BadInput, quoted, tell, unknown
from parlour.warehouse import Workspace

if TYPE_CHECKING:
    from parlour.flows.runtime.running import RunOptions
    from parlour.tasks.sweeps import Sweep

Location = str | os.PathLike[str]
_MOST_WORKERS = 1024


def workspace_at(given: Location | None, warn: Callable[[str], None] | None = None) -> Workspace:
    root = Path(given or os.environ.get("PARLOUR_WORKSPACE") or "results")
    return Workspace(root, warn or (lambda text: tell(f"Warning: {text}")))


def run_options(
    workspace: Location | None, workers: int | None = None, scheduler: str | None = None
) -> RunOptions:
    from parlour.flows.runtime.display import Display
    from parlour.flows.runtime.running import RunOptions
    from parlour.tasks.sweeps import whole_number

    if workers is not None:
        workers = whole_number("workers", workers, 1, _MOST_WORKERS)
        if scheduler:
            raise BadInput("give either workers or scheduler: an existing cluster has its own.")
    else:
        scheduler = scheduler or os.environ.get("DASK_SCHEDULER_ADDRESS")
    if scheduler and not scheduler.rpartition(":")[2].isdigit():
        raise BadInput(f"a scheduler's address reads tcp://HOST:PORT, got {quoted(scheduler)}.")
    display = Display()
    return RunOptions(workspace_at(workspace, display.warn), display, workers, scheduler)


def built_in_sweeps() -> dict[str, Path]:
    return {
        file.stem: file for file in sorted(Path(str(files("parlour")), "sweeps").glob("*.toml"))
    }


def sweep_file(given: Location) -> Path:
    """A file, or else a built-in sweep's."""
    from parlour.tasks.sweeps import plain_name

    file, built_in = Path(given).expanduser(), built_in_sweeps()
    try:
        if file.exists() and not file.is_dir():
            return file
        if (known := plain_name(given).replace("_", "-")) in built_in:
            return built_in[known]
        nearby = [str(other) for other in sorted(file.parent.glob("*.toml"))[:20]]
    except OSError as error:
        raise BadInput(f"{file}: cannot be read: {error.strerror}.") from None
    missing = "is a folder" if file.is_dir() else "no such file"
    raise BadInput(
        f"{file}: {missing}, and an {unknown('sweep', str(given), [*nearby, *built_in])}"
    )


def sweep_at(given: Location, stop_after: str | None = None) -> Sweep:
    from dataclasses import replace

    from parlour.tasks.sweeps import duration, read_sweep

    seconds = None if stop_after is None else duration("stop_after", stop_after)
    sweep = read_sweep(sweep_file(given), str(given))
    return replace(sweep, stop_after=seconds or sweep.stop_after)
