from .compiling import CompiledPlayers as CompiledPlayers, compile_players as compile_players
from .compiling import players_of as players_of, strategy_in as strategy_in, table_for as table_for
from .failures import WORKING_OUT as WORKING_OUT, blaming_rival as blaming_rival
from .failures import blaming_strategies as blaming_strategies, failure as failure
from .failures import rival_failure as rival_failure, suspects as suspects
from .guarded_process import TIME_LIMIT as TIME_LIMIT, dismiss_guards as dismiss_guards
from .guarded_process import fetch_data as fetch_data, guarded as guarded
from .guarded_process import here_or_guarded as here_or_guarded
from .vetting import refuse_unfit as refuse_unfit, refuse_unless_ruled as refuse_unless_ruled
from .vetting import vetted as vetted
