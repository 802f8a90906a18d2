from .card_counter import Prices as Prices, counted_line as counted_line
from .card_counter import play_by_counting as play_by_counting
from .card_counter import signal_by_counting as signal_by_counting
from .counter_search import KEPT_MOVES as KEPT_MOVES, first_move as first_move
from .counter_spots import in_order as in_order
from .counter_weights import HASTY_PRICES as HASTY_PRICES, PRICES as PRICES
from .counter_weights import counting_in_silence as counting_in_silence
from .counter_weights import counting_with_signals as counting_with_signals
from .study_rules import best_opening as best_opening, claim_trick_piles as claim_trick_piles
from .study_rules import cover_fire as cover_fire, play_best_plan as play_best_plan
from .study_rules import play_close_card as play_close_card
from .study_rules import play_plan_around_claims as play_plan_around_claims
from .study_rules import play_plan_by_signals as play_plan_by_signals
from .study_rules import play_smallest_gap as play_smallest_gap, play_trick as play_trick
from .study_rules import signal_bad_move as signal_bad_move, signal_good_moves as signal_good_moves
from .study_rules import signal_stuck as signal_stuck, stop_if_allowed as stop_if_allowed
