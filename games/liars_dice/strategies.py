"""The built-in strategies."""

from parlour.games.liars_dice.bots import (
    Bot,
    guess_at_random,
    infer_from_last_bid,
    move_at_random,
    play_in_character,
    play_the_odds,
)
from parlour.games.liars_dice.card import follow_the_card
from parlour.games.liars_dice.learned_bot import play_as_trained
from parlour.games.liars_dice.profiler_bot import profile_the_rivals
from parlour.games.liars_dice.reader_bot import read_the_table
from parlour.games.liars_dice.solved_bot import play_the_solution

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
}
