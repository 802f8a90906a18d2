"""Reads and loads users' strategy files."""

from .data_files import DataFile as DataFile
from .sources import Plugin as Plugin
from .uncounted_files import FileWatch as FileWatch, UncountedFile as UncountedFile
