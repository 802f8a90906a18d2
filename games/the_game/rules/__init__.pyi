from .cards import ALL_CARDS as ALL_CARDS, DECK_SIZE as DECK_SIZE, FAR as FAR
from .cards import HIGHEST_CARD as HIGHEST_CARD, LOWEST_CARD as LOWEST_CARD, NO_CARDS as NO_CARDS
from .cards import Cards as Cards, above as above, below as below, highest as highest
from .cards import lowest as lowest, mirrored as mirrored, only as only, ten_higher as ten_higher
from .cards import ten_lower as ten_lower
from .engine import LOG_SHAPE as LOG_SHAPE, cards_of as cards_of, game_loop as game_loop
from .engine import seen as seen
from .moves import END_TURN as END_TURN, FIRE_CARDS as FIRE_CARDS, PASS as PASS, PILES as PILES
from .moves import TRICK as TRICK, ahead as ahead, between as between, card_at as card_at
from .moves import card_of as card_of, direction as direction, gap as gap
from .moves import holds_trick as holds_trick, is_burning as is_burning, must_cover as must_cover
from .moves import pile_of as pile_of, play as play, playable as playable
from .moves import smallest_gap as smallest_gap, unpaired as unpaired, unseen as unseen
from .notation import card_in_words as card_in_words, read_move as read_move, spelt as spelt
from .notation import spelt_signals as spelt_signals
from .options import TheGameRules as TheGameRules
from .signals import BAD_MOVE as BAD_MOVE, CLAIM as CLAIM, GOOD_MOVE as GOOD_MOVE, STUCK as STUCK
from .signals import level_of as level_of, loudest as loudest, signal as signal
from .stack_lists import SLOTS as SLOTS, card_slots as card_slots, int_slots as int_slots
from .stack_lists import slots_like as slots_like
from .state import TheGameState as TheGameState
from .table import TheGameTable as TheGameTable
from .view import FIRST_TOPS as FIRST_TOPS, SILENCE as SILENCE, BySeat as BySeat
from .view import Ruleset as Ruleset, StartView as StartView, Tops as Tops, View as View
