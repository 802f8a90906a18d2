from .compiling import CompiledPlayers as CompiledPlayers, compile_players as compile_players
from .compiling import players_of as players_of, strategy_in as strategy_in, table_for as table_for
from .failures import WORKING_OUT as WORKING_OUT, Fault as Fault, StrategyFailed as StrategyFailed
from .failures import blaming_rival as blaming_rival, blaming_strategies as blaming_strategies
from .failures import failure as failure, rival_failure as rival_failure, suspects as suspects
from .forfeits import FORFEITED as FORFEITED, ForfeitingTable as ForfeitingTable
from .forfeits import forfeiting as forfeiting, has_forfeits as has_forfeits
from .guarded_process import TIME_LIMIT as TIME_LIMIT, dismiss_guards as dismiss_guards
from .guarded_process import fetch_data as fetch_data, guarded as guarded
from .guarded_process import here_or_guarded as here_or_guarded
from .observing import Observer as Observer
from .vetting import Trial as Trial, as_vetted as as_vetted, departs as departs
from .vetting import known_to_depart as known_to_depart, refuse_unfit as refuse_unfit
from .vetting import refuse_unless_ruled as refuse_unless_ruled, trials_of as trials_of
from .vetting import vetted as vetted
