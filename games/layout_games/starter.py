"""A strategy to edit, for any game that is played from its layout, such as Kuhn or Leduc poker.

Try it:  parlour exploit kuhn_poker THIS_FILE.py:mine
"""

from parlour.games import Mix


# Arguments after the moves are parameters, which a sweep can vary: strategy.boldness=0.2,0.8
def lean_to_the_last(infoset: str, moves: list[str], boldness: float = 0.5) -> dict[str, float]:
    """Makes the last of the legal moves more often than the others."""
    # An infoset is your hand, a bar and the moves so far: "2|pb", or "K|check,bet".
    chances = dict.fromkeys(moves, (1 - boldness) / len(moves))
    chances[moves[-1]] += boldness
    return chances


mine = Mix(lean_to_the_last)
