"""The words in which any game in plain Python is told."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from parlour.games.contract import Line, Prompt, Rules, Tone, Words

_MOST_OFFERED = 60
"""The characters that the moves may take in a question."""


class PlainWords(Words[Rules]):
    def on_move(self, seat: int, move: str | None, view: Any = None) -> Iterator[Line]:
        if self.person is None and view is not None:
            yield from _shown(view)
        if self.tells_moves_of(seat):
            yield Line(f"  {self.does(seat, 'move' if move is None else f'play {move}')}.")

    def on_view(self, view: Any) -> Iterator[Line]:
        return _shown(view)

    def on_end(self, payoffs: Sequence[float]) -> Iterator[Line]:
        paid = (self.does(seat, f"get {payoff + 0:g}") for seat, payoff in enumerate(payoffs))
        tone: Tone = "plain"
        if self.person is not None and min(payoffs) < max(payoffs):
            tone = "good" if payoffs[self.person] == max(payoffs) else "bad"
        yield Line(f"  The game is over. {'. '.join(paid)}.", tone)

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        listing = ", ".join(map(str, moves))
        offered = listing if len(listing) <= _MOST_OFFERED else f"list shows all {len(moves)}"
        guide = "Type one of the moves. list shows them."
        return Prompt(f"Your move? ({offered})", guide, listing, list(_shown(view)))


def _shown(view: Any) -> Iterator[Line]:
    """Text of several lines, such as a board, begins on a line of its own."""
    for key, value in (view if isinstance(view, Mapping) else {"view": view}).items():
        lines = str(value).strip("\n").split("\n")
        yield Line(f"    {key}: {lines[0]}" if len(lines) == 1 else f"    {key}:", "aside")
        yield from (Line(f"      {line}", "aside") for line in lines if len(lines) > 1)
