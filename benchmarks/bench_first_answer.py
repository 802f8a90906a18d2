"""How long a first command takes with nothing compiled, beside the latest release."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from bench_release import RELEASE, ROOT, release_settings
from commands import parlour, scratch
from measuring import report

from parlour.games.contract.registry import all_games

TURNS = 2
GAMES = all_games()
# Each command, and how many times as quick as the release it must be.
COMMANDS = [
    (f"advise perudo {GAMES['liars_dice'].advising.example}", 2),
    (f"advise the_game {GAMES['the_game'].advising.example}", 2),
    ("simulate perudo strategy=learned games=1000", 2),
    ("simulate the_game strategy=counter games=1000", 2),
]


def first_seconds(command: str, settings: dict[str, str]) -> float:
    with scratch():
        cache = {"PARLOUR_CACHE": str(Path("cache").absolute())}
        return parlour(*command.split(), settings=settings | cache).seconds
