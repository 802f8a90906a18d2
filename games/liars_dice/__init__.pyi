from .bots import Bot as Bot, bid_chance as bid_chance
from .bots import bid_chance_given_last as bid_chance_given_last, chance_called as chance_called
from .bots import chance_true as chance_true, chance_true_given_bid as chance_true_given_bid
from .bots import exact_chance as exact_chance, match_chance as match_chance
from .bots import safest_raise as safest_raise
from .rules import CALL as CALL, CALZA as CALZA, Bid as Bid, Duel as Duel
from .rules import EarlierRound as EarlierRound, View as View, can_bid as can_bid
from .rules import earlier_bid as earlier_bid, earlier_round as earlier_round
from .rules import lowest_bid as lowest_bid, matches as matches, next_seat as next_seat
from .rules import revealed as revealed
