"""What `parlour schedule` tells the processes that serve and run its deployment."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from parlour.tasks.sweeps import Notifying

TIME_TO_STORE = 8.0
"""The seconds that those processes are given to end."""
_VARIABLE = "PARLOUR_SCHEDULE"


class Pause(BaseModel):
    """The two switches by which Prefect's UI stops a schedule."""

    of_deployment: bool = False
    of_schedule: bool = False

    def __bool__(self) -> bool:
        return self.of_deployment or self.of_schedule


class ScheduleOrders(BaseModel):
    key: str
    """Names the deployment, and the schedule's files in the workspace."""
    name: str
    folder: Path
    """Where the command was given, so that relative paths mean at night what they did by day."""
    workspace: Path
    cron: str
    timezone: str
    parameters: dict[str, Any]
    """Those of the scheduled runs of `run_sweep`."""
    unserved: datetime
    """The first time that is due and that no run has been made for."""
    ask_every: float
    """The seconds between the runner's requests for runs that are due."""
    pause: Pause
    notifying: Notifying
    """That of the sweep as the schedule began, for when an edit has made the file unreadable."""

    @property
    def environment(self) -> dict[str, str]:
        return {_VARIABLE: self.model_dump_json()}

    @classmethod
    def in_environment(cls) -> Self | None:
        return cls.model_validate_json(os.environ[_VARIABLE]) if _VARIABLE in os.environ else None
