from .arrays import Packed as Packed, pack as pack, unpack as unpack
from .budget import SolveBudget as SolveBudget
from .checks import Check as Check, is_recorded as is_recorded, last_check as last_check
from .checks import next_check as next_check, with_check as with_check
from .problem import Problem as Problem
from .solution_tables import Listed as Listed, ListedTurn as ListedTurn, listed_of as listed_of
from .solution_tables import solution_of as solution_of, with_total_gain as with_total_gain
from .solver import PROGRAM_BYTES as PROGRAM_BYTES, Assignment as Assignment
from .solver import BundleTables as BundleTables, Solver as Solver, SolveState as SolveState
from .solver import is_small as is_small
