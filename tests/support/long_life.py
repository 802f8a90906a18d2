"""A workspace's long life: seeded steps, and a plain model of what they should leave stored."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pytest
from stored import rows
from tables import player

from parlour.games import Seats
from parlour.games.contract.engine import root_key
from parlour.games.contract.registry import simulation_of

ZONES = ["Europe/Berlin", "Etc/UTC", "Asia/Kolkata", "America/St_Johns", "UTC"]
STEPS = ["simulate", "top_up", "solve", "edit", "tune", "prune", "reopen", "change_zone", "rank"]
STEPS += ["exploit"]
REOPEN = "summary"
"""The command before which the snapshot is deleted."""
PLUG_IN = """\
# Edit {}
from pathlib import Path
from parlour.games.shut_the_box import Policy
from parlour.games.shut_the_box import count
SIGN = int(Path(__file__).with_name("sign.txt").read_text())
mine = Policy(lambda choice: SIGN * count(choice.shut))
"""
PLAYS_AS = ["longest", "shortest"]
"""The built-in strategy that an even edit plays as, and an odd one."""


@dataclass
class Model:
    seed: int
    games: dict = field(default_factory=dict)
    """Of Shut the Box, by seed and edit of the plug-in (or None): those counted, and those kept."""
    solves: dict = field(default_factory=dict)
    """By seed: the iterations, and the latest target."""
    trials: int = 0
    deals: int = 0
    """Those of the tournament, if it is stored."""
    countered: int = 0
    """The games of the counter, if it is stored."""
    edits: int = 0
    zone: str = ZONES[0]

    def commands(self, rounds):
        """Takes every kind of step once a round, in any order, and yields the command for each."""
        self.luck = random.Random(self.seed)
        for _ in range(rounds):
            for step in self.luck.sample(STEPS, len(STEPS)):
                yield getattr(self, step)()

    @property
    def plug_in(self):
        return {"mine.py": PLUG_IN.format(self.edits), "sign.txt": str((-1) ** self.edits)}

    def simulate(self):
        return self._play(self.luck.randrange(10**6), None)

    def top_up(self):
        current = [key for key in self.games if key[1] in (None, self.edits)]
        return self._play(*self.luck.choice(current)) if current else self.simulate()

    def edit(self):
        self.edits += 1
        return self._play(0, self.edits)

    def solve(self):
        seed, target = self.luck.randrange(2), self.luck.choice([1e-12, 1e-13])
        iterations = self.solves.get(seed, (0,))[0] + self.luck.randrange(1, 30)
        self.solves[seed] = iterations, target
        return f"solve kuhn_poker algorithm=cfr seed={seed} iterations={iterations} target={target}"

    def tune(self):
        self.trials += self.luck.randrange(5, 8)
        return f"tune the_game simple strategy.reach=0..9 trials={self.trials} games=20 players=1"

    def rank(self):
        self.deals += self.luck.randrange(1, 20)
        return f"tournament the_game simple best players=1 seed=9 games={self.deals}"

    def exploit(self):
        self.countered += self.luck.randrange(1, 20)
        return f"exploit liars_dice odds dice=1 faces=2 games={self.countered}"

    def prune(self):
        if self.luck.randrange(3):
            self.games = {k: v for k, v in self.games.items() if k[1] in (None, self.edits)}
            return "prune --yes"
        if self.luck.randrange(3):
            self.games = {key: (counted, 0) for key, (counted, _) in self.games.items()}
            return "prune --all --games-only --yes"
        self.games, self.solves, self.deals, self.countered = {}, {}, 0, 0
        return "prune --all --yes"

    def reopen(self):
        return REOPEN

    def change_zone(self):
        self.zone = self.luck.choice([zone for zone in ZONES if zone != self.zone])
        return "status"

    def _play(self, seed, edit):
        counted, kept = self.games.get((seed, edit), (0, 0))
        games, keep = counted + self.luck.randrange(1, 300), self.luck.choice([50, 10**6])
        self.games[seed, edit] = games, max(kept, min(games, keep))
        strategy = "greedy" if edit is None else "mine.py:mine"
        keys = f"strategy={strategy} seed={seed} games={games} keep_games={keep}"
        return f"simulate shut_the_box {keys}"

    def check(self):
        """Holds the workspace against the model, game by game."""
        [(boxes, solves, trials, deals, countered, running)] = rows(_STORED)
        stored = {_key(box): box for box in _listed(boxes)}
        assert stored.keys() == self.games.keys()
        for (seed, edit), (counted, kept) in self.games.items():
            box, scores = stored[seed, edit], _scores(seed, edit, counted)
            assert _histogram(box) == Counter(scores)
            assert _listed(box["kept"]) == scores[:kept]
            assert box["is_current"] == (edit in (None, self.edits))
            assert box["exact"] == pytest.approx(1)
        assert {s["seed"]: (s["iterations"], s["target"]) for s in _listed(solves)} == self.solves
        assert _listed(deals) == [self.deals] * 2 * bool(self.deals)
        assert _listed(countered) == [self.countered] * bool(self.countered)
        assert (_listed(trials), running) == (list(range(self.trials)), 0)


def check_nothing_is_doubled():
    """Holds for a workspace in the middle of a step too: what it has are the right games, once."""
    [(boxes, *_, running)] = rows(_STORED)
    for box in _listed(boxes):
        scores = _scores(*_key(box), box["games"])
        assert _histogram(box) == Counter(scores)
    assert running == 0
    doubled = "SELECT count(*) - count(DISTINCT (config_id, game_index)) FROM shut_the_box_games"
    assert rows(doubled) == [(0,)]


_STORED = """
SELECT (
    SELECT list(box) FROM (
        SELECT seed, games, is_current,
            (SELECT source FROM plugins WHERE revision LIKE '%' || plugin_id) AS source,
            (SELECT list([value, h.games]) FROM histograms h
                WHERE h.config_id = c.config_id AND metric = 'score') AS histogram,
            (SELECT list(score ORDER BY game_index) FROM shut_the_box_games g
                WHERE g.config_id = c.config_id) AS kept,
            (SELECT sum(probability) FROM exact_distributions e
                WHERE e.config_id = c.config_id AND metric = 'score') AS exact
        FROM configs c WHERE game = 'shut_the_box'
    ) box
)::JSON, (
    SELECT list(solve) FROM (SELECT seed, iterations, target FROM solve_summary) solve
)::JSON, (SELECT list(trial ORDER BY trial) FROM trials)::JSON,
(SELECT list(deals) FROM standings)::JSON, (SELECT list(games) FROM exploits)::JSON,
(SELECT count(*) FROM runs WHERE status = 'running')
"""


def _listed(found):
    return json.loads(found) if isinstance(found, str) else found if isinstance(found, list) else []


def _key(box):
    return box["seed"], box["source"] and int(re.match(r"# Edit (\d+)", box["source"])[1])


def _histogram(box):
    return dict(_listed(box["histogram"]))


def _scores(seed, edit, games):
    """Played by the engine alone, with no pipeline."""
    simulation = simulation_of("shut_the_box")
    seats = Seats([player("shut_the_box", "greedy" if edit is None else PLAYS_AS[edit % 2])])
    table = simulation.table(simulation.rules(), root_key("shut_the_box", seed), seats)
    return table.play(0, games, np.zeros(1, np.int64))["score"].tolist()
