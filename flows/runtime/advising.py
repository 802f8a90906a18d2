"""Gives advice on a position, with the workspace's solves at hand."""

from collections.abc import Mapping
from typing import Any

from parlour.flows.runtime.locations import Location, workspace_at
from parlour.games.contract import Advice, Rules, Solved, Solves, solving_of
from parlour.tasks.sweeps import Sweep, game_name, read_position, request_to_seat


class StoredSolves(Solves):
    """One game's solves in a workspace. What reads and makes them is loaded only when needed."""

    def __init__(self, game: str, location: Location | None, *, may_solve: bool) -> None:
        self._game, self._location, self._may_solve = game, location, may_solve

    def stored(self, rules: Rules) -> Solved | None:
        workspace = workspace_at(self._location)
        if not workspace.exists:
            return None
        from parlour.flows.runtime.policies import Policy
        from parlour.flows.runtime.stored_solves import best_solves, policy_trees

        solving = solving_of(self._game)
        has_shortcut = not solving.why_no_shortcut(rules)
        with workspace.locked():
            solve = best_solves(workspace, self._game, [rules], to_seat=has_shortcut).get(rules)
            if solve is None:
                return None
            trees = policy_trees(workspace, solve) if solving.can_grow(rules) else ()
            policy = Policy(workspace, solve, trees)
        return Solved(
            label=policy.label,
            nash_conv=policy.nash_conv,
            chances=lambda round_: policy(round_.infoset, round_.player),
            logit=solve.logit,
            trees=trees,
        )

    def made(self, rules: Rules) -> Solved | None:
        if (found := self.stored(rules)) or not self._may_solve:
            return found
        from parlour.flows.runtime.solving_first import solve_first

        sweep = Sweep(f"solve {self._game}", [request_to_seat(self._game, rules)])
        solve_first(sweep, workspace_at(self._location))
        return self.stored(rules)


def advice_for(written: str, keys: Mapping[str, Any], location: Location | None) -> Advice:
    advising, rules, position = read_position(written, keys)
    solves = StoredSolves(game_name(written), location, may_solve=True)
    return advising.advise(rules, position, solves)


def advice_columns(advice: Advice) -> dict[str, list[Any]]:
    """The rows for a program to read: each move's own, then how the values came about."""
    names = list(advice.moves[0]) if advice.moves else ["move"]
    shared = {"basis": advice.basis} | (
        {} if advice.nash_conv is None else {"nash_conv": advice.nash_conv}
    )
    columns = {name: [row[name] for row in advice.moves] for name in names}
    return columns | {name: [value] * len(advice.moves) for name, value in shared.items()}
