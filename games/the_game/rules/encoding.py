"""The actions and the observations of The Game."""

from functools import cache
from typing import Any

from parlour.games.contract import Encoding, flags
from parlour.games.the_game.rules.cards import ALL_CARDS, DECK_SIZE, LOWEST_CARD
from parlour.games.the_game.rules.moves import PILES, play
from parlour.games.the_game.rules.notation import read_signals, spelt
from parlour.games.the_game.rules.options import TheGameRules
from parlour.games.the_game.rules.signals import CLAIM, STUCK, level_of


def encoding_of(rules: TheGameRules) -> Encoding:
    """Gives an encoding of the whole table, with the seats counted on from one's own."""
    cards = [spelt(play(card, pile)) for card in ALL_CARDS for pile in PILES]

    def numbers(view: dict[str, Any]) -> list[float]:
        seats = [(view["seat"] + n) % rules.players for n in range(rules.players)]
        return [
            *flags(DECK_SIZE, (card - LOWEST_CARD for card in view["hand"])),
            *flags(DECK_SIZE, (card - LOWEST_CARD for card in view["played"])),
            *(top / 100 for top in view["tops"]),
            *flags(len(PILES), view["must_cover"]),
            view["played_this_turn"] / rules.hand_size,
            view["minimum"] / rules.hand_size,
            view["deck_size"] / DECK_SIZE,
            *(view["round"] == asking for asking in (1, 2)),
            *(view["hand_sizes"][seat] / rules.hand_size for seat in seats),
            *(number for seat in seats[1:] for number in _heard(view["signals"][seat])),
        ]

    return Encoding([*cards, "end", "start", "pass"], numbers, (0, 1))


@cache
def _heard(text: str) -> list[float]:
    said = read_signals(text)
    return [*(level_of(said, pile) / CLAIM for pile in PILES), bool(said & STUCK)]
