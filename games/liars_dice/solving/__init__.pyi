from .layout import DuelLayout as DuelLayout, DuelRules as DuelRules, rounds_of as rounds_of
from .move_values import values_of_moves as values_of_moves
from .policy_tables import OFF_TREE as OFF_TREE, move_on as move_on, page_for as page_for
from .policy_tables import play_the_solution as play_the_solution
from .policy_tables import policy_tables_of as policy_tables_of
from .whole_games import MATCH_CHARTS as MATCH_CHARTS, MATCHES as MATCHES
from .whole_games import WHOLE_GAMES as WHOLE_GAMES
