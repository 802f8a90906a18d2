from .api import advise as advise, ask as ask, card as card, compare as compare, exploit as exploit
from .api import gymnasium_env as gymnasium_env, moves as moves, pettingzoo_env as pettingzoo_env
from .api import playtest as playtest, plot as plot, policy as policy, report as report
from .api import review as review, run as run, simulate as simulate, solve as solve, sql as sql
from .api import start as start, table as table, tournament as tournament, train as train
from .api import tune as tune
from .base import BadInput as BadInput, WorkFailed as WorkFailed
