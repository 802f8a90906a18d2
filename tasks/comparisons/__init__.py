"""Sets strategies side by side on the same deals, for `compare` and for searches."""

from .comparison import Comparison as Comparison
from .contest import Contest as Contest, Pair as Pair, Written as Written
from .contest import figure_named as figure_named
