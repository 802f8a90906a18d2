from .environments import gymnasium_env as gymnasium_env, pettingzoo_env as pettingzoo_env
from .experiments import make_card as make_card, run_block as run_block
from .experiments import run_comparison as run_comparison, run_on_dask as run_on_dask
from .experiments import run_search as run_search
from .playing import ask as ask, review as review, start as start, table as table
from .queries import advise as advise, moves as moves, plot as plot, policy as policy
from .queries import report as report, sql as sql
from .runs import card as card, compare as compare, exploit as exploit, playtest as playtest
from .runs import run as run, simulate as simulate, solve as solve, tournament as tournament
from .runs import train as train, tune as tune
