"""The exact best response to a policy on a partial tree, in float64, and the moves that it misses.

A move that is not in the tree meets the default move. So of the missing moves with one tally, only
the one with the easiest bet can be best.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, borrowing, filled, kernel, larger, load, store, total
from parlour.games.trees import NONE
from parlour.tasks.solving.growing.bets import Bets, value_bet
from parlour.tasks.solving.growing.edges import ENDS, REACH, SPARE, VALUES, Edges, Stack, add_row
from parlour.tasks.solving.growing.edges import copy_row, fill_row, push, row_at
from parlour.tasks.solving.growing.rounding import WHOLE, Rounded, play_edge


class Responder(NamedTuple):
    player: int
    leaves_tree: bool
    """Whether they make the missing moves that gain, or only note them."""
    least_chance: float
    """How likely each of their own moves is taken to be, at least, in `worth`."""
    worth: NDArray[np.float32]
    """[edge, tally]: set to what the easiest missing move would gain them at that turn."""


@kernel
def respond(bets: Bets, edges: Edges, policy: Rounded, stack: Stack, responder: Responder) -> float:
    """The most that a player can expect against the other's policy."""
    cells, player, other = stack.cells, responder.player, 1 - responder.player
    copy_row(bets.chances, other * bets.widest, cells, row_at(bets, 0, REACH), bets.widths[other])
    copy_row(bets.chances, player * bets.widest, cells, row_at(bets, 0, SPARE), bets.widths[player])
    push(stack, 0, edges, 0, row_at(bets, 0, REACH), 1.0)
    depth = 0
    while depth >= 0:
        frame, values = stack.frames[depth], row_at(bets, depth, VALUES)
        turn = edges[frame.edge]
        is_own = turn.count != ENDS and bets.positions[turn.position].mover == player
        if turn.count <= 0:
            value_bet(bets, turn.position, player, cells, frame.reach, frame.mass, values)
        elif frame.next < turn.first + turn.count:
            if frame.next == turn.first:
                fill_row(cells, values, bets.widths[player], -frame.mass if is_own else 0.0)
            index = frame.next
            frame.next += 1
            if is_own:
                _take_own_edge(bets, edges, policy, stack, depth, responder)
                depth += 1
            elif policy.is_played[index]:
                after, width = row_at(bets, depth + 1, REACH), bets.widths[other]
                mass = play_edge(policy, edges[index].row, cells, frame.reach, after, width)
                push(stack, depth + 1, edges, index, after, mass)
                depth += 1 if mass > 0 else 0
            continue
        if is_own:
            _try_missing_moves(bets, edges, stack, depth, responder)
        depth -= 1
        if depth >= 0:
            _hand_up(bets, edges, stack, depth, player)
    value = filled(cells, 0.0)
    for hand in range(0, bets.widths[player], LANES):
        chance = load(bets.chances, player * bets.widest + hand)
        value += chance * load(cells, row_at(bets, 0, VALUES) + hand)
    return total(value)


@borrowing
def _take_own_edge(
    bets: Bets, edges: Edges, policy: Rounded, stack: Stack, depth: int, responder: Responder
) -> None:
    """Pushes the frame's latest edge, with the responder's own reach in its spare row."""
    frame, cells = stack.frames[depth], stack.cells
    edge = edges[frame.next - 1]
    before, after = row_at(bets, max(depth - 1, 0), SPARE), row_at(bets, depth + 1, SPARE)
    for hand in range(0, bets.widths[responder.player] if edge.count > 0 else 0, LANES):
        chance = load(policy.parts, edge.row + hand) * (1 / WHOLE)
        chance = larger(chance, filled(cells, responder.least_chance))
        store(cells, after + hand, load(cells, before + hand) * chance)
    push(stack, depth + 1, edges, frame.next - 1, frame.reach, frame.mass)


@borrowing
def _hand_up(bets: Bets, edges: Edges, stack: Stack, depth: int, player: int) -> None:
    cells, values, below = stack.cells, row_at(bets, depth, VALUES), row_at(bets, depth + 1, VALUES)
    if bets.positions[edges[stack.frames[depth].edge].position].mover != player:
        add_row(cells, below, cells, values, bets.widths[player])
        return
    for hand in range(0, bets.widths[player], LANES):
        store(cells, values + hand, larger(load(cells, values + hand), load(cells, below + hand)))


@borrowing
def _try_missing_moves(
    bets: Bets, edges: Edges, stack: Stack, depth: int, responder: Responder
) -> None:
    """Raises the turn's values to those of any missing move that is better, and notes its worth."""
    frame, cells, width = stack.frames[depth], stack.cells, bets.widths[responder.player]
    values, own_reach = row_at(bets, depth, VALUES), row_at(bets, max(depth - 1, 0), SPARE)
    tried, in_tree = row_at(bets, depth + 1, VALUES), row_at(bets, depth + 2, VALUES)
    copy_row(cells, values, cells, in_tree, width)
    for tally in range(bets.tallies):
        position = easiest_missing(bets, edges, edges[frame.edge], tally)
        if position == NONE:
            continue
        value_bet(bets, position, responder.player, cells, frame.reach, frame.mass, tried)
        worth = filled(cells, 0.0)
        for hand in range(0, width, LANES):
            value = load(cells, tried + hand)
            gain = larger(value - load(cells, in_tree + hand), filled(cells, 0.0))
            worth += gain * load(cells, own_reach + hand)
            if responder.leaves_tree:
                store(cells, values + hand, larger(load(cells, values + hand), value))
        responder.worth[frame.edge, tally] = total(worth)


@borrowing
def easiest_missing(bets: Bets, edges: Edges, turn: Any, tally: int) -> int:
    """Where the easiest move with this tally that a turn lacks would lead, or NONE."""
    group = turn.position * bets.tallies + tally
    for place in range(bets.raises_from[group], bets.raises_from[group + 1]):
        is_missing = True
        for index in range(turn.first, turn.first + turn.count):
            is_missing &= edges[index].position != bets.raises[place]
        if is_missing:
            return int(bets.raises[place])
    return NONE
