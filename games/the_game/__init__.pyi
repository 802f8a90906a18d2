from .bots import best_opening as best_opening, claim_trick_piles as claim_trick_piles
from .bots import cover_fire as cover_fire, play_best_plan as play_best_plan
from .bots import play_by_counting as play_by_counting, play_close_card as play_close_card
from .bots import play_plan_around_claims as play_plan_around_claims
from .bots import play_plan_by_signals as play_plan_by_signals
from .bots import play_smallest_gap as play_smallest_gap, play_trick as play_trick
from .bots import signal_bad_move as signal_bad_move, signal_by_counting as signal_by_counting
from .bots import signal_good_moves as signal_good_moves, signal_stuck as signal_stuck
from .bots import stop_if_allowed as stop_if_allowed
from .rules import BAD_MOVE as BAD_MOVE, CLAIM as CLAIM, END_TURN as END_TURN
from .rules import FIRE_CARDS as FIRE_CARDS, GOOD_MOVE as GOOD_MOVE, PASS as PASS, PILES as PILES
from .rules import STUCK as STUCK, Cards as Cards, Ruleset as Ruleset, StartView as StartView
from .rules import View as View, ahead as ahead, between as between, card_at as card_at
from .rules import card_of as card_of, gap as gap, highest as highest, holds_trick as holds_trick
from .rules import is_burning as is_burning, level_of as level_of, loudest as loudest
from .rules import lowest as lowest, must_cover as must_cover, only as only, pile_of as pile_of
from .rules import play as play, playable as playable, signal as signal
from .rules import smallest_gap as smallest_gap, unpaired as unpaired, unseen as unseen
from .strategies import play_deck as play_deck
