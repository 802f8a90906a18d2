"""Exact advice on a position of Shut the Box."""

from collections.abc import Mapping

from parlour.base import BadInput, spaced
from parlour.games.contract import Advice, Position, refuse_repeats
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, as_set, legal_sets, prospects
from parlour.games.shut_the_box.state import DICE, BoxState, move_of
from parlour.games.shut_the_box.view import Prospects
from parlour.games.shut_the_box.words import why_stuck

_METHOD = "Exact. Each figure is with the play that is best for it from there on."


def state_of(rules: ShutTheBoxRules, position: Position) -> BoxState:
    state, every = BoxState(rules, 0, 0), range(1, rules.tiles + 1)
    tiles = position.numbers("open", 1, rules.tiles) if "open" in position else every
    refuse_repeats("open", "tile", tiles)
    if not tiles:
        raise BadInput("open names no tile, so the box is shut and there is no move.")
    lowest = 1 if state.box.one_die_allowed[as_set(tiles)] else 2
    roll = position.number("roll", lowest, 2 * rules.sides) if "roll" in position else 0
    state.move_to(as_set(tiles), roll)
    return state


def advice_on(state: BoxState) -> Advice:
    box, open_, roll = state.box, state.open, state.roll
    if not roll:
        return _ranked({m: prospects(box, open_, DICE[m]) for m in state.legal_moves()}, "Roll")
    if sets := legal_sets(box, open_, roll):
        return _ranked({move_of(s): prospects(box, open_ - s, EITHER) for s in sets}, "Shut")
    ending = f"{why_stuck(state.rules, roll)}, so the game ends with {box.scores[open_]}."
    return Advice(moves=[], basis="exact", method="", sentence=ending)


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
