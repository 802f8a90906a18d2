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
        "payoff above mean": "How much more a strategy gets than the mean of those at its tables.",
    },
    "playtests": {
        "first mover win %": "How often whoever moves first wins: none gets more, and some less.",
        "fair %": "What a seat would win if all places in the order of play were equal.",
        "first mover gain": "The first mover's payoff, less the mean of the table.",
        "moves p95": "The fewest moves within which 95% of games end.",
        "mean choices": "How many legal moves there are to choose from, on average.",
        "skill win %": "How often one seat of the strategy wins among random players.",
        "skill gain": "That seat's payoff less the mean of its table. Without rivals, the "
        "strategy's payoff less that of random players.",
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
