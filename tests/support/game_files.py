"""Small games in plain Python, as their authors would write them."""

from pathlib import Path

BRISCOLA = Path(__file__).parents[2] / "examples" / "briscola.py"
RACE = '''\
from parlour.games import GameState, Rules


class Race(GameState):
    """Roll and move, or rest. The first to the goal wins."""

    class Options(Rules):
        players: int = 2
        goal: int = 20

    def __init__(self, rules, rng):
        self.goal = rules.goal
        self.places = [0] * rules.players
        self.mover = 0

    def legal_moves(self):
        return ["Roll", "Rest"]

    def apply(self, move, rng):
        self.places[self.mover] += rng.randint(1, 6) if move == "Roll" else 1
        is_over = self.places[self.mover] >= self.goal
        self.mover = None if is_over else (self.mover + 1) % len(self.places)

    def view(self, seat):
        return {"seat": seat, "places": self.places}

    def payoffs(self):
        return [int(place >= self.goal) for place in self.places]
'''
HANDS = """\
from parlour.games import GameState, Rules


class Hands(GameState):
    class Options(Rules):
        players: int = 2

    def __init__(self, rules, rng):
        self.names = ["rock", "paper", "scissors"]
        self.chosen = []
        self.mover = 0

    def legal_moves(self):
        return self.names

    def apply(self, move, rng):
        self.chosen.append(self.names.index(move))
        self.mover = 1 if len(self.chosen) == 1 else None

    def view(self, seat):
        return {"own": self.chosen[seat : seat + 1]}

    def payoffs(self):
        return [int((self.chosen[n] - self.chosen[1 - n]) % 3 == 1) for n in (0, 1)]
"""
"""Its first move is a secret, and it has no `redeal`."""


def write_game(name="race.py", source=RACE, *changes):
    """`changes` are pairs of a text that the source has, and what replaces it."""
    source = source.read_text() if isinstance(source, Path) else source
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source)
    return name
