"""The words in which a game of Shut the Box is told, and a person is asked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from parlour.base import counted, spaced
from parlour.games.contract import Line, Prompt, Words
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, as_set, box_for, prospects, scores_after
from parlour.games.shut_the_box.view import listed

_GUIDE = """\
Shut open tiles that add up to the roll. The game ends when none do, and the tiles left open are \
your score: the lower the better.
  3 5    shut tiles 3 and 5
  list   show the sets that you may shut
  hint   show the best move, and the score to expect after it"""
_SCORINGS = {
    "count": "Each open tile scores 1.",
    "digits": "The open tiles are read as one number: 1, 2 and 7 score 127.",
}


def why_stuck(rules: ShutTheBoxRules, roll: int) -> str:
    """Says that a roll cannot be played."""
    if rules.has_tile_limit:
        return f"No set of at most {counted(rules.most_tiles, 'open tile')} adds up to {roll}"
    return f"No open tiles add up to {roll}"


class BoxWords(Words[ShutTheBoxRules]):
    def on_turn(self, open_tiles: Sequence[int]) -> Iterator[Line]:
        if len(open_tiles) == self.rules.tiles and self.rules.scoring in _SCORINGS:
            yield Line(_SCORINGS[self.rules.scoring])
        if len(open_tiles) == self.rules.tiles and self.rules.has_tile_limit:
            yield Line(f"A roll shuts at most {counted(self.rules.most_tiles, 'tile')}.")
        tiles = range(1, self.rules.tiles + 1)
        row = (tile if tile in open_tiles else "." * len(str(tile)) for tile in tiles)
        yield Line(f"\n[ {spaced(row)} ]", "heading")

    def on_roll(self, dice: Sequence[int]) -> Iterator[Line]:
        shown = "{} + {} =".format(*dice) if dice[1:] else "one die:"
        yield Line(f"  {'Rolls' if self.person is None else 'You roll'} {shown} {sum(dice)}.")

    def on_shut(self, tiles: Sequence[int], open_tiles: Sequence[int]) -> Iterator[Line]:
        if self.tells_moves_of(0):
            yield Line(f"  {'Shuts' if self.person is None else 'You shut'} {spaced(tiles)}.")
        if self.person is None:
            ahead = scores_after(box_for(self.rules), as_set(open_tiles), sum(tiles))
            best = min(ahead, key=ahead.__getitem__)
            if (loss := ahead[as_set(tiles)] - ahead[best]) >= 0.005:
                better = f"{spaced(listed(best))} is better by {loss:.2f} points on average"
                yield Line(f"  Shutting {better}.", "aside")

    def on_end(self, score: int, roll: int | None) -> Iterator[Line]:
        if not roll:
            yield Line("The box is shut! Score: 0.", "good")
            return
        best = prospects(box_for(self.rules), 2**self.rules.tiles - 1, EITHER).score
        yield Line(f"  {why_stuck(self.rules, roll)}.", "bad")
        yield Line(f"\nScore: {score}. The best play averages {best:.2f}.")

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        if view["roll"]:
            sets = " | ".join(moves).replace("+", " ")
            return Prompt("Shut which tiles?", _GUIDE, f"You may shut: {sets}")
        one, two = (prospects(box_for(self.rules), as_set(view["open"]), n).score for n in (1, 2))
        return Prompt(
            "Roll one die? (yes/no)",
            f"{_GUIDE}\nFirst choose your dice: yes or 1 for one die, no or 2 for two.",
            "Roll first.",
            [Line("  You may roll one die, and that is in your interest.")] * (one < two),
        )
