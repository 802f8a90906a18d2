import re
from pathlib import Path

import pytest
from terminal import Session

import parlour


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    return Session(capsys, monkeypatch, tmp_path / "results")


@pytest.fixture(autouse=True)
def _quick_hints(monkeypatch):
    """Has The Game's hints rest on a few deals."""
    monkeypatch.setattr("parlour.games.the_game.search.advice._CARDS_FOR_A_HINT", 0)
    monkeypatch.setattr("parlour.games.the_game.search.advice._FEWEST_DEALS", 2)


def following_hints(screen):
    """Asks for a hint at every prompt, and does what it says."""
    *_, hint, prompt = screen.splitlines()
    if not re.match(r"  (Shut \d|Roll \w+ di|Play|End|Yes|No\.|Say|Bid|Call|Calza|Guess)", hint):
        return "hint"
    if prompt.startswith("Roll one die"):
        return hint.split()[1]
    if hint.startswith(("  Shut", "  Play", "  Guess", "  Bid")):
        return " ".join(re.findall(r"\d+", re.split(r"[.(]", hint)[0]))
    if hint.startswith(("  Call", "  Calza")):
        return hint.partition(".")[0]
    return hint.partition(": ")[2] or re.search(r"End|Yes|No", hint)[0]


def simulated(run, game, column, **keys):
    parlour.simulate(game, workspace=run.workspace, workers=1, games=1, **keys)
    rows = f"SELECT {column} FROM {game}_games JOIN configs USING (config_id) ORDER BY seed"
    return parlour.sql(rows, workspace=run.workspace)[column].tolist()


def test_shut_the_box_by_its_hints_is_the_optimal_strategy(run):
    scores = simulated(run, "shut_the_box", "score", strategy="optimal_score", seed=range(30))
    told = ""
    for seed, score in enumerate(scores):
        told += run("play", "shut_the_box", f"seed={seed}", typed=following_hints).out
        assert f"Score: {score}." in run.out
    assert "in your interest" in told
    assert "The box is shut!" in told


@pytest.mark.parametrize("players", [1, 3])
def test_the_game_by_its_hints_ends(run, players):
    run("play", "the_game", f"players={players}", "seed=4", typed=following_hints)
    played = len(re.findall(r"plays? \d+ on pile", run.out))
    assert re.search(rf"\n{98 - played} cards? left|the game is won", run.out)
    assert ("Your signal?" in run.out) == ("Ada signals: " in run.out) == (players > 1)
    assert not re.search(r"(Ada|Bram) (holds|draws)", run.out.partition("The end")[0])


def test_the_game_with_automatic_signals_is_the_bots_game(run):
    """On this deal the play-outs show nothing better than the counter's moves."""

    def typed(screen):
        return "auto" if screen.endswith("auto) > ") else following_hints(screen)

    def moves(*keys):
        run("play", "the_game", "seed=4", *keys, typed=typed)
        return re.findall(r"plays? (\d+ on pile \d)", run.out)

    watched = moves("seat=none")
    assert len(watched) > 50
    assert moves() == watched


def test_a_partner_hears_the_persons_signals(run):
    def opening(said):
        run("play", "the_game", "players=2", "seat=1", "seed=1", typed=[said])
        return re.search(r"Ada plays \d+ on pile (\d)", run.out)[1]

    pile = opening("none")
    assert opening(f"claim {pile}") != pile


@pytest.mark.parametrize("keys", [["players=12", "dice=1"], ["players=2", "sudden_death=true"]])
def test_liars_dice_ends_and_shows_dice_only_after_a_call(run, keys):
    run("play", "liars_dice", *keys, "seed=3", typed=following_hints)
    assert re.search(r"wins? after \d+ rounds", run.out)
    for round_ in run.out.split("\nRound ")[1:]:
        if "sudden death" not in round_:
            before, after = re.split(r" calls? \d", round_)
            assert "\n    " not in before
            in_play = int(re.search(r"(\d+) dice in play", before)[1])
            assert len(re.findall(r"\d", "".join(re.findall(r"\n    .*", after)))) == in_play


def test_perudo_is_played_with_its_palifico_and_its_calza(run):
    told = "".join(
        run("play", "perudo", "dice=3", f"seed={n}", typed=following_hints).out for n in range(3)
    )
    assert all(text in told for text in ("call, or calza?", "In a palifico round", " calza on "))
    refused = run("play", "liars_dice", "seed=3", typed=["calza"]).out
    assert "Not now: this table plays with calza=false." in refused


def test_a_fire_is_shown_and_ends_the_game(run):
    Path(run.workspace.parent, "careless.py").write_text(
        "from parlour.games.the_game import *\n"
        "mine = Ruleset(moves=[play_trick, stop_if_allowed, play_smallest_gap])\n"
    )
    careless = f"strategy={run.workspace.parent}/careless.py:mine"
    run("play", "the_game", careless, "on_fire=true", "seat=none", "seed=1")
    assert "(on fire)" in run.out
    assert re.search(r"leaves (\d)\1 on pile \d on fire, which ends the game", run.out)


def test_a_key_of_a_position_points_to_advise(run):
    assert run("play", "shut_the_box", "open=1,2").status == 2
    assert 'unknown key "open"' in run.err
    assert "parlour advise shut_the_box" in run.err


def test_sudden_death_is_played_by_a_person(run):
    keys = ["players=2", "dice=1", "sudden_death=true", "seed=1"]
    assert "from 2 to 12" in run("play", "liars_dice", *keys, typed=["13"]).out
    assert "The sum is" in run("play", "liars_dice", *keys, typed=following_hints).out


@pytest.mark.parametrize("spelling", ["3 5", "3,5", "[3, 5]", " 5+3 "])
def test_spellings_of_a_move(run, spelling):
    assert "[ 1 2 . 4 . 6 7 8 9 ]" in run("play", "shut_the_box", "seed=1", typed=[spelling]).out


@pytest.mark.parametrize(
    ("arguments", "typed", "said"),
    [
        ("shut_the_box", ["4 4"], "only one tile 4"),
        ("shut_the_box", ["1 2"], "makes 3, and you rolled 8"),
        ("shut_the_box", ["0 8"], "no tile 0"),
        ("shut_the_box", ["8", "8"], "Tile 8 is shut already"),
        ("shut_the_box", ["9" * 5000, "²", "\x1b[2J"], "Type the tiles to shut"),
        ("shut_the_box", ["list"], "1 3 4 | 1 2 5 | 3 5 | 2 6 | 1 7 | 8"),
        ("liars_dice strategy=odds", ["1 1"], "does not beat 2x1"),
        ("liars_dice strategy=odds", ["0 0"], "faces run from 1 to 6"),
        ("liars_dice strategy=odds", ["21 1"], "the 20 dice in play"),
        ("liars_dice seat=1", ["call"], "no bid to call"),
        ("the_game players=1", ["end"], "must play 2 more cards"),
        ("the_game players=1", ["5 0"], "do not hold 5"),
        ("the_game players=1", ["6 4"], "no pile 4"),
        ("the_game players=1", ["13 0", "6 0"], "goes up from 13, so 6 does not fit"),
        ("the_game players=2 seat=1", ["claim 7"], "piles from 0 to 3"),
    ],
)
def test_a_mistake_is_explained_and_asked_again(run, arguments, typed, said):
    run("play", *arguments.split(), "seed=1", typed=[*typed, "help", "quit"])
    assert said in run.out
    assert "quit leaves" in run.out
    assert "\x1b" not in run.out
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize("game", ["shut_the_box", "liars_dice", "the_game"])
def test_leaving_and_coming_back(run, game):
    assert run("play", game, typed=[KeyboardInterrupt()]).status == 130
    first = run("play", game).out
    assert run.status == 0
    assert run("play", game, re.search(r"seed=\d+", first)[0]).out == first
    assert not run.workspace.exists()


@pytest.mark.parametrize(
    ("arguments", "table"),
    [
        ("liars_dice strategy=odds+reader seat=1", "Ada (odds), You, Bram (reader)."),
        ("liars_dice seats=odds+you", "Ada (odds), You."),
        ("liars_dice strategy=odds players=3", "You, Ada (odds), Bram (odds)."),
        ("the_game players=2 strategy=simple strategy.reach=9", "You, Ada (simple(reach=9))."),
        ("shut_the_box strategy=greedy", "Ada (greedy)."),
    ],
)
def test_seating(run, arguments, table):
    assert f"At the table: {table}" in run("play", *arguments.split()).out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("liars_dice players=13", "2 to 12 players"),
        ("liars_dice players=2,3", "one value for players"),
        ("liars_dice strategy=ods", 'Did you mean "odds"'),
        ("liars_dice seat=4", "from 0 to 3"),
        ("liars_dice seats=you+you", "one seat"),
        ("liars_dice seats=you+odds players=3", "makes 2 players, not 3"),
        ("shut_the_box tile=3", 'Did you mean "tiles"'),
    ],
)
def test_bad_keys(run, arguments, said):
    assert run("play", *arguments.split()).status == 2
    assert said in run.err
