"""What goes wrong in a game that is played move by move, by whose fault it is."""

from parlour.games.contract import GameState, IllegalMove

MOST_MOVES = 100_000
"""A game that comes to so many is taken never to end."""


class SeatFault(IllegalMove):
    """A seat's strategy has given no legal move. Whatever it raised is the `__cause__`."""

    def __init__(self, seat: int, what: str) -> None:
        super().__init__(seat, what)
        self.seat = seat

    def __str__(self) -> str:
        return str(self.args[1])


class GameFault(Exception):
    """The game itself has gone wrong. The message completes "the game ..."."""


def deed_of(error: BaseException) -> str:
    """Words an error so that it completes "the strategy ..." or "the game ..."."""
    is_worded = isinstance(error, IllegalMove | GameFault)
    return str(error) if is_worded else f"raised {type(error).__name__}: {error}"


def stuck(state: GameState) -> GameFault:
    """Gives the fault of a game that is not over, and has no legal move or has had too many."""
    if state.mover is None or state.legal_moves():
        return GameFault(f"has not ended after {MOST_MOVES:,} moves")
    last = f"after the move {state.history[-1][1]!r}" if state.history else "at the start"
    return GameFault(f"gives seat {state.mover} no legal move {last}, and is not over")
