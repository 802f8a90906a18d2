"""Turns engines and strategies into machine code, and joins the two."""

from .data_files import data_file as data_file
from .exponential import exp as exp
from .kernels import borrowing as borrowing, compiled as compiled, kernel as kernel
from .kernels import native as native
from .large_arrays import array_digest as array_digest
from .linking import compiled_address as compiled_address
from .questions import ADDRESSES as ADDRESSES, PASS as PASS, Answer as Answer, Answers as Answers
from .questions import Question as Question, View as View
from .read_only_arrays import lend as lend, lend_table as lend_table
from .seats import Player as Player, Seats as Seats, forget as forget
from .second_process import EmptySeats as EmptySeats, compiling_ahead as compiling_ahead
from .separate_kernels import separate_helper as separate_helper, separate_kernel as separate_kernel
from .strategy import ByPlayers as ByPlayers, Memory as Memory, Parameter as Parameter
from .strategy import PolicyTables as PolicyTables, Rule as Rule, Strategy as Strategy
from .strategy import Weights as Weights, about_of as about_of, rule as rule
from .vectors import HALF_WIDE as HALF_WIDE, LANES as LANES, WIDE as WIDE, Cells as Cells
from .vectors import filled as filled, larger as larger, load as load, load_half as load_half
from .vectors import load_wide as load_wide, multiply_add as multiply_add, rounded as rounded
from .vectors import store as store, total as total, where_above as where_above
from .vectors import wide_zeros as wide_zeros
