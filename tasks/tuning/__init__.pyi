from .search import ROUND as ROUND
from .search import Search as Search
from .search import TrialJob as TrialJob
from .search import Values as Values
