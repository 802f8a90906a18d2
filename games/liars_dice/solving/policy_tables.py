"""Policies for two-player rounds in one array, and the bot `solved`, which finds its moves there.

The array begins with the place of a page for each round and player. A page lists the bids that its
policy knows at one turn: their number, and then for each the four numbers named below. Entries are
pairs of a hand's code and its chance, in rising order of code.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from parlour.games.compiler import PolicyTables, borrowing, rule
from parlour.games.contract import Ints, PolicyTree
from parlour.games.liars_dice.bots import must_raise, safest_raise
from parlour.games.liars_dice.rules import BYTE, CALL, MOST_SOLVED_DICE, Bid, View, bid_code
from parlour.games.liars_dice.rules import dice_of, earlier_bid, move_named, next_seat
from parlour.games.liars_dice.solving.layout import DuelRules
from parlour.games.streams import uniform

OFF_TREE = 0
"""The page of a turn that the tables do not know."""
_BID, _NEXT_PAGE, _FIRST_ENTRY, _ENTRIES = range(4)
_LINE = 4
_CERTAIN = 2**30
_HAND_BASE = 21
_INDEX = 2 * (MOST_SOLVED_DICE + 1) ** 2


def policy_tables_of(policies: Mapping[DuelRules, Sequence[PolicyTree]]) -> PolicyTables:
    index, parts, length = np.zeros(_INDEX, np.int32), [], _INDEX
    for rules, trees in policies.items():
        for player, dice in enumerate((rules.dice, rules.opponent_dice)):
            rolls = np.array(list(combinations_with_replacement(range(1, rules.faces + 1), dice)))
            index[_index_of(rules.dice, rules.opponent_dice, player)] = length
            parts.append(_pages(trees[player], rolls @ _HAND_BASE ** np.arange(dice)[::-1], length))
            length += len(parts[-1])
    return np.concatenate([index, *parts])


def _pages(tree: PolicyTree, hand_codes: Ints, start: int) -> PolicyTables:
    """One tree's pages and then its entries, for tables in which they begin at `start`."""
    turns = tree.parents + 1  # Turn 0 is the opening, and turn n follows move n - 1.
    counts = np.bincount(turns, minlength=len(turns) + 1)
    sizes = 1 + _LINE * counts
    places, end = np.cumsum(sizes) - sizes, sizes.sum()
    order = np.argsort(turns, kind="stable")
    lines = np.empty(len(turns), np.int64)
    lines[order] = np.arange(len(turns)) - (np.cumsum(counts) - counts)[turns[order]]
    lines = places[turns] + 1 + _LINE * lines
    codes = {name: bid_code(0, move_named(name)) for name in set(tree.actions)}

    pages = np.empty(end + 2 * len(tree.hands), np.int32)
    pages[places] = counts
    pages[lines + _BID] = [codes[name] for name in tree.actions]
    pages[lines + _NEXT_PAGE] = np.where(counts[1:] > 0, start + places[1:], OFF_TREE)
    pages[lines + _FIRST_ENTRY] = start + end + 2 * tree.entries_from[:-1]
    pages[lines + _ENTRIES] = np.diff(tree.entries_from)
    pages[end::2] = hand_codes[tree.hands]
    pages[end + 1 :: 2] = np.ceil(tree.chances * _CERTAIN)  # So that rounding never calls.
    return pages


@borrowing
def _index_of(dice: int, opponent_dice: int, player: int) -> int:
    return 2 * (dice * (MOST_SOLVED_DICE + 1) + opponent_dice) + player


@borrowing
def _first_page(view: View, tables: PolicyTables) -> int:
    mine, theirs = dice_of(view, view.seat), dice_of(view, next_seat(view))
    if mine + theirs < view.in_play or max(mine, theirs) > MOST_SOLVED_DICE or not len(tables):
        return OFF_TREE
    place = _index_of(theirs, mine, 1) if len(view.bids) % 2 else _index_of(mine, theirs, 0)
    return int(tables[place])


@borrowing
def has_solve(view: View, tables: PolicyTables) -> bool:
    """Whether two players are left, and the tables have their round."""
    return _first_page(view, tables) != OFF_TREE


@borrowing
def page_for(view: View, tables: PolicyTables) -> int:
    """The page of the turn at hand, or `OFF_TREE`."""
    page = _first_page(view, tables)
    for number in range(len(view.bids)):
        made, known, page = bid_code(0, earlier_bid(view, number)[1]), page, OFF_TREE
        for line in range(known + 1, known + 1 + _LINE * tables[known] if known else 0, _LINE):
            if tables[line + _BID] == made:
                page = int(tables[line + _NEXT_PAGE])
    return page


@borrowing
def move_on(page: int, view: View, tables: PolicyTables) -> Bid:
    """Draws the player's move from a page."""
    hand, left = _hand_code(view), int(uniform(view.luck, 0) * _CERTAIN)
    for line in range(page + 1, page + 1 + _LINE * tables[page] if page else 0, _LINE):
        left -= _chance_of(
            hand, tables, int(tables[line + _FIRST_ENTRY]), int(tables[line + _ENTRIES])
        )
        if left < 0:
            return Bid(int(tables[line + _BID]) // BYTE, int(tables[line + _BID]) % BYTE)
    return CALL


@borrowing
def chance_on(page: int, view: View, tables: PolicyTables, move: Bid) -> float:
    """Gives the chance that `move_on` draws a move."""
    hand, left = _hand_code(view), _CERTAIN
    for line in range(page + 1, page + 1 + _LINE * tables[page] if page else 0, _LINE):
        first, count = int(tables[line + _FIRST_ENTRY]), int(tables[line + _ENTRIES])
        chance = _chance_of(hand, tables, first, count)
        if tables[line + _BID] == bid_code(0, move):
            return chance / _CERTAIN
        left -= chance
    return max(left, 0) / _CERTAIN if move == CALL else 0.0


@borrowing
def _hand_code(view: View) -> int:
    code = 0
    for face in range(1, view.faces + 1):
        for _ in range(view.hand[face]):
            code = code * _HAND_BASE + face
    return code


@borrowing
def _chance_of(hand: int, tables: PolicyTables, first: int, count: int) -> int:
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if tables[first + 2 * middle] < hand:
            low = middle + 1
        else:
            high = middle
    return (
        int(tables[first + 2 * low + 1]) if low < count and tables[first + 2 * low] == hand else 0
    )


@rule
@borrowing
def play_the_solution(view: View, tables: PolicyTables) -> Bid:
    """For two players: plays each round by its solve, which is made first if none is stored.

    Calling a bid that its hand proves would lose for sure, so it raises, and the proof still holds.
    """
    move = move_on(page_for(view, tables), view, tables)
    return safest_raise(view) if move == CALL and must_raise(view) else move
