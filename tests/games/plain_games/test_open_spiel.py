"""OpenSpiel's games, through the one adapter."""

import json
import pickle
import re
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from stored import rows

import parlour
from parlour.games.contract import simulation_of
from parlour.games.plain_games import open_spiel_games
from parlour.results import stored_games

pytestmark = pytest.mark.usefixtures("workspace")
ROOT = Path(__file__).parents[3]
TAKING_TURNS = """
from pyspiel import GameType, registered_games
print(*(g.short_name for g in registered_games() if g.dynamics == GameType.Dynamics.SEQUENTIAL))
"""
"""For a new process, as other tests import modules of OpenSpiel's that register more games."""


def test_parameters_are_keys_and_the_version_is_part_of_a_result(cli, monkeypatch):
    found = parlour.simulate("OpenSpiel:connect-four", rows=[4, 5], columns=4, games=50)
    assert found["rows"].tolist() == [4, 5]
    assert rows("SELECT max(moves) FROM openspiel_connect_four_games") == [(20,)]
    assert json.loads(found["params"][0])["game"]["version"] == open_spiel_games.installed_version()
    assert "Matches the stored result" in cli("replay", found["config_id"][0], 7).out
    current = "SELECT DISTINCT is_current FROM openspiel_connect_four_summary"
    for version, is_current in [("9.0.0", False), (None, True)]:
        monkeypatch.setattr(open_spiel_games, "installed_version", lambda version=version: version)
        stored_games._described.cache_clear()
        assert rows(current) == [(is_current,)]
    stored_games._described.cache_clear()


@pytest.mark.parametrize("lacking", ["installed_version", "find_spec"])
def test_without_openspiel_the_message_names_an_extra_that_exists(cli, monkeypatch, lacking):
    open_spiel_games._game.cache_clear()
    monkeypatch.setattr(open_spiel_games, lacking, lambda *_: None)
    refused = cli("simulate", "openspiel:othello")
    assert (refused.status, "the extra parlour[openspiel]" in refused.err) == (2, True)
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert extras["openspiel"][0].startswith("open-spiel")


def test_a_worker_with_another_version_of_openspiel_plays_nothing(monkeypatch):
    sent = pickle.dumps(parlour.start("openspiel:nim").game)
    monkeypatch.setattr(open_spiel_games, "installed_version", lambda: "9.0.0")
    with pytest.raises(parlour.BadInput, match=r"a worker has OpenSpiel 9\.0\.0"):
        simulation_of(pickle.loads(sent))


def test_a_view_shows_no_rivals_card_and_a_redeal_changes_only_that():
    state = parlour.start("openspiel:kuhn_poker", players=3, seed=0)
    others = [state.redealt(0, Random(seed)) for seed in range(12)]
    assert all(other.view(0) == state.view(0) for other in others)
    assert len({json.dumps(other.view(1)) for other in others}) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("liars_dice strategy=mcts", "mcts cannot play .* cannot draw its hidden parts again"),
        ("goofspiel", "do not take turns"),
        ("conect_four", 'Did you mean "connect_four"'),
        ("connect_four players=3", "takes 2 players"),
        ("nim pile_sizes=many", "OpenSpiel refuses these rules"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(cli, arguments, message):
    refused = cli("simulate", *f"openspiel:{arguments}".split())
    assert (refused.status, bool(re.search(message, refused.err))) == (2, True), refused.err


@pytest.mark.slow
def test_every_game_that_takes_turns_is_played_or_refused_as_the_manual_says():
    counts = Counter()
    for name in subprocess.check_output([sys.executable, "-c", TAKING_TURNS], text=True).split():
        counts["all"] += 1
        try:
            state = parlour.start(f"openspiel:{name}", seed=0, game_index=1)
        except parlour.BadInput as error:
            counts["refused with a reason"] += "cannot be played, as" in str(error)
            continue
        if not simulation_of(state.game).why_no_redeal(state.rules):
            assert state.redealt(state.mover, Random(0)).view(state.mover) == state.view(
                state.mover
            )
            counts["searched"] += 1
        again, luck = parlour.start(f"openspiel:{name}", seed=0, game_index=1), Random(0)
        while state.mover is not None:
            assert len(json.loads(json.dumps(state.view(state.mover)))) > 1
            state.play(move := luck.choice(state.legal_moves()))
            again.make_move(move)
        assert again.payoffs() == state.payoffs(), name
        counts["played"] += 1
    assert counts["played"] + counts["refused with a reason"] == counts["all"]
    manual = " ".join((ROOT / "docs/new-game.md").read_text().split())
    assert "Of its {all} games that take turns, {played} work".format(**counts) in manual
    assert "`mcts` can play {searched} of".format(**counts) in manual
