"""The built-in strategies."""

from parlour.games.coin_game.bots import Bot, guess_at_random, guess_the_likeliest, read_the_guesses
from parlour.games.coin_game.solved_bot import guess_as_solved, hide_as_solved

STRATEGIES = {
    "random": Bot(guess_at_random),
    "likeliest": Bot(guess_the_likeliest),
    "reader": Bot(read_the_guesses),
    "solved": Bot(guess_as_solved, hide=hide_as_solved),
}
