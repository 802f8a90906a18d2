"""Exact advice on a position of Shut the Box."""

from collections.abc import Mapping

from parlour.base import BadInput, spaced
from parlour.games.contract import Advice, PolicySource, Position, refuse_repeats
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, Box, box_for, legal_sets, prospects
from parlour.games.shut_the_box.view import Prospects, listed

_METHOD = "Exact. Each figure is with the play that is best for it from there on."


def advise(rules: ShutTheBoxRules, position: Position, _solves: PolicySource) -> Advice:
    box, every = box_for(rules), range(1, rules.tiles + 1)
    tiles = position.numbers("open", 1, rules.tiles) if "open" in position else every
    refuse_repeats("open", "tile", tiles)
    if not tiles:
        raise BadInput("open names no tile, so the box is shut and there is no move.")
    open_ = sum(1 << tile - 1 for tile in tiles)
    if "roll" not in position:
        return advice_on_dice(box, open_)
    lowest_roll = 1 if box.one_die_allowed[open_] else 2
    return advice_on_roll(box, open_, position.number("roll", lowest_roll, 2 * rules.sides))


def advice_on_roll(box: Box, open_: int, roll: int) -> Advice:
    after = {
        "+".join(map(str, listed(tiles))): prospects(box, open_ - tiles, EITHER)
        for tiles in legal_sets(box, open_, roll)
    }
    if not after:
        ending = f"No open tiles add up to {roll}, so the game ends with {box.scores[open_]}."
        return Advice(moves=[], basis="exact", method="", sentence=ending)
    return _ranked(after, "Shut")


def advice_on_dice(box: Box, open_: int) -> Advice:
    after = {"two dice": prospects(box, open_, 2)}
    if box.one_die_allowed[open_]:
        after["one die"] = prospects(box, open_, 1)
    return _ranked(after, "Roll")


def _ranked(after: Mapping[str, Prospects], verb: str) -> Advice:
    best, *others = ranked = sorted(after, key=lambda move: (after[move].score, -after[move].shut))
    sentence = (
        f"{verb} {spaced(best.split('+'))}. The expected score is then {after[best].score:.2f}"
    )
    if others:
        sentence += f", against {after[others[0]].score:.2f} for {others[0]}"
    likeliest = max(ranked, key=lambda move: round(after[move].shut, 12))
    if likeliest != best:
        sentence += f", though {likeliest} is likelier to shut the box"
    moves = [
        {"move": move, "mean_score": after[move].score, "shut_pct": 100 * after[move].shut}
        for move in ranked
    ]
    ending = "." if others else ", and there is no other choice."
    return Advice(moves=moves, basis="exact", method=_METHOD, sentence=sentence + ending)
