"""The actions and the observations of Spoof."""

from typing import Any

from parlour.games.coin_game.options import SpoofRules
from parlour.games.contract import Encoding, flags


def encoding_of(rules: SpoofRules) -> Encoding:
    """Gives an encoding of the round at hand, with the seats counted on from one's own."""
    players, totals = rules.players, rules.players * rules.coins + 1

    def numbers(view: dict[str, Any]) -> list[float]:
        order = [(seat - view["seat"]) % players for seat in view["order"]]
        guessed = zip(order, view["guesses"], strict=False)
        return [
            *flags(rules.coins + 1, [view["hand"]]),
            *flags(players, order),
            *flags(players, order[:1]),
            *flags(players * totals, (seat * totals + guess for seat, guess in guessed)),
        ]

    return Encoding([str(number) for number in range(totals)], numbers, (0, 1))
