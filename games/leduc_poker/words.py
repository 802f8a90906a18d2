"""The words of Leduc poker."""

from parlour.base import BadInput
from parlour.games.contract import Phrasebook, Round


class LeducPhrases(Phrasebook):
    guide = (
        "The deck has two cards of each rank, and the king is highest. Each player pays 1 and "
        "takes a card. After a round of bets a card is turned up, and a second round follows. A "
        "pair with that card wins, or else the higher card.\n"
        "  check, bet          before any bet: pay nothing more, or 2 (4 in the second round)\n"
        "  fold, call, raise   after a bet: give up, match it, or match it and bet again"
    )

    def hand(self, name: str) -> str:
        return f"card {name}"

    def move(self, round_: Round, action: str) -> str:
        return action

    def chance(self, round_: Round, action: str) -> str:
        return f"{action} is turned up"

    def prompt(self, round_: Round) -> str:
        return f"{' or '.join(round_.actions).capitalize()}?"

    def read(self, round_: Round, text: str) -> str:
        for action in round_.actions:
            if text in (action, action[0]):
                return action
        raise BadInput(f"Type {' or '.join(round_.actions)}, or help.")
