from .block import Solve as Solve, SolveBlock as SolveBlock
from .named_solves import named_solve as named_solve
from .solvers import SOLVERS as SOLVERS, current_revisions as current_revisions
from .solvers import sound_revisions as sound_revisions
from .solving_first import PoliciesToPlay as PoliciesToPlay
