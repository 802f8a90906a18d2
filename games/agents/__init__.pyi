from .advice import SearchAdvising as SearchAdvising
from .chances import chances_of as chances_of
from .context import GameContext as GameContext
from .faults import MOST_MOVES as MOST_MOVES, GameFault as GameFault, SeatFault as SeatFault
from .faults import deed_of as deed_of, stuck as stuck
from .mcts import MCTS as MCTS
from .observing import Mask as Mask, Observation as Observation, Observer as Observer
from .observing import PolicyAgent as PolicyAgent
from .playtest_table import PlaytestTable as PlaytestTable, has_rivals as has_rivals
from .seats import StateSeats as StateSeats, legal as legal, values_of as values_of
from .strategies import RANDOM as RANDOM, Agent as Agent, Chooser as Chooser
from .strategies import StateStrategy as StateStrategy
from .table import COMMON as COMMON, StateTable as StateTable, is_by_state as is_by_state
from .table import strategies_of as strategies_of, table_of as table_of
