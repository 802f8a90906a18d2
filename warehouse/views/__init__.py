"""All SQL that is not one game's own."""

from .catalog import Catalog as Catalog
from .comparisons import differences_sql as differences_sql, exact_sql as exact_sql
from .comparisons import paired_sql as paired_sql
from .core import MACROS as MACROS
from .descriptions import FigureColumn as FigureColumn, OptionColumn as OptionColumn
from .descriptions import SimulatedGame as SimulatedGame, SolvedGame as SolvedGame, View as View
from .descriptions import shared_options as shared_options
from .playtests import PLAYTEST_COLUMNS as PLAYTEST_COLUMNS
from .solves import SOLVE_TABLES as SOLVE_TABLES
from .tournaments import duels_sql as duels_sql, scores_sql as scores_sql
