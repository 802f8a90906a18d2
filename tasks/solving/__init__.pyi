from .block import SolveBlock as SolveBlock
from .solvers import SOLVERS as SOLVERS
from .solvers import current_revisions as current_revisions
from .solving_first import PoliciesToPlay as PoliciesToPlay
