"""The hand-written strategies of Liar's Dice, and the odds that they play by."""

from .card import card_for as card_for, follow_the_card as follow_the_card
from .odds import bid_chance as bid_chance, bid_chance_given_last as bid_chance_given_last
from .odds import chance_called as chance_called, chance_true as chance_true
from .odds import chance_true_given_bid as chance_true_given_bid, exact_chance as exact_chance
from .odds import face_odds as face_odds, match_chance as match_chance, tail as tail
from .profiler import PROFILES_SIZE as PROFILES_SIZE, profile_the_rivals as profile_the_rivals
from .profiler import weigh_by_profiles as weigh_by_profiles
from .reader import JUMP as JUMP, best_move as best_move, read_the_table as read_the_table
from .reader import weigh_bids as weigh_bids
from .simple import Bot as Bot, calza_prize as calza_prize, guess_at_random as guess_at_random
from .simple import guess_the_middle as guess_the_middle
from .simple import infer_from_last_bid as infer_from_last_bid, move_at_random as move_at_random
from .simple import must_call as must_call, must_raise as must_raise
from .simple import play_in_character as play_in_character, play_the_odds as play_the_odds
from .simple import safest_raise as safest_raise
