"""Finds out whether a game hides something, by playing twins that differ in one draw or one move.

If a seat has seen the same of both all along, and they yet go on differently under the same luck,
then the state holds something that the seat cannot know.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pickle import dumps
from random import Random

from parlour.games.plain_games.state import PlainState, Seating

_TRIALS, _MOST_MOVES, _LONGEST = 900, 6000, 200
"""The most twins, the moves of their first games, and the moves of one. No clock limits them."""
_FUTURES = 2
"""In how many ways each pair of twins is played on."""


@dataclass(frozen=True)
class Secret:
    """Two games that look the same to the mover."""

    state: PlainState
    twin: PlainState
    attributes: list[str]
    """Those of the author's object that make a difference by themselves."""

    @property
    def in_words(self) -> str:
        what = " and ".join(f"self.{name}" for name in self.attributes) or "something"
        return f"hides {what} from seat {self.state.mover} {moment(self.state)}"

    @property
    def lacks_redeal(self) -> str:
        return (
            f"{self.in_words}, and has no redeal, so a search would cheat. Write redeal(self, "
            "seat, rng) to draw it again, or put it in the view if the seat may know it"
        )


class _NudgedRandom(Random):
    """Counts its draws, and changes the one with a given number."""

    def __init__(self, seed: int = 0, nudged: int = 0) -> None:
        super().__init__(seed)
        self.draws, self._nudged = 0, nudged

    def getrandbits(self, k: int) -> int:
        self.draws += 1
        return super().getrandbits(k) ^ (k > 0 and self.draws == self._nudged)

    def random(self) -> float:
        self.draws += 1
        return (super().random() + 0.5 * (self.draws == self._nudged)) % 1


def moment(state: PlainState) -> str:
    """Says how far a game is: `after move 7 (rest)`."""
    turns = state.history
    return f"after move {len(turns)} ({turns[-1][1]})" if turns else "at the start"


def secret_in(seating: Seating) -> Secret | None:
    """Gives the first secret that is found, if any is."""
    return next(secrets_in(seating), None)


def secrets_in(seating: Seating) -> Iterator[Secret]:
    moves_left = _MOST_MOVES
    for trial in range(_TRIALS):
        choices, game = Random(-trial), PlainState(seating, luck := _NudgedRandom(trial))
        moves = [move for move, _ in _played_on(game, choices)]
        if trial % 2 and luck.draws:
            nudged, changed = _draw_to_nudge(luck.draws, choices), None
        else:
            nudged, changed = 0, choices.randrange(len(moves) or 1)
        state = PlainState(seating, _NudgedRandom(trial))
        twin = PlainState(seating, _NudgedRandom(trial, nudged))
        if _walk_to_a_doubt(state, twin, moves, changed, nudged, choices):
            for seed in range(_FUTURES * trial, _FUTURES * (trial + 1)):
                future = _future(state, seed)
                if future != _future(twin, seed) and future == _future(state, seed):
                    yield Secret(state, twin, _telling_attributes(state, twin, seed))
                    break
        if (moves_left := moves_left - len(moves)) < 0:
            return


def _draw_to_nudge(draws: int, choices: Random) -> int:
    """Favours the first and last, as a shuffle's settle the ends of a deck, which are dealt."""
    near_end = int((draws + 1) ** choices.random())
    return choices.choice([near_end, draws + 1 - near_end, choices.randint(1, draws)])


def _walk_to_a_doubt(
    state: PlainState,
    twin: PlainState,
    moves: list[str],
    changed: int | None,
    nudged: int,
    choices: Random,
) -> bool:
    """Plays both until they have parted, and the mover has seen no sign of it, if that comes."""
    unaware = set(range(state.seat_count))
    for turn, move in enumerate(moves):
        unaware = {seat for seat in unaware if repr(state.view(seat)) == repr(twin.view(seat))}
        if not unaware or state.mover is None or state.mover != twin.mover:
            return False
        open_to_twin = twin.legal_moves()
        if state.legal_moves() != open_to_twin:
            unaware.discard(state.mover)
        has_parted = (
            getattr(state.luck, "draws", 0) >= nudged if changed is None else turn > changed
        )
        if has_parted and state.mover in unaware:
            return True
        others = [each for each in open_to_twin if each != move]
        is_changed = turn == changed or move not in open_to_twin
        if move not in state.legal_moves() or (is_changed and not others):
            return False
        if is_changed:
            unaware.discard(state.mover)
        for each, own in ((state, move), (twin, choices.choice(others) if is_changed else move)):
            each.history.append((each.mover or 0, own))
            each.make_move(own)
    return False


def _played_on(game: PlainState, choices: Random) -> Iterator[tuple[str, list[str]]]:
    """Plays at random, and gives each move with those that it was chosen from."""
    for _ in range(_LONGEST):
        if not (moves := sorted(game.legal_moves())):
            return
        game.make_move(move := choices.choice(moves))
        yield move, moves


def _future(state: PlainState, seed: int) -> list[object]:
    """Gives what the mover would see of one way for the game to go on."""
    game, seat = state.with_luck(Random(seed)), state.mover
    played = _played_on(game, Random(f"moves {seed}"))
    seen = [(moves, game.mover, repr(game.view(seat))) for _, moves in played]
    return [*seen, game.mover is None and game.payoffs()]


def _telling_attributes(state: PlainState, twin: PlainState, seed: int) -> list[str]:
    telling, future = [], _future(state, seed)
    for name, value in vars(twin.own).items():
        with suppress(Exception):  # Half of one game and half of another may be no game.
            if value is not twin.luck and dumps(value) != dumps(getattr(state.own, name)):
                mixed = state.with_luck(Random(seed))
                setattr(mixed.own, name, getattr(twin.with_luck(Random(seed)).own, name))
                telling += [name] * (_future(mixed, seed) != future)
    return telling
