"""Spoof on lists and exact fractions: slow, and written straight from the rules."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

from parlour.games.coin_game.engine import first_guesser, place_by_lot


def best_guesses(hand, earlier, players, coins, weigh=lambda _place, _held: 1):
    """The free totals that are likeliest, with each other player's hand weighed so."""
    chances = Counter()
    for others in product(range(coins + 1), repeat=players - 1):
        chances[hand + sum(others)] += prod(weigh(place, held) for place, held in enumerate(others))
    free = {total: chance for total, chance in chances.items() if total not in earlier}
    return {total for total in free if free[total] == max(free.values())}


def may_guess(strategy, hand, earlier, players, coins, noise=Fraction(1, 10)):
    """All the guesses among which a strategy draws."""

    def read(place, held):
        if place >= len(earlier):
            return 1
        usual = best_guesses(held, earlier[:place], players, coins)
        by_noise = noise / (players * coins + 1 - place)
        return (1 - noise) * Fraction(earlier[place] in usual, len(usual)) + by_noise

    if strategy == "random":
        return set(range(hand, hand + (players - 1) * coins + 1)) - set(earlier)
    weights = {(p, h): read(p, h) for p in range(players) for h in range(coins + 1)}
    weigh = (lambda *key: weights[key]) if strategy == "reader" else (lambda *_: 1)
    return best_guesses(hand, earlier, players, coins, weigh)


def play(setup, game, hide, guess):
    """The loser and the rounds. The moves are asked for by round, seat and what that can see."""
    left, first = list(range(setup.players)), first_guesser(setup, game)
    rounds = misses = 0
    while len(left) > 1:
        order = sorted(left, key=lambda seat: (seat - first) % setup.players)
        hands, guesses = [hide(rounds, seat, place) for place, seat in enumerate(order)], []
        for seat, hand in zip(order, hands, strict=True):
            guesses.append(guess(rounds, seat, hand, list(guesses), len(order)))
        misses = 0 if sum(hands) in guesses else misses + 1
        if not misses:
            left.remove(order[guesses.index(sum(hands))])
        elif misses == 100:
            left.remove(order[place_by_lot(setup, game, rounds, len(order))])
            misses = 0
        first, rounds = next(seat for seat in [*order[1:], order[0]] if seat in left), rounds + 1
    return left[0], rounds
