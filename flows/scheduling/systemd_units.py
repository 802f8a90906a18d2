"""Writes the systemd user unit that keeps a schedule served."""

import os
import re
import sys
from dataclasses import asdict
from pathlib import Path

from parlour.base import BadInput, plain, quoted
from parlour.flows.scheduling.serving import Schedule

ENVIRONMENT_FILE = ".config/parlour/environment"
"""Under the user's home. Variables can hold secrets, so they stay out of the unit."""
_VARIABLES = re.compile("PARLOUR_NOTIFY|(PREFECT|DASK)_.*|(https?|all|no)_proxy", re.IGNORECASE)
_COPIED = (
    "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PYTHONUTF8", "PARLOUR_CACHE", "XDG_CACHE_HOME",
    "SLURM_CONF", "KUBECONFIG",
)  # fmt: skip
"""The shell's variables that say where programs and their files are. None is a secret."""


def unit_name(schedule: Schedule) -> str:
    return f"parlour-{schedule.key}.service"


def unit_of(schedule: Schedule) -> str:
    given = asdict(schedule.timetable) | {"stop_after": schedule.stop_after}
    given |= schedule.options.flow_parameters
    words = ["-P", "-m", "parlour", "schedule", str(schedule.file)]
    for name, value in given.items():
        words += [f"--{name.replace('_', '-')}", str(value)] if value else []
    command = [_word(sys.executable), *(_word(word).replace("$", "$$") for word in words)]
    copied = [_word(f"{name}={os.environ[name]}") for name in _COPIED if name in os.environ]
    return f"""\
[Unit]
Description=Parlour schedule {schedule.key}

[Service]
WorkingDirectory={_folder(Path.cwd())}
Environment={" ".join(copied)}
EnvironmentFile=-%h/{ENVIRONMENT_FILE}
ExecStart={" ".join(command)}
Restart=always
RestartSec=60
KillMode=mixed
OOMPolicy=continue
TimeoutStopSec=30
SuccessExitStatus=130

[Install]
WantedBy=default.target"""


def variables_in_use() -> list[str]:
    """The names of those that bear on a schedule here, and that a unit would not inherit."""
    return sorted(name for name in os.environ if _VARIABLES.fullmatch(name))


def _word(text: str) -> str:
    if re.fullmatch(r"[\w./:=@+-]+", text):
        return text
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("%", "%%")
    return f'"{plain(escaped)}"'.replace("\n", r"\n")


def _folder(folder: Path) -> str:
    """This setting knows no quotes."""
    text = str(folder)
    if plain(text) != text or "\n" in text or text.endswith((" ", "\t", "\\")):
        raise BadInput(f"a systemd unit cannot name the folder {quoted(text)}. Go to another.")
    return text.replace("%", "%%")
