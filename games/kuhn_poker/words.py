"""The words of Kuhn poker."""

from parlour.base import BadInput
from parlour.games.contract import Phrasebook, Round

_OPEN = {"p": "check", "b": "bet"}
_FACING_A_BET = {"p": "fold", "b": "call"}


class KuhnPhrases(Phrasebook):
    guide = (
        "The cards run from 0 up, with one more than there are players. Each player pays 1 and "
        "takes a card. The highest card of those who have not folded takes the pot.\n"
        "  check, bet   before any bet: pay nothing more, or 1\n"
        "  fold, call   after a bet: give up, or pay 1"
    )

    def hand(self, name: str) -> str:
        return f"card {name}"

    def move(self, round_: Round, action: str) -> str:
        return _words(round_)[action]

    def prompt(self, round_: Round) -> str:
        return f"{' or '.join(_words(round_).values()).capitalize()}?"

    def read(self, round_: Round, text: str) -> str:
        for action, word in _words(round_).items():
            if text in (action, word, word[0], {"p": "pass", "b": "bet"}[action]):
                return action
        raise BadInput(f"Type {' or '.join(_words(round_).values())}, or help.")


def _words(round_: Round) -> dict[str, str]:
    return _FACING_A_BET if any(move.name == "b" for move in round_.history) else _OPEN
