"""The built-in strategies, and `solved`, which plays each round by the solve for the players left.

Its tables are float64: for two players, then three and so on, the temperature and hands' chances.
"""

from collections.abc import Mapping

import numpy as np

from parlour.games.coin_game.bots import Bot, guess_at_random, guess_the_likeliest, hide_at_random
from parlour.games.coin_game.bots import likeliest_total, read_the_guesses
from parlour.games.coin_game.logit_guesses import Floats, follow, guessing_for
from parlour.games.coin_game.options import CoinRules
from parlour.games.coin_game.view import Hiding, View
from parlour.games.compiler import PolicyTables, borrowing, compiled, rule
from parlour.games.contract import LogitPolicy
from parlour.games.streams import uniform


def policy_tables_of(policies: Mapping[CoinRules, LogitPolicy]) -> PolicyTables:
    ordered = (policies[rules] for rules in sorted(policies, key=lambda rules: rules.players))
    pages = [np.append(policy.temperature, policy.hand_chances) for policy in ordered]
    return np.concatenate(pages).view(np.int32)


@compiled
def _page(tables: PolicyTables, players: int, coins: int) -> Floats:
    """Empty if the tables do not go so far."""
    start = 0
    for fewer in range(2, players):
        start += 1 + fewer * (coins + 1)
    return tables.view(np.float64)[start : start + 1 + players * (coins + 1)].copy()


@borrowing
def _drawn(chances: Floats, luck: int) -> int:
    left, last = uniform(luck, 0), 0
    for choice in range(len(chances)):
        if chances[choice] > 0 and left >= 0:
            left, last = left - chances[choice], choice
    return last


@rule
def hide_as_solved(hiding: Hiding, tables: PolicyTables) -> int:
    page, hands = _page(tables, hiding.players_left, hiding.coins), hiding.coins + 1
    if not len(page):
        return hide_at_random(hiding)
    return _drawn(page[1 + hiding.place * hands :][:hands], hiding.luck)


@rule
def guess_as_solved(view: View, tables: PolicyTables) -> int:
    """Plays each round by its solve, which is an equilibrium of the round and not of the game."""
    page = _page(tables, view.players_left, view.coins)
    if not len(page):
        return likeliest_total(view)
    line = guessing_for(page[1:].reshape(view.players_left, view.coins + 1), page[0])
    follow(line, view.guesses)
    return _drawn(line.chances[len(view.guesses), view.hand], view.luck)


STRATEGIES = {
    "random": Bot(guess_at_random),
    "likeliest": Bot(guess_the_likeliest),
    "reader": Bot(read_the_guesses),
    "solved": Bot(guess_as_solved, hide=hide_as_solved),
}
