"""The functions that `parlour` exports.

Each takes `workspace`, which defaults to `PARLOUR_WORKSPACE` and then to `./results`. It raises
`BadInput` before it has changed anything, or `WorkFailed` with what was finished stored.
"""

from .asking import advise as advise
from .asking import moves as moves
from .asking import policy as policy
from .asking import report as report
from .asking import sql as sql
from .running import compare as compare
from .running import exploit as exploit
from .running import run as run
from .running import simulate as simulate
from .running import solve as solve
from .running import tournament as tournament
from .running import tune as tune
