"""Turns engines and strategies into machine code, and joins the two."""

from .data_files import data_file as data_file
from .kernels import borrowing as borrowing
from .kernels import compiled as compiled
from .kernels import kernel as kernel
from .kernels import native as native
from .large_arrays import array_digest as array_digest
from .linking import compiled_address as compiled_address
from .questions import PASS as PASS
from .questions import Answer as Answer
from .questions import Answers as Answers
from .questions import Question as Question
from .questions import View as View
from .read_only_arrays import lend as lend
from .read_only_arrays import lend_table as lend_table
from .seats import Player as Player
from .seats import Seats as Seats
from .seats import forget as forget
from .strategy import Book as Book
from .strategy import ByPlayers as ByPlayers
from .strategy import Memory as Memory
from .strategy import Parameter as Parameter
from .strategy import PolicyTables as PolicyTables
from .strategy import Rule as Rule
from .strategy import Strategy as Strategy
from .strategy import about_of as about_of
from .strategy import rule as rule
