"""The words of the coin game."""

from parlour.base import counted
from parlour.games.contract import CHOOSE, Mistake, Phrasebook, Round, numbers_in


class CoinPhrases(Phrasebook):
    guide = (
        "Everyone hides some coins. Then each in turn guesses the total, and no guess may repeat. "
        "An exact guess wins the round.\n"
        "  2      hide two coins, or guess a total of two"
    )

    def hand(self, name: str) -> str:
        return counted(int(name), "coin")

    def move(self, round_: Round, action: str) -> str:
        return f"hide {action}" if round_.infoset == CHOOSE else f"guess {action}"

    def prompt(self, round_: Round) -> str:
        question = (
            "Hide how many coins?" if round_.infoset == CHOOSE else "Your guess at the total?"
        )
        return f"{question} (0 to {_most(round_)})"

    def read(self, round_: Round, text: str) -> str:
        expected = f"Type one number from 0 to {_most(round_)}, or help."
        number, *more = numbers_in(text, expected)
        if more or number > _most(round_):
            raise Mistake(expected)
        if str(number) not in round_.actions:
            raise Mistake(f"{number} has been guessed already.")
        return str(number)

    def outcome(self, round_: Round) -> str:
        total = sum(round_.deal)
        guessed = any(move.name == str(total) for move in round_.history)
        return f"The total is {total}{'' if guessed else ', which nobody guessed'}."


def _most(round_: Round) -> int:
    coins = [len(hands) - 1 for hands in round_.layout.hands]
    return coins[round_.player] if round_.infoset == CHOOSE else sum(coins)
