from .endgames import endgames_of as endgames_of, is_quick_to_solve as is_quick_to_solve
from .endgames import round_of_two as round_of_two
from .layout import DuelLayout as DuelLayout, DuelRules as DuelRules, rounds_of as rounds_of
from .move_values import values_of_moves as values_of_moves
from .policy_tables import OFF_TREE as OFF_TREE, chance_on as chance_on, has_solve as has_solve
from .policy_tables import move_on as move_on, page_for as page_for
from .policy_tables import play_the_solution as play_the_solution
from .policy_tables import policy_tables_of as policy_tables_of
from .whole_games import MATCH_CHARTS as MATCH_CHARTS, MATCHES as MATCHES
from .whole_games import WHOLE_GAMES as WHOLE_GAMES
