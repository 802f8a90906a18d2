from .block import SimulateBlock as SimulateBlock, configuration_of as configuration_of
from .block import games_budget as games_budget, refuse_unknown_keys as refuse_unknown_keys
from .budget import GamesBudget as GamesBudget
from .chunk import Played as Played
from .job import MissingGames as MissingGames, SimulationJob as SimulationJob
from .job import judged_at as judged_at
from .matchups import Matchup as Matchup, ReadDifferences as ReadDifferences, Sample as Sample
from .matchups import Term as Term, leads_in as leads_in
from .races import Side as Side, lead_at_table as lead_at_table, race_key as race_key
from .races import races_among as races_among, sides_at as sides_at
from .request import GamesRequest as GamesRequest
from .seating import Play as Play, named_solves as named_solves, policies_first as policies_first
from .seating import policies_to_solve as policies_to_solve, seated as seated
from .seating import seated_like as seated_like, with_best_policies as with_best_policies
from .seating import with_stored_policies as with_stored_policies
from .worker_calls import compile_engine as compile_engine, compile_kernels as compile_kernels
