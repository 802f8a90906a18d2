"""A stored solve's policy, which answers for any infoset."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from parlour.base import BadInput, WorkFailed, quoted
from parlour.games.contract import CHOOSE, Layout, LogitPolicy, Round, SolvedPolicy, round_at
from parlour.results import read_results
from parlour.results.policies.solutions import policy_trees, solutions_starting_with
from parlour.tasks import Solution
from parlour.tasks.solving.contract import Problem
from parlour.tasks.solving.growing import chances_at
from parlour.warehouse import Workspace, literal

_READ_WHOLE = 10_000


class Policy:
    """`policy("25566|2x3,3x6")` gives the chance of each legal move there, by its name.

    An infoset is a hand, a bar and the moves so far, as in the view `policies`.
    """

    def __init__(self, workspace: Workspace, solution: Solution) -> None:
        self.config_id = solution.configuration.config_id
        self.label = solution.configuration.label
        self.nash_conv = solution.nash_conv
        self.player_values: Sequence[float] = solution.player_values
        self._workspace, self._problem = workspace, Problem.of(solution.configuration)
        self._rows: dict[tuple[int, str], dict[str, float]] = {}
        with workspace.locked():
            self._stored_trees = policy_trees(workspace, solution, from_rows=False)
        self._logit = solution.logit

    def __call__(self, infoset: str, player: int | None = None) -> dict[str, float]:
        """`player` is needed only for the infoset `choose`, which every player has."""
        round_ = round_at(self._layout, infoset, player)
        if self._stored_trees:
            given = chances_at(self._stored_trees, round_)
        else:
            given = self._by_logit(self._logit, round_) if self._logit else self._in_rows(round_)
        return {action: given.get(action, 0.0) for action in round_.actions}

    def __getitem__(self, infoset: str) -> dict[str, float]:
        return self(infoset)

    def __repr__(self) -> str:
        return f"<Policy {self._problem.game} {self.label}, NashConv {self.nash_conv:.2g}>"

    @cached_property
    def _layout(self) -> Layout[Any]:
        return self._problem.solving.layout(self._problem.rules)

    def _by_logit(self, policy: LogitPolicy, round_: Round) -> dict[str, float]:
        chances = policy.hand_chances[round_.player]
        if round_.infoset != CHOOSE:
            model = self._problem.solving.logit_model(self._problem.rules)
            turn = model.turn(policy, [move.name for move in round_.history])
            chances = turn.chances[round_.deal[round_.player]]
        return dict(zip(round_.actions, chances.tolist(), strict=True))

    def _in_rows(self, round_: Round) -> dict[str, float]:
        """A small policy is read whole. Of millions of rows, only these are."""
        wanted = round_.player, round_.infoset
        if wanted not in self._rows:
            own = f"player = {round_.player} AND infoset = {literal(round_.infoset)}"
            query = f"""
                SELECT player, infoset, action, probability FROM policies
                WHERE config_id = {literal(self.config_id)}
                    AND {own if self._problem.size.actions > _READ_WHOLE else "true"}
            """
            rows = read_results(self._workspace, lambda db: db.sql(query).fetchall())
            for player, infoset, action, probability in rows:
                self._rows.setdefault((player, infoset), {})[action] = probability
        if self._rows and wanted not in self._rows and not round_.with_any_other_hands:
            raise BadInput(f"no deal comes to the infoset {quoted(round_.infoset)}.")
        if self._rows.get(wanted, {}).keys() != set(round_.actions):
            raise WorkFailed(f"the policy of {self.config_id} is no longer in the warehouse.")
        return self._rows[wanted]


def solved_policy(workspace: Workspace, solution: Solution) -> SolvedPolicy:
    """A solution in the forms that a game's advice reads."""
    with workspace.locked():
        policy = Policy(workspace, solution)
        trees, problem = policy._stored_trees, policy._problem
        if not trees and problem.solving.can_grow(problem.rules):
            trees = policy_trees(workspace, solution)
    return SolvedPolicy(
        label=policy.label,
        nash_conv=policy.nash_conv,
        chances=lambda round_: policy(round_.infoset, round_.player),
        logit=solution.logit,
        trees=trees,
    )


def stored_policy(workspace: Workspace, config_id: str) -> Policy:
    """The policy of the one solve whose id is, or begins with, this."""
    prefix = str(config_id).strip().lower()
    with workspace.locked():
        found = solutions_starting_with(workspace, prefix)
        if len(found) == 1:
            return Policy(workspace, found[0])
    raise BadInput(
        f"{len(found) or 'no'} stored solves have an id that starts with {quoted(config_id)}. "
        'To list them: parlour sql "SELECT config_id, game, label FROM solve_summary"'
    )
