from .rivals import rate_rivals as rate_rivals
from .shared_deals import rate_by_figure as rate_by_figure
from .standings import BATCHES as BATCHES
from .standings import Batches as Batches
from .standings import Standings as Standings
