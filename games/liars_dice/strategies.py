"""The built-in strategies."""

from parlour.games.liars_dice.bots import Bot, follow_the_card, guess_at_random
from parlour.games.liars_dice.bots import infer_from_last_bid, move_at_random, play_in_character
from parlour.games.liars_dice.bots import play_the_odds, profile_the_rivals, read_the_table
from parlour.games.liars_dice.learning import play_as_trained
from parlour.games.liars_dice.search import search_the_round
from parlour.games.liars_dice.solving import play_the_solution

STRATEGIES = {
    "random": Bot(move_at_random, guess=guess_at_random),
    "odds": Bot(play_the_odds),
    "personality": Bot(play_in_character),
    "inference": Bot(infer_from_last_bid),
    "reader": Bot(read_the_table),
    "profiler": Bot(profile_the_rivals),
    "solved": Bot(play_the_solution),
    "learned": Bot(play_as_trained),
    "card": Bot(follow_the_card),
    "searcher": Bot(search_the_round),
}
