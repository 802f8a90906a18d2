from .api import advise as advise, ask as ask, card as card, compare as compare, exploit as exploit
from .api import moves as moves, plot as plot, policy as policy, report as report, review as review
from .api import run as run, simulate as simulate, solve as solve, sql as sql, start as start
from .api import table as table, tournament as tournament, train as train, tune as tune
from .base import BadInput as BadInput, WorkFailed as WorkFailed
