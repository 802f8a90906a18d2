"""Short ways to seat a team at The Game."""

import random

import numpy as np
from tables import quickened

from parlour.games.compiler.seats import Player, Seats
from parlour.games.contract.engine import root_key
from parlour.games.the_game import END_TURN, Cards, View, card_of, pile_of
from parlour.games.the_game.game import GAME
from parlour.games.the_game.rules.options import TheGameRules
from parlour.games.the_game.strategies import STRATEGIES

STUDY = ["simple", "simple_signals", "best", "best_signals", "best_full_signals"]


def built_in(name, **values):
    return Player(name, STRATEGIES[name], quickened(GAME.name, name) | values)


def table_of(team, *, seed=0, interpreted=False, **options):
    rules = TheGameRules(players=len(team), **options)
    seats = Seats(team, interpreted=interpreted)
    return GAME.simulation.table(rules, root_key(GAME.name, seed), seats)


def cards_left(table, games, first=0):
    return table.play(first, games, np.zeros(1, np.int64))["cards_left"]


def shuffled(seed):
    return random.Random(seed).sample(range(2, 100), 98)


def record(table, deck):
    """The cards left and the moves, in the form that the twin gives them."""
    left, log = table.moves_on(deck)
    return left, [
        (seat,) if move == END_TURN else (seat, card_of(move), pile_of(move)) for seat, move in log
    ]


def view_of(hand, tops=(1, 1, 100, 100), played=(), **fields):
    """The start of a turn in a game for two."""
    view = View(Cards(hand), tops, Cards(played), 0, 2, 50, 2, (len(hand), 7, 0, 0, 0), (0,) * 5)
    return view._replace(**fields)
