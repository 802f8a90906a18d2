"""`parlour new --game`, and the mistakes that `parlour check` finds in a game."""

import re
from pathlib import Path

import pytest
from game_files import BRISCOLA, HANDS, RACE, write_game

from parlour.games.plain_games import STARTER

VIEW = "    def view"
SHALLOW = f"    def copy(self):\n        import copy\n        return copy.copy(self)\n\n{VIEW}"
REDEAL = """\
    def redeal(self, seat, rng):
        if seat == 1 and self.chosen:
            self.chosen[0] = {}

    def view"""
MISTAKES = {
    "never ends": (RACE, (">= self.goal\n", "< 0\n"), r"never ends: after 100,000 .* were R"),
    "hangs": (
        RACE,
        ("        is_over =", "        while True: pass\n        is_over ="),
        r"never ends.*race\.py, line 21",
    ),
    "no move": (
        RACE,
        ('"Rest"]', '"Rest"][: 2 * (max(self.places) < 9)]'),
        r"after move \d+ \(R\w+\), .* no legal move \(race\.py, line 16\)",
    ),
    "no text": (RACE, ('"Rest"]', "7]"), "the move 7, which is no text"),
    "raises": (
        RACE,
        ("% len(self.places)", "% len(self.place)"),
        r"AttributeError.*race\.py, line 22",
    ),
    "mover": (RACE, (" % len(self.places)", ""), "has the mover 2"),
    "payoffs": (
        RACE,
        ("in self.places]", "in self.places[1:]]"),
        "not a number under 1e12 for each seat",
    ),
    "not plain": (
        RACE,
        (": self.places}", ": set(self.places)}"),
        r"not plain data \(race\.py, line 24\): its places",
    ),
    "other luck": (
        RACE,
        ("rng.randint", "__import__('random').randint"),
        r"outside rng \(race\.py, line 20\)",
    ),
    "set order": (
        RACE,
        ('["Roll", "Rest"]', '{"Roll", *"abcdefghijklmnop"}'),
        "order of a set of strings",
    ),
    "class list": (
        RACE,
        (
            "        self.places = [0] * rules.players",
            "        self.places[:] = 0, 0",
            "    def __init__",
            "    places = []\n\n    def __init__",
        ),
        "share the class's places",
    ),
    "shallow copy": (RACE, (VIEW, SHALLOW), r"copy that shares its state.*line 24.*self\.places"),
    "own cards": (
        BRISCOLA,
        ("*self.hands[:seat], *self.hands[seat + 1 :]", "*self.hands"),
        r"changes the view of seat 0 in its redeal .*: hand was",
    ),
    "no redeal": (
        BRISCOLA,
        ("def redeal", "def unused"),
        r"hides self\.(stock|hands).* has no redeal",
    ),
    "deck that is seldom read": (STARTER, ("def redeal", "def unused"), "has no redeal"),
    "half a redeal": (
        BRISCOLA,
        (", *self.hands[:seat], *self.hands[seat + 1 :]", ""),
        r"never changes self\.hands",
    ),
    "luck in a redeal": (
        HANDS,
        (VIEW, REDEAL.format("__import__('random').randrange(3)")),
        r"randomness from outside rng in its redeal \(race\.py, line 20\)",
    ),
    "broken by a redeal": (
        HANDS,
        (VIEW, REDEAL.format("None")),
        r"then a redeal for seat 1 \(race\.py, line 20\) .* raised TypeError.*line 28",
    ),
    "view that moves": (
        RACE,
        ('"seat": seat', '"seat": self.places.append(0)'),
        r"asked twice\. Its view \(race\.py, line 24\)",
    ),
    "secret move": (HANDS, (), r"hides self\.chosen from seat 1 after move 1"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_check_names_the_mistake(cli, name):
    source, changes, message = MISTAKES[name]
    limit = "0.3s" if name == "hangs" else "20s"
    checked = cli("check", write_game("race.py", source, *changes), "--time-limit", limit)
    assert (checked.status, checked.err) == (1, "Error: race.py did not pass.\n")
    assert re.search(f"FAILED .*{message}", checked.out), checked.out


@pytest.mark.slow
def test_the_new_game_passes(cli):
    """The manual's test checks the example."""
    assert "parlour check high-card.py" in cli("new", "--game", "high-card.py").out
    assert "class HighCard(GameState)" in Path("high-card.py").read_text()
    checked = cli("check", "high-card.py")
    assert (checked.status, checked.out.count("passed 6 checks")) == (0, 3), checked.out


def test_a_files_agents_are_checked_on_its_game(cli):
    agent = "\nfrom parlour.games import Agent\nbold = Agent(lambda view, moves, rng: 'Run')\n"
    checked = cli("check", write_game("race.py", RACE + agent))
    assert checked.status == 1
    assert re.match(r"race.py players=2\n  passed 6 checks.*FAILED.*'Run'", checked.out, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "race.py"], "exists already"),
        (["--game", "race"], "must end in .py"),
        (["spoof", "--game", "other.py"], "either"),
        (["spoof"], "either"),
    ],
)
def test_new_refuses_what_it_cannot_write(cli, arguments, message):
    write_game()
    refused = cli("new", *arguments)
    assert (refused.status, message in refused.err) == (2, True)
    assert Path("race.py").read_text() == RACE
