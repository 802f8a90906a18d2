"""Under `auto`, play where the policy never goes is as good as costs no NashConv."""

import cfr_twin
import pytest
from solves import Solve

from parlour.tasks.solving.full_tree import solution


def foolish(solve):
    """The best action at each infoset that is never reached and where some action would gain."""
    never = {(r["player"], r["infoset"]) for r in solve.rows("infosets") if r["likelihood"] < 1e-9}
    rows = sorted(solve.rows("policies"), key=lambda row: row["gain"])
    best = {(row["player"], row["infoset"]): row["action"] for row in rows if row["gain"] > 0.01}
    return {key: action for key, action in best.items() if key in never}


@pytest.mark.parametrize(
    ("game", "options", "most_left"),
    [
        ("kuhn_poker", {"players": 4}, 10),
        ("coin_game", {"coins": 2, "payoff": "zero_sum"}, 8),
        ("liars_dice", {"faces": 4}, 0),
    ],
    ids=str,
)
def test_whatever_stays_foolish_would_cost_nash_conv_to_mend(game, options, most_left, monkeypatch):
    mended = Solve.of(game, **options).run(target=1e-3)
    monkeypatch.setattr(solution, "repair_unreached_infosets", lambda _model, policy: policy)
    plain = Solve.of(game, **options).run(target=1e-3)
    root, policy = cfr_twin.GAMES[game](**options), cfr_twin.policy_of(mended.rows("policies"))
    assert mended.summary["nash_conv"] == pytest.approx(cfr_twin.nash_conv(root, policy), abs=1e-12)
    assert mended.summary["nash_conv"] <= plain.summary["nash_conv"] + 1e-14
    assert len(foolish(mended)) <= most_left < len(foolish(plain))
    if game == "coin_game":
        return  # There an unused guess looks good only until a hand makes it, and so is read by it.
    for key, best in foolish(mended).items():
        changed = policy | {key: {action: float(action == best) for action in policy[key]}}
        assert cfr_twin.nash_conv(root, changed) > plain.summary["nash_conv"], key
