"""A Shut the Box strategy to edit.

Try it:  parlour simulate shut_the_box strategy=THIS_FILE.py:mine,greedy
"""

from parlour.games.shut_the_box import Choice, Policy, Turn, count, highest


# Arguments after the view are parameters, which a sweep can vary: strategy.thrift=0,1,2
def rate(choice: Choice, thrift: float = 1.0) -> float:
    """Shuts a high tile, and few others."""
    # Each legal set is rated, and the highest rating is played.
    # choice.shut, choice.open and choice.left are sets: see count, total, highest and has.
    return highest(choice.shut) - thrift * count(choice.shut)


def one_die(turn: Turn) -> bool:
    # Asked only when the rules allow one die.
    return turn.one_die.playable > turn.two_dice.playable


mine = Policy(rate, one_die=one_die)
