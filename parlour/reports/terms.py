"""Explains the words of the report, each in a line."""

from collections.abc import Sequence

from parlour.base import heading_of
from parlour.games.contract import known_games

_OF_GAMES = {
    "±": "The 95% interval: a figure lies this near to the true one 19 times in 20.",
    "configuration": "One game under one set of rules, with a strategy in each seat.",
}
_BY_VIEW = {
    "standings": {
        "rating": "Strength on the Elo scale, around 1500. A lead of 200 wins 76% of games.",
    },
    "solve_summary": {
        "NashConv": "What all players together could gain a round by playing otherwise. At 0 the "
        "policy is an equilibrium.",
        "policy": "How often each move is made, with each hand and after any moves.",
        "value": "What a seat wins or loses a round, on average.",
    },
}


def terms_in(views: Sequence[str]) -> dict[str, str]:
    """The terms that the sections on these views use."""
    terms = dict(_OF_GAMES) if views else {}
    for name, game in known_games().items():
        if game.simulation and f"{name}_summary" in views:
            own = {heading_of(figure.name): figure.comment for figure in game.simulation.figures}
            own |= game.simulation.terms
            terms |= {f"{term} ({game.title})": meaning for term, meaning in own.items()}
    return terms | {term: text for view in views for term, text in _BY_VIEW.get(view, {}).items()}
