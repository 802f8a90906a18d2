"""Finds the sweep that the user means."""

import os
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from parlour.base import BadInput, Location, storable, unknown
from parlour.tasks.keys import duration, plain_name
from parlour.tasks.sweeps.notifying import without_addresses
from parlour.tasks.sweeps.reading import read_sweep, sweep_of_document
from parlour.tasks.sweeps.sweep import Sweep
from parlour.tasks.sweeps.sweep_text import text_of_document


def built_in_sweeps() -> dict[str, Path]:
    return {
        file.stem: file for file in sorted(Path(str(files("parlour")), "sweeps").glob("*.toml"))
    }


def sweep_file(given: Location) -> Path:
    """A file, or else a built-in sweep's."""
    file, built_in = Path(given).expanduser(), built_in_sweeps()
    try:
        if file.exists() and not file.is_dir():
            return file
        if (known := plain_name(given).replace("_", "-")) in built_in:
            return built_in[known]
        nearby = [str(other) for other in sorted(file.parent.glob("*.toml"))[:20]]
    except OSError as error:
        raise BadInput(f"{given}: cannot be read: {error.strerror}.") from None
    missing = "is a folder" if file.is_dir() else "no such file"
    raise BadInput(
        f"{given}: {missing}, and an {unknown('sweep', str(given), [*nearby, *built_in])}"
    )


def sweep_at(given: Location | Mapping[str, Any], stop_after: str | None = None) -> Sweep:
    """Reads a sweep from a file, a built-in sweep's name, or what such a file would hold."""
    seconds = None if stop_after is None else duration("stop_after", stop_after)
    if isinstance(given, Mapping):
        sweep = sweep_of_document(given, "sweep", Path(), "the sweep")
        sweep = replace(sweep, text=text_of_document(given))
    else:
        sweep = read_sweep(sweep_file(given), str(given))
    source = without_addresses(given) if isinstance(given, Mapping) else storable(os.fspath(given))
    return replace(sweep, stop_after=seconds or sweep.stop_after, source=source)
