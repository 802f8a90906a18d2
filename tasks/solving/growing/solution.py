"""A growing solve written out as the tables that the warehouse stores."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from parlour.games.contract import PolicyTree
from parlour.games.trees import NONE, Floats
from parlour.tasks.solving.contract import Check, ListedTurn, listed_of, solution_of
from parlour.tasks.solving.contract import with_total_gain
from parlour.tasks.solving.growing.bets import Board
from parlour.tasks.solving.growing.defence import Proved
from parlour.tasks.solving.growing.edges import ENDS, stack_for
from parlour.tasks.solving.growing.policy_trees import trees_as_table
from parlour.tasks.solving.growing.rounding import WHOLE
from parlour.tasks.solving.growing.self_play import PLACE, Pair, Turn, edge_after, value_moves

_LISTED_FROM = 1e-4
"""The least likelihood of an infoset that gets rows, unless it is an opening one."""
_ROWS_AT_ONCE = 4096


def grown_tables(
    board: Board, config_id: str, proved: Sequence[Proved], trail: Sequence[Check]
) -> dict[str, pa.Table]:
    turns = list(_likely_turns(board, proved))
    opening = turns[0]
    value = float((opening.chances * opening.worth * opening.likelihood).sum())
    listed = [listed_of(player, turns, _LISTED_FROM) for player in (0, 1)]
    trees = [_tree_of(board, player, each) for player, each in enumerate(proved)]
    covered = (
        len(np.unique(tree.parents[np.diff(tree.entries_from) > 0])) * len(hands)
        for tree, hands in zip(trees, board.layout.hands, strict=True)
    )
    summary = {
        "infosets": sum(covered),
        "player_values": (value, -value) if opening.player == 0 else (-value, value),
        "value_low": -proved[0].concedes,
        "value_high": proved[1].concedes,
        "listed_from": _LISTED_FROM,
    }
    trail = with_total_gain(trail, listed)
    return solution_of(config_id, summary, trail, listed) | {"policy_tree": trees_as_table(trees)}


def _likely_turns(board: Board, proved: Sequence[Proved]) -> Iterator[ListedTurn]:
    bets, hands, (first, second) = board.bets, [len(each) for each in board.layout.hands], proved
    pair = Pair((first.edges, second.edges), (first.policy, second.policy))
    stack, places = stack_for(bets), np.zeros(len(bets.positions) + 2, PLACE)
    dealt = [bets.chances[n * bets.widest :][: hands[n]] for n in (0, 1)]
    waiting = [(0, (0, 0), "", dealt)]
    while waiting:
        position, arrivals, history, reaches = waiting.pop()
        mover, moves = int(bets.positions[position]["mover"]), board.moves[position]
        mass, values = reaches[1 - mover].sum(), np.zeros((len(moves), bets.widest))
        turn = Turn(position, arrivals, mover, reaches[1 - mover])
        value_moves(bets, pair, stack, places, turn, np.array(list(moves)), values.ravel())
        chances = _chances(proved[mover], arrivals[mover], position, list(moves), hands[mover])
        yield ListedTurn(
            player=mover,
            names=[f"{hand}|{history}" for hand in board.layout.hands[mover]],
            actions=list(moves.values()),
            likelihood=reaches[mover] * mass,
            beliefs=np.broadcast_to(reaches[1 - mover] / mass, (hands[mover], hands[1 - mover])),
            chances=chances,
            worth=values[:, : hands[mover]] / mass,
            is_opening=not history,
        )
        for (then, name), taken in zip(moves.items(), chances * reaches[mover], strict=True):
            likeliest = taken.sum() * reaches[1 - mover].max()
            if then != position and likeliest >= (_LISTED_FROM if history else 1e-12):
                one, other = (edge_after(pair.edges[n], arrivals[n], then) for n in (0, 1))
                after = [taken if n == mover else reaches[n] for n in (0, 1)]
                longer = f"{history}{board.layout.separator}{name}" if history else name
                waiting.append((then, (one, other), longer, after))


def _chances(proved: Proved, arrival: int, position: int, to: list[int], hands: int) -> Floats:
    """[move, hand], for the moves that lead to these positions."""
    chances = np.zeros((len(to), hands))
    first, count = (0, 0) if arrival == NONE else proved.edges[["first", "count"]][arrival].item()
    for then, row in proved.edges[["position", "row"]][first : first + count].tolist():
        chances[to.index(then)] = proved.policy.parts[row : row + hands] / WHOLE
    if not count:
        chances[to.index(position)] = 1
    return chances


def _tree_of(board: Board, player: int, proved: Proved) -> PolicyTree:
    """The moves that the player makes, and those that lead to them."""
    edges, parents = proved.edges, proved.edges["parent"]
    before = edges["position"][parents]
    is_made = proved.policy.is_played & (edges["count"] != ENDS)
    is_made &= board.bets.positions["mover"][before] == player
    is_kept = is_made.copy()
    is_kept[parents[is_made]] = True  # The player's own move before that is made as well.
    is_kept[0] = False
    kept, hands = np.flatnonzero(is_kept), np.arange(len(board.layout.hands[player]))
    counts, held, parts = [], [], []
    for some in np.array_split(kept, len(kept) // _ROWS_AT_ONCE + 1):
        rows = np.zeros((len(some), len(hands)), np.uint16)
        rows[is_made[some]] = proved.policy.parts[edges["row"][some[is_made[some]], None] + hands]
        counts.append(np.count_nonzero(rows, axis=1))
        held.append(np.nonzero(rows)[1])
        parts.append(rows[rows > 0])
    steps = zip(before[kept].tolist(), edges["position"][kept].tolist(), strict=True)
    return PolicyTree(
        parents=np.cumsum(is_kept)[parents[kept]] - 1,
        actions=[board.moves[here][then] for here, then in steps],
        entries_from=np.append(0, np.cumsum(np.concatenate(counts))),
        hands=np.concatenate(held),
        chances=np.concatenate(parts) / WHOLE,
    )
