"""Reads and loads users' strategy files."""

from .data_files import DataFile as DataFile, folder_with as folder_with
from .finding_data import absolute as absolute, copies_of as copies_of
from .game_files import GameFile as GameFile, authors_fault as authors_fault
from .game_files import carried_game as carried_game
from .sources import Plugin as Plugin
from .uncounted_files import FileWatch as FileWatch, UncountedFile as UncountedFile
