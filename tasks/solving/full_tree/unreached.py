"""Has a policy play well for its beliefs at infosets that it never comes to, where that is free.

CFR learns nothing at those. Where only the player's own moves keep them away, any change is free.
Where it is the others' moves, a poor reply may be the threat that keeps them away, so each
change stands only if the NashConv does not rise.
"""

import numpy as np

from parlour.games.contract import SLIP, Ints
from parlour.games.trees import Floats, Model, ranks
from parlour.tasks.solving.full_tree.beliefs import evidence, row_at
from parlour.tasks.solving.full_tree.best_response import judge
from parlour.tasks.solving.full_tree.tree_walk import scratch_for

_NEVER, _WORTH_REPAIRING = 1e-6, 1e-3
_ROUNDING = 1e-14
_MOST_PASSES, _WHOLE_CHANGES = 200, 12
_CELLS_TO_JUDGE = 50_000_000
_NODES_AT_ONCE = 2**14


def repair_unreached_infosets(model: Model, policy: Floats) -> Floats:
    repair = _Repair(model, policy)
    refused_of = policy
    for _ in range(_MOST_PASSES):
        if repair.tries_left <= 0:
            break
        if not repair.make_a_pass():
            if repair.policy is refused_of:
                break
            # Later changes may have made room for one that was refused.
            refused_of, repair.is_refused[:] = repair.policy, False
    return repair.policy


class _Repair:
    def __init__(self, model: Model, policy: Floats) -> None:
        self.model, self.policy, self.scratch = model, policy, scratch_for(model)
        self.limit = judge(model.tree, self.scratch, policy).nash_conv + _ROUNDING
        self.tries_left = min(max(_CELLS_TO_JUDGE // model.cells, 30), 2000)
        self.turns = [model.owned_by(n)[int(model.layout.chosen) :] for n in range(model.players)]
        nodes = model.tree.nodes[np.concatenate(self.turns)]
        of_infoset = np.repeat(nodes, nodes["hands"])
        self.firsts: Ints = of_infoset["first"] + ranks(nodes["hands"].astype(np.int64))
        self.counts, self.strides = (of_infoset[n].astype(np.int64) for n in ("actions", "hands"))
        self.changes = np.zeros(len(of_infoset))
        self.is_refused = np.zeros(len(of_infoset), np.bool_)

    def make_a_pass(self) -> bool:
        """Moves each poor infoset to its best action. That may make others poor."""
        self.tries_left -= 4
        own, others = self._reaches(self.policy)
        rare = np.flatnonzero((own * others < _NEVER) & ~self.is_refused)
        if not len(rare):
            return False
        _, believed = self._reaches(np.maximum(self.policy, SLIP))
        if not len(rare := rare[believed[rare] > 0]):  # No deal comes to the others.
            return False
        cells, counts = self._cells_of(rare), self.counts[rare]
        starts = np.cumsum(counts) - counts
        worth = self.scratch.values[cells] / np.repeat(believed[rare], counts)
        best = np.maximum.reduceat(worth, starts)
        is_poor = best - np.add.reduceat(worth * self.policy[cells], starts) > _WORTH_REPAIRING
        chosen = np.minimum.reduceat(
            np.where(worth == np.repeat(best, counts), cells, 2**62), starts
        )
        for group in (own[rare] == 0, (own[rare] > 0) & (own[rare] < _NEVER), own[rare] >= _NEVER):
            self._try(rare[is_poor & group], chosen[is_poor & group])
        return bool(is_poor.any())

    def _try(self, infosets: Ints, chosen: Ints) -> None:
        """Makes these changes if they cost nothing, and else tries each half."""
        if not len(infosets) or self.tries_left <= 0:
            return
        self.tries_left -= 1
        changed = self.policy.copy()
        # Best replies can go in a circle, so what keeps changing goes less far each time.
        shares = 1 / np.maximum(1, self.changes[infosets] - _WHOLE_CHANGES)
        changed[self._cells_of(infosets)] *= np.repeat(1 - shares, self.counts[infosets])
        changed[chosen] += shares
        if judge(self.model.tree, self.scratch, changed).nash_conv <= self.limit:
            self.policy = changed
            self.changes[infosets] += 1
        elif half := len(infosets) // 2:
            self._try(infosets[half:], chosen[half:])
            self._try(infosets[:half], chosen[:half])
        else:
            self.is_refused[infosets] = True

    def _cells_of(self, infosets: Ints) -> Ints:
        counts = self.counts[infosets]
        steps = ranks(counts) * np.repeat(self.strides[infosets], counts)
        cells: Ints = np.repeat(self.firsts[infosets], counts) + steps
        return cells

    def _reaches(self, policy: Floats) -> tuple[Floats, Floats]:
        """Each infoset's chance by its player's moves, and by the others'. Also sets the values."""
        judge(self.model.tree, self.scratch, policy)
        own, others, plan = [], [], self.scratch.plan
        for player, turns in enumerate(self.turns):
            for start in range(0, len(turns), _NODES_AT_ONCE):
                nodes = turns[start : start + _NODES_AT_ONCE]
                own.append(row_at(self.model, plan, nodes, player).ravel())
                others.append(evidence(self.model, plan, nodes, player).sum(axis=2).ravel())
        return np.concatenate(own), np.concatenate(others)
