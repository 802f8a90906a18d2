from .engine import TALLIES as TALLIES, Ending as Ending, GameArrays as GameArrays
from .engine import Moment as Moment, Setup as Setup, Stage as Stage, answer_to as answer_to
from .engine import begin_game as begin_game, begin_round as begin_round
from .engine import bid_to_the_end as bid_to_the_end, change_of_dice as change_of_dice
from .engine import die_face as die_face, duel_at as duel_at, end_round as end_round
from .engine import ending_of as ending_of, found_at as found_at, found_for as found_for
from .engine import hand_key as hand_key, in_game as in_game, legal_move as legal_move
from .engine import make_move as make_move, opening_of as opening_of, play_game as play_game
from .engine import round_key as round_key, set_up as set_up, stage_with as stage_with
from .engine import view_at as view_at, view_with as view_with
from .illegal_moves import MOST_ROUNDS as MOST_ROUNDS, why_no_calza as why_no_calza
from .options import MOST_DICE as MOST_DICE, MOST_PLAYERS as MOST_PLAYERS
from .options import MOST_SOLVED_DICE as MOST_SOLVED_DICE, BiddingRule as BiddingRule
from .options import LiarsDiceRules as LiarsDiceRules, perudo_options as perudo_options
from .options import refuse_perudo_without_wild_ones as refuse_perudo_without_wild_ones
from .options import wild_face_of as wild_face_of
from .past_rounds import NOBODY as NOBODY, earlier_round as earlier_round, read_round as read_round
from .past_rounds import revealed as revealed
from .refusals import bid_with_its_fault as bid_with_its_fault
from .state import DiceState as DiceState
from .table import LiarsDiceTable as LiarsDiceTable, metrics_of_state as metrics_of_state
from .typed_moves import DICE as DICE, FACE as FACE, HAS as HAS, NUMBER as NUMBER
from .typed_moves import ONES_IN_PERUDO as ONES_IN_PERUDO, OPENS as OPENS, PLURAL as PLURAL
from .typed_moves import answer_in as answer_in, bid_in as bid_in, dice_of_text as dice_of_text
from .typed_moves import move_pattern as move_pattern, number_of as number_of
from .typed_moves import palifico_in_words as palifico_in_words, read_bid_list as read_bid_list
from .typed_moves import read_dice as read_dice, read_move as read_move, tidied as tidied
from .typed_moves import with_digits as with_digits
from .view import BYTE as BYTE, CALL as CALL, CALZA as CALZA, GUESS as GUESS, MOVE as MOVE
from .view import TAIL_COLUMNS as TAIL_COLUMNS, TAIL_ROWS as TAIL_ROWS, Bid as Bid, Duel as Duel
from .view import EarlierRound as EarlierRound, View as View, bid_code as bid_code
from .view import can_bid as can_bid, count_for as count_for, dice_in as dice_in
from .view import dice_of as dice_of, earlier_bid as earlier_bid, is_legal as is_legal
from .view import lowest_bid as lowest_bid, lowest_quantity as lowest_quantity, matches as matches
from .view import may_choose_face as may_choose_face, move_name as move_name
from .view import move_named as move_named, next_seat as next_seat, rivals_of as rivals_of
from .view import seat_after as seat_after, seat_before as seat_before, wild_after as wild_after
