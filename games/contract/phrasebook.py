"""The part of the game contract for playing against a solved policy."""

from collections.abc import Mapping

from parlour.base import BadInput
from parlour.games.contract.layout import CHANCE
from parlour.games.contract.round import Round

_MOST_NAMED = 4
_WORTH_A_MENTION = 0.005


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

    def chance(self, round_: Round, action: str) -> str:
        """A move of chance that is about to be made, as a clause: "K is turned up"."""
        return f"chance gives {action}"

    def history(self, round_: Round) -> str:
        """The moves so far: "check, bet"."""
        return ", ".join(
            (self.chance if before.player == CHANCE else self.move)(before, action)
            for before, action in round_.steps
        )

    def mix(self, round_: Round, chances: Mapping[str, float]) -> str:
        return mix_in_words({self.move(round_, action): each for action, each in chances.items()})

    def prompt(self, round_: Round) -> str:
        return f"Your move? ({', '.join(round_.actions)})"

    def read(self, round_: Round, text: str) -> str:
        """One of the round's `actions`, or else raises `BadInput`."""
        for action in round_.actions:
            if action.lower() == text:
                return action
        raise BadInput(f"Type one of: {', '.join(round_.actions)}.")

    def outcome(self, round_: Round) -> str:
        """What the hands show, once the round is over."""
        return ""


def mix_in_words(chances: Mapping[str, float]) -> str:
    """Moves with their chances, the likeliest first: "bet (70%), or check (30%)"."""
    likeliest = sorted(chances, key=lambda move: -round(chances[move], 3))
    least = min(_WORTH_A_MENTION, chances[likeliest[0]])
    moves = [move for move in likeliest if chances[move] >= least]
    rarer = moves[_MOST_NAMED:] if len(moves) > _MOST_NAMED + 1 else []
    words = [f"{move} ({chances[move]:.0%})" for move in moves if move not in rarer]
    rest = f"one of {len(rarer)} rarer moves ({sum(chances[move] for move in rarer):.0%})"
    return ", or ".join(words + [rest] * bool(rarer))
