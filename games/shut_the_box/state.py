"""A game of Shut the Box in progress."""

from functools import cache
from random import Random
from typing import Any

from parlour.base import BadInput, counted
from parlour.games.compiler import Seats
from parlour.games.contract import Event, GameState, numbers_in, yes_or_no
from parlour.games.shut_the_box.encoding import encoding_of
from parlour.games.shut_the_box.engine import ask_for_move, roll_dice
from parlour.games.shut_the_box.options import TILES_A_WORD, TURN_BITS, ShutTheBoxRules
from parlour.games.shut_the_box.positions import as_set, box_for, legal_sets, scores_after
from parlour.games.shut_the_box.view import ONE_DIE, RATE, has, listed
from parlour.games.streams import deal_stream, luck_stream

DICE = {"two dice": 2, "one die": 1}


@cache
def move_of(tiles: int) -> str:
    """Spells the move that shuts a set: `3+5`."""
    return "+".join(map(str, listed(tiles)))


class BoxState(GameState):
    """A move is a set to shut. Where one die is allowed, the number of dice is a move before it."""

    shared = ("rules", "box")
    encoding = staticmethod(encoding_of)
    move_columns = ("turn", "seat", "shut", "roll", "dice", "open", "mean_score", "loss")

    def __init__(self, rules: ShutTheBoxRules, key: int, game_index: int) -> None:
        self.rules, self.box = rules, box_for(rules)
        self._deal, self._luck = deal_stream(key, game_index), luck_stream(key, game_index)
        self._turns: list[tuple[int, int, int, int]] = []
        """For each set that was shut: the open tiles, the dice, the roll and that set."""
        self._dice = 2
        self.opening = self._begin_turn(2**rules.tiles - 1)

    def move_to(self, position: int, roll: int) -> None:
        """Sets the open tiles, and the roll: 0 if the dice are still to be chosen."""
        self.open, self.roll = position, roll
        self._sets = legal_sets(self.box, position, roll) if roll else []
        self.mover = 0 if self._sets or (position and not roll) else None

    def legal_moves(self) -> list[str]:
        if self.roll or not self.open:
            return list(map(move_of, self._sets))
        return [move for move in DICE if DICE[move] == 2 or self.box.one_die_allowed[self.open]]

    def read(self, text: str) -> str:
        if text in (moves := self.legal_moves()):
            return text
        if not self.roll:
            is_one = text in ("1", "one") or (text not in ("2", "two") and yes_or_no(text))
            return super().read("one die" if is_one else "two dice")
        example = moves[0].replace("+", " ")
        tiles = numbers_in(text, f"Type the tiles to shut, such as {example}, or help.")
        for tile in tiles:
            if not 1 <= tile <= self.rules.tiles:
                raise BadInput(f"There is no tile {tile}: they run from 1 to {self.rules.tiles}.")
            if not has(self.open, tile):
                raise BadInput(f"Tile {tile} is shut already.")
            if tiles.count(tile) > 1:
                raise BadInput(f"There is only one tile {tile}.")
        if sum(tiles) != self.roll:
            raise BadInput(f"That makes {sum(tiles)}, and you rolled {self.roll}.")
        if len(tiles) > self.rules.most_tiles:
            raise BadInput(f"A roll shuts at most {counted(self.rules.most_tiles, 'tile')}.")
        return move_of(as_set(tiles))

    def make_move(self, move: str) -> list[Event]:
        if not self.roll:
            return self._roll(DICE[move])
        tiles = list(map(int, move.split("+")))
        self._turns.append((self.open, self._dice, self.roll, as_set(tiles)))
        shut = {"kind": "shut", "tiles": tiles, "open_tiles": listed(self.open)}
        return [shut, *self._begin_turn(self.open - as_set(tiles))]

    def view(self, seat: int) -> dict[str, Any]:
        self.check_seat(seat)
        return {"open": listed(self.open), "roll": self.roll or None, "turn": len(self._turns)}

    def payoffs(self) -> list[float]:
        self.check_over()
        return [-self.result()["score"]]

    def result(self) -> dict[str, int]:
        return {"score": int(self.box.scores[self.open])}

    def turn_metrics(self) -> dict[str, int]:
        """Gives the number of turns, and two words with the turn on which each tile was shut."""
        fields = sum(
            turn << TURN_BITS * (tile - 1)
            for turn, (*_, tiles) in enumerate(self._turns, 1)
            for tile in listed(tiles)
        )
        high, low = divmod(fields, 1 << TURN_BITS * TILES_A_WORD)
        return {"turns": len(self._turns), "low_history": low, "high_history": high}

    def redeal(self, seat: int, rng: Random) -> None:
        self.check_seat(seat)
        self._deal, self._luck = rng.getrandbits(63), rng.getrandbits(63)

    def ask(self, seats: Seats) -> str:
        answers = seats.answers(RATE), seats.answers(ONE_DIE)
        now = self.open, self.roll, self._luck, len(self._turns)
        answer = seats.engine(ask_for_move)(self.box, *answers, *now)
        return move_of(answer) if self.roll else "one die" if answer == 1 else "two dice"

    def move_rows(self) -> list[dict[str, Any]]:
        rows = []
        for turn, (position, dice, roll, tiles) in enumerate(self._turns):
            ahead = scores_after(self.box, position, roll)
            loss = ahead[tiles] - min(ahead.values())
            row = turn, 0, listed(tiles), roll, dice, listed(position), ahead[tiles], loss
            rows.append(dict(zip(self.move_columns, row, strict=True)))
        return rows

    def _begin_turn(self, position: int) -> list[Event]:
        self.move_to(position, 0)
        is_rolled = position and not self.box.one_die_allowed[position]
        turn = {"kind": "turn", "open_tiles": listed(position)}
        return [turn, *(self._roll(2) if is_rolled else self._ending())]

    def _roll(self, dice: int) -> list[Event]:
        first, roll = (
            roll_dice(self._deal, len(self._turns), n, self.rules.sides) for n in (1, dice)
        )
        self._dice = dice
        self.move_to(self.open, roll)
        return [{"kind": "roll", "dice": [first, roll - first][:dice]}, *self._ending()]

    def _ending(self) -> list[Event]:
        is_over = self.mover is None
        return [{"kind": "end", **self.result(), "roll": self.roll or None}] if is_over else []
