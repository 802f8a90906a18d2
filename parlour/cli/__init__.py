"""The `parlour` commands."""

from .app import run_command as run_command
