"""Reads and loads users' strategy files."""

from .data_files import DataFile as DataFile
from .finding_data import watching_files as watching_files
from .sources import Plugin as Plugin
