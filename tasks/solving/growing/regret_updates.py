"""The iterations of CFR on a partial tree, in float32.

Positive regrets are discounted as in Brown and Sandholm's DCFR, and negative ones forgotten as in
Tammelin's CFR+. An edge with none need not be read. Each edge gains regret at a pace of its own.
"""

from typing import Any, NamedTuple

from parlour.games.compiler import LANES, Cells, borrowing, filled, kernel, load, store, total
from parlour.games.compiler import where_above
from parlour.tasks.solving.growing.bets import Bets, value_bet
from parlour.tasks.solving.growing.edges import REACH, SPARE, VALUES, Edges, Stack, add_row
from parlour.tasks.solving.growing.edges import copy_row, fill_row, push, row_at

_FALLBACK = 1e-20
"""Added to the regret of a turn's first edge, which is so played when none has any."""
_LEAST_REACH = 1e-10
_NOISE = 1e-6
"""A regret under this share of the other's reach is rounding. Both limits keep denormals out."""


class Tables(NamedTuple):
    regrets: Cells
    average: Cells
    """The weighted sum of each player's chances of holding the hand and taking the edge."""


class Step(NamedTuple):
    player: int
    discount: float
    explores: bool
    """Whether the turns below edges with no regret are walked as well. Only then is every turn
    that the other player reaches walked, so only then is their strategy added to the average."""


@kernel
def update(bets: Bets, edges: Edges, tables: Tables, stack: Stack, step: Step) -> None:
    """Updates one player's regrets, and if the step explores, the other's average."""
    cells, other = stack.cells, 1 - step.player
    copy_row(bets.chances, other * bets.widest, cells, row_at(bets, 0, REACH), bets.widths[other])
    push(stack, 0, edges, 0, row_at(bets, 0, REACH), 1.0)
    depth = 0
    while depth >= 0:
        frame = stack.frames[depth]
        turn = edges[frame.edge]
        is_own = bets.positions[turn.position].mover == step.player
        if turn.count <= 0:
            values = row_at(bets, depth, VALUES)
            value_bet(bets, turn.position, step.player, cells, frame.reach, frame.mass, values)
        elif frame.next < turn.first + turn.count:
            if frame.next == turn.first:
                _begin_turn(bets, edges, tables, stack, depth, step.player)
            index, edge = frame.next, edges[frame.next]
            frame.next += 1
            if is_own and _is_walked(edge, step):
                depth += 1
                push(stack, depth, edges, index, frame.reach, frame.mass)
            elif not is_own and (edge.is_used or index == turn.first):
                fallback = _FALLBACK if index == turn.first else 0.0
                mass = _play_edge(bets, tables, cells, depth, edge, fallback, step)
                if mass > 0:
                    depth += 1
                    push(stack, depth, edges, index, row_at(bets, depth, REACH), mass)
            continue
        elif is_own:
            _settle_regrets(bets, edges, tables, stack, depth, step)
        depth -= 1
        if depth >= 0:
            _hand_up(bets, edges, tables, stack, depth, step)


@borrowing
def _is_walked(edge: Any, step: Step) -> bool:
    """Whether one of our own edges is walked. One that may be the fallback always is."""
    return bool(edge.is_used or step.explores or edge.count < 0 or edge.parent == 0)


@borrowing
def _begin_turn(
    bets: Bets, edges: Edges, tables: Tables, stack: Stack, depth: int, player: int
) -> None:
    """Clears the values, and sets the spare row to what turns a regret into a chance or a reach."""
    frame, cells, spare = stack.frames[depth], stack.cells, row_at(bets, depth, SPARE)
    turn = edges[frame.edge]
    mover = bets.positions[turn.position].mover
    fill_row(cells, row_at(bets, depth, VALUES), bets.widths[player], 0.0)
    fill_row(cells, spare, bets.widths[mover], _FALLBACK)
    is_new = mover == player
    for index in range(turn.first, turn.first + turn.count):
        if edges[index].is_used:
            add_row(tables.regrets, edges[index].row, cells, spare, bets.widths[mover])
            is_new = False
    if is_new:  # With no regret for the default move, the least gain would draw a whole hand away.
        fill_row(tables.regrets, edges[turn.first].row, bets.widths[mover], frame.mass)
        fill_row(cells, spare, bets.widths[mover], frame.mass)
    for hand in range(0, bets.widths[mover], LANES):
        whole = filled(cells, 1.0) if mover == player else load(cells, frame.reach + hand)
        store(cells, spare + hand, whole / load(cells, spare + hand))


@borrowing
def _play_edge(
    bets: Bets, tables: Tables, cells: Cells, depth: int, edge: Any, fallback: float, step: Step
) -> float:
    """Works out the other player's reach after their edge, averages it, and gives its sum."""
    spare, after = row_at(bets, depth, SPARE), row_at(bets, depth + 1, REACH)
    row, width, summed = edge.row, bets.widths[1 - step.player], filled(cells, 0.0)
    for hand in range(0, width, LANES):
        reach = (load(tables.regrets, row + hand) + fallback) * load(cells, spare + hand)
        reach = where_above(reach, filled(cells, _LEAST_REACH), reach)
        store(cells, after + hand, reach)
        summed += reach
    mass = total(summed)
    if step.explores and mass > 0:
        add_row(cells, after, tables.average, row, width)
    return mass


@borrowing
def _hand_up(
    bets: Bets, edges: Edges, tables: Tables, stack: Stack, depth: int, step: Step
) -> None:
    """Adds the values of the edge just walked to its turn's, and if it is ours to its regrets."""
    frame, cells, width = stack.frames[depth], stack.cells, bets.widths[step.player]
    values, below = row_at(bets, depth, VALUES), row_at(bets, depth + 1, VALUES)
    turn = edges[frame.edge]
    if bets.positions[turn.position].mover != step.player:
        add_row(cells, below, cells, values, width)
        return
    edge, spare = edges[frame.next - 1], row_at(bets, depth, SPARE)
    row, pace = edge.row, edge.pace
    fallback = _FALLBACK if frame.next - 1 == turn.first else 0.0
    for hand in range(0, width, LANES):
        regret, value = load(tables.regrets, row + hand), load(cells, below + hand)
        chance = (regret + fallback) * load(cells, spare + hand)
        store(cells, values + hand, load(cells, values + hand) + chance * value)
        store(tables.regrets, row + hand, regret * step.discount + value * pace)


@borrowing
def _settle_regrets(
    bets: Bets, edges: Edges, tables: Tables, stack: Stack, depth: int, step: Step
) -> None:
    """Takes the turn's own value off the regrets, to which each edge's has been added."""
    frame, cells, values = stack.frames[depth], stack.cells, row_at(bets, depth, VALUES)
    turn = edges[frame.edge]
    for index in range(turn.first, turn.first + turn.count):
        edge = edges[index]
        if _is_walked(edge, step):
            row, pace, summed = edge.row, edge.pace, filled(cells, 0.0)
            noise = filled(cells, _NOISE * frame.mass * pace)
            for hand in range(0, bets.widths[step.player], LANES):
                regret = load(tables.regrets, row + hand) - load(cells, values + hand) * pace
                regret = where_above(regret, noise, regret)
                store(tables.regrets, row + hand, regret)
                summed += regret
            edge.is_used = total(summed) > 0
