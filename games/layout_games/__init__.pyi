from .advice import LayoutAdvising as LayoutAdvising
from .agent_policies import policies_of_agent as policies_of_agent
from .mix import SOLVE_KEYS as SOLVE_KEYS, SOLVED as SOLVED, Mix as Mix
from .policies import infosets_of as infosets_of, policy_of as policy_of
from .simulation import LayoutSimulation as LayoutSimulation, completed as completed
from .state import LayoutState as LayoutState
from .words import LayoutWords as LayoutWords
