"""The actions and the observations of Liar's Dice."""

from typing import Any

from parlour.games.contract import Encoding, flags
from parlour.games.liars_dice.rules.options import LiarsDiceRules


def encoding_of(rules: LiarsDiceRules) -> Encoding:
    """Gives an encoding of the round at hand, with the seats counted on from one's own."""
    players, faces = rules.players, range(1, rules.faces + 1)
    moves = [f"{count}x{face}" for count in range(1, players * rules.dice + 1) for face in faces]
    moves += ["call", *["calza"] * rules.calza]
    moves += [str(guess) for guess in range(2, 2 * rules.faces + 1) if rules.sudden_death]
    actions = {move: action for action, move in enumerate(moves)}

    def numbers(view: dict[str, Any]) -> list[float]:
        own = view["seat"]
        made = [((seat - own) % players, actions[move]) for seat, move in view["moves"]]
        return [
            *(view["hand"].count(face) / rules.dice for face in faces),
            *(view["dice_left"][(own + n) % players] / rules.dice for n in range(players)),
            *(face == view["wild"] for face in faces),
            view["is_palifico"],
            view["is_sudden_death"],
            *flags(len(moves), (action for _, action in made[-1:])),
            *flags(players * len(moves), (seat * len(moves) + action for seat, action in made)),
        ]

    return Encoding(moves, numbers, (0, 1))
