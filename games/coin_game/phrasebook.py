"""The words of the coin game, at a full table and in a solved round."""

from collections.abc import Collection

from parlour.base import BadInput, counted
from parlour.games.contract import CHOOSE, Phrasebook, Round, numbers_in

ROUND = "Everyone hides some coins. Then each in turn guesses the total, and no guess may repeat."
TYPING = "  2      hide two coins, or guess a total of two"


def prompt_for(most: int, *, is_hiding: bool) -> str:
    return f"{'Hide how many coins?' if is_hiding else 'Your guess at the total?'} (0 to {most})"


def read_number(most: int, taken: Collection[int], text: str) -> int:
    expected = f"Type one number from 0 to {most}, or help."
    number, *more = numbers_in(text, expected)
    if more or number > most:
        raise BadInput(expected)
    if number in taken:
        raise BadInput(f"{number} has been guessed already.")
    return number


def total_in_words(total: int, guesses: Collection[int]) -> str:
    return f"The total is {total}{'' if total in guesses else ', which nobody guessed'}."


class CoinPhrases(Phrasebook):
    guide = f"{ROUND} An exact guess wins the round.\n{TYPING}"

    def hand(self, name: str) -> str:
        return counted(int(name), "coin")

    def move(self, round_: Round, action: str) -> str:
        return f"hide {action}" if round_.infoset == CHOOSE else f"guess {action}"

    def prompt(self, round_: Round) -> str:
        return prompt_for(_most(round_), is_hiding=round_.infoset == CHOOSE)

    def read(self, round_: Round, text: str) -> str:
        return str(read_number(_most(round_), _guesses(round_), text))

    def outcome(self, round_: Round) -> str:
        return total_in_words(sum(round_.deal), _guesses(round_))


def _guesses(round_: Round) -> list[int]:
    return [int(move.name) for move in round_.history]


def _most(round_: Round) -> int:
    coins = [len(hands) - 1 for hands in round_.layout.hands]
    return coins[round_.player] if round_.infoset == CHOOSE else sum(coins)
