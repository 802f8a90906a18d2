"""Tells a game of The Game, and words what a person is asked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from parlour.base import counted, spaced
from parlour.games.contract import Line, Prompt, Words
from parlour.games.the_game.rules import FIRE_CARDS, PILES, TheGameRules, card_in_words, direction

_EXCELLENT = 10
_AIM = (
    "Together, play the cards 2 to 99. Piles 0 and 1 go up and piles 2 and 3 go down, but a card "
    "exactly 10 the other way may be played too: a trick. The game ends when someone cannot play "
    "a turn's minimum."
)
_START_GUIDE = f"{_AIM}\nOffer to start if you hold two cards close to 1 or to 100."
_MOVE_GUIDE = f"""{_AIM}
  37 2   play 37 on pile 2
  37     play 37 where it moves a pile least
  end    end your turn, and draw; so does an empty line
  list   show where each card may go
  hint   suggest a move"""
_SIGNAL_GUIDE = """\
Tell your partners about the piles, without naming a card. Several may go on one line.
  claim 2   leave pile 2 to me
  good 2    I have a good move on pile 2
  bad 2     I have only bad moves, and the least bad is on pile 2
  stuck     I cannot play the minimum
  none      say nothing; so does an empty line
  auto      signal for me for the rest of the game
  hint      suggest what to say"""


class TheGameWords(Words[TheGameRules]):
    """A person is shown the table and the signals when asked, and a watcher as they change."""

    _heard: Mapping[int, str] = {}
    """What each seat was last shown to say in this turn."""

    def on_deal(self) -> Iterable[Line]:
        if self.rules.on_fire:
            yield Line(f"{spaced(FIRE_CARDS)} are on fire: cover each by the end of the next turn.")
        if self.person is None or self.rules.players > 1:
            yield Line("\nThe deal", "heading")

    def on_hand(self, seat: int, cards: Sequence[int]) -> Iterable[Line]:
        if self.person is None or self.rules.players > 1:
            yield self._holds(seat, cards)

    def on_offer(self, seat: int) -> Iterable[Line]:
        if self.tells_moves_of(seat):
            yield Line(f"  {self.does(seat, 'offer')} to start.")

    def on_turn(self, seat: int, number: int, deck_size: int) -> Iterable[Line]:
        self._heard = {}
        yield Line(f"\nTurn {number}: {self.names[seat]}, {deck_size} in the deck", "heading")

    def on_table(self, seat: int, tops: Sequence[int], hand: Sequence[int]) -> Iterable[Line]:
        return self._table(tops, hand) if self.person is None else ()

    def on_signals(self, seat: int, signals: Sequence[str]) -> Iterable[Line]:
        return self._new_signals(seat, signals) if self.person is None else ()

    def on_card(self, seat: int, card: int, pile: int, gap: int) -> Iterable[Line]:
        yield Line(f"  {self.does(seat, 'play')} {card_in_words(card, pile, gap)}.")

    def on_draw(self, seat: int, cards: Sequence[int]) -> Iterable[Line]:
        yield Line(f"  {self.does(seat, 'draw')} {spaced(cards)}.")

    def on_end(self, cards_left: int, cause: str, seat: int, **table: Any) -> Iterable[Line]:
        if not cards_left:
            yield Line("\nEvery card is played: the game is won!", "good")
            return
        yield Line(f"\nThe end, with {table['deck_size']} in the deck", "heading")
        yield self._piles(table["tops"])
        yield from (self._holds(*each) for each in enumerate(table["hands"]))
        name, fires = self.names[seat], _on_piles(table["tops"], table["due"])
        causes = {
            "minimum": f"{name} cannot play the minimum of {table['minimum']}",
            "fire": f"{self.does(seat, 'leave')} {fires} on fire, which ends the game",
            "empty_hand": f"{name} cannot play from an empty hand, which ends the game",
            "no_play": f"{name} cannot play",
        }
        yield Line(f"  {causes[cause]}.", "bad")
        if cards_left < _EXCELLENT:
            yield Line(f"\n{counted(cards_left, 'card')} left: an excellent result.", "good")
        else:
            yield Line(f"\n{cards_left} cards left. Under {_EXCELLENT} is excellent.")

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        if view["question"] == "start":
            rounds = "Will you start? (yes/no)", "Nobody has offered. Will you?"
            return Prompt(rounds[view["round"] - 1], _START_GUIDE)
        before = self._table(view["tops"], view["hand"])
        if view["question"] == "signal":
            asked = "Your signal? (claim, good or bad PILE; none; auto)"
            return Prompt(asked, _SIGNAL_GUIDE, before=before)
        before += self._new_signals(view["seat"], view["signals"])
        if due := _on_piles(view["tops"], view["must_cover"]):
            before.append(Line(f"  Cover {due} in this turn, or the game ends.", "bad"))
        taken = ([move.split()[0] for move in moves if move.endswith(f" on {n}")] for n in PILES)
        listing = (f"Pile {n} takes {' '.join(each) or 'nothing'}." for n, each in enumerate(taken))
        owed = view["minimum"] - view["played_this_turn"]
        asked = f"Card and pile? ({owed} to go)" if owed > 0 else "Card and pile, or end?"
        return Prompt(asked, _MOVE_GUIDE, "\n".join(listing), before)

    def _holds(self, seat: int, cards: Sequence[int]) -> Line:
        return Line(f"  {self.does(seat, 'hold')} {spaced(cards) or 'nothing'}.")

    def _piles(self, tops: Sequence[int]) -> Line:
        piles = (
            f"[{pile}] {'up' if direction(pile) > 0 else 'down'} {top}"
            + " (on fire)" * (self.rules.on_fire and top in FIRE_CARDS)
            for pile, top in enumerate(tops)
        )
        return Line(f"  Piles: {'   '.join(piles)}")

    def _table(self, tops: Sequence[int], hand: Sequence[int]) -> list[Line]:
        return [self._piles(tops), Line(f"  Hand:  {spaced(hand)}")]

    def _new_signals(self, seat: int, signals: Sequence[str]) -> Iterable[Line]:
        """Words the signals that have changed in this turn, from the next seat on."""
        earlier, self._heard = self._heard, dict(enumerate(signals))
        for other in (*range(seat + 1, len(signals)), *range(seat)):
            if (said := signals[other]) != earlier.get(other, "none"):
                words = "nothing now" if said == "none" else said
                yield Line(f"  {self.does(other, 'signal')}: {words}.", "aside")


def _on_piles(tops: Sequence[int], piles: Sequence[int]) -> str:
    return " and ".join(f"{tops[pile]} on pile {pile}" for pile in piles)
