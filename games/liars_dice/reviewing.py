"""Reviews a real game: what each move cost, beside the best that the advice finds."""

import re
from collections.abc import Mapping
from typing import Any

from parlour.base import BadInput, spaced
from parlour.games.contract import PolicySource, Review, Reviewing
from parlour.games.liars_dice.advice import advice_on
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.recorded_game import Decision, RecordedGame
from parlour.games.liars_dice.records import heading, names_in, refusal, rounds_in
from parlour.games.liars_dice.view import move_name

_MOST_WORST = 3
_SLIGHT = 0.05
"""A smaller loss may be the play-outs' noise, or a bluff that good play makes now and then."""
_METHOD = (
    "A loss is in dice: how much more the best move could be expected to gain on a rival, by what "
    "the player could know. It is estimated by playing the round out against learned, or by a "
    f"stored solve. A loss under {_SLIGHT} means little."
)


class DiceReviewing(Reviewing[LiarsDiceRules]):
    def stated(self, record: str) -> Mapping[str, Any]:
        line, text = heading(record, "rules") or (0, "")
        pairs = [word.partition("=") for word in re.findall(r"[^\s,;]+", text.lower())]
        if not all(value for _, _, value in pairs):
            raise refusal(line, "rules are written as key=value, such as dice=3 wild=ones")
        return {key: value for key, _, value in pairs} | {"players": len(names_in(record))}

    def review(self, rules: LiarsDiceRules, record: str, solves: PolicySource) -> Review:
        names = names_in(record)
        decisions = list(RecordedGame(rules, names).decisions(rounds_in(record, names)))
        if not decisions:
            example = f"{names[0]} has 2 2 4 5 6"
            raise BadInput(f"nobody who moves has their dice given, as in: {example}")
        rows = [_judged(rules, each, names[each.said.seat], solves) for each in decisions]
        worst = sorted((row for row in rows if row["loss"] >= _SLIGHT), key=lambda r: -r["loss"])
        return Review(moves=rows, method=_METHOD, worst=list(map(_in_words, worst[:_MOST_WORST])))


def _judged(
    rules: LiarsDiceRules, decision: Decision, name: str, solves: PolicySource
) -> dict[str, Any]:
    view, move = decision.view, decision.said.move
    advice = advice_on(rules, view, solves, move)
    [made] = (row for row in advice.moves if row["move"] == move_name(move))
    best = max([made, *advice.moves], key=lambda row: round(row["value"], 9))
    return {
        "line": decision.said.line,
        "round": decision.round,
        "player": name,
        "hand": spaced(face for face, count in enumerate(view.hand) for _ in range(count)),
        "facing": move_name(view.last) if view.last.quantity else None,
        "move": made["move"],
        "best": best["move"],
        "loss": best["value"] - made["value"],
        "read_pct": made["read_pct"],
        "basis": advice.basis,
    }


def _in_words(row: Mapping[str, Any]) -> str:
    facing = f"facing {row['facing']}" if row["facing"] else "to open"
    bid = {"call": f"{row['facing']} was", "calza": "an exact count was"}.get(
        row["move"], "that was"
    )
    return (
        f"Line {row['line']}: with {row['hand']} and {facing}, {row['player']} chose "
        f"{row['move']}; {bid} {row['read_pct']:.0f}% likely. "
        f"The best was {row['best']}, by {row['loss']:.2f} of a die."
    )
