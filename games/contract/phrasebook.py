"""The part of the game contract for playing against a solved policy."""

from parlour.games.contract.round import Round
from parlour.games.contract.terminal import Mistake


class Phrasebook:
    """Turns the names of a layout's hands and moves into words, and what a person types back."""

    guide: str = "Type one of the moves that are offered."
    """The rules in short, and what to type."""

    def hand(self, name: str) -> str:
        """Completes "You hold ..."."""
        return name

    def move(self, round_: Round, action: str) -> str:
        """A move that is about to be made, starting with a verb: "bid 2x6"."""
        return f"play {action}"

    def prompt(self, round_: Round) -> str:
        return f"Your move? ({', '.join(round_.actions)})"

    def read(self, round_: Round, text: str) -> str:
        """One of the round's `actions`, or else raises `Mistake`."""
        for action in round_.actions:
            if action.lower() == text:
                return action
        raise Mistake(f"Type one of: {', '.join(round_.actions)}.")

    def outcome(self, round_: Round) -> str:
        """What the hands show, once the round is over."""
        return ""
