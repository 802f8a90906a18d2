from .api import advise as advise, ask as ask, card as card, compare as compare, exploit as exploit
from .api import moves as moves, playtest as playtest, plot as plot, policy as policy
from .api import report as report, review as review, run as run, simulate as simulate
from .api import solve as solve, sql as sql, start as start, table as table
from .api import tournament as tournament, train as train, tune as tune
from .base import BadInput as BadInput, WorkFailed as WorkFailed
