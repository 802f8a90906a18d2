from pathlib import Path

import numpy as np
import pytest

from parlour.base.errors import BadInput
from parlour.cli.arguments import parse_keys
from parlour.tasks.configuration import Configuration
from parlour.tasks.sweeps.reading import read_sweep, sweep_of_block

pytestmark = pytest.mark.usefixtures("workspace")

PLAIN = """\
[[simulate]]
game = "the_game"
strategy = "best_signals"
players = [2, 3]
empty_hand = "ends_game"
games = 10000
"""


def read(text, encoding="utf-8"):
    Path("night.toml").write_bytes(text.encode(encoding))
    return read_sweep(Path("night.toml"))


def ids(sweep):
    return [(request.configuration.config_id, request.budget) for request in sweep.requests]


def typed(game, *pairs):
    return sweep_of_block("simulate", game, parse_keys(pairs))


def labels(sweep):
    return [request.configuration.label for request in sweep.requests]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ('"the_game"', '" The Game "'),
        ('"the_game"', '"the-game"'),
        ('"best_signals"', '"Best-Signals "'),
        ('"best_signals"', '{ name = "best_signals", reach = 5 }'),
        ('"best_signals"', '["best_signals", "BEST_SIGNALS"]'),
        ('"ends_game"', '"Ends Game"'),
        ("empty_hand", "Empty-Hand"),
        ("simulate", "Simulate"),
        ("[2, 3]", "[2, 3, 2, 3.0]"),
        ("[2, 3]", '["2", "3"]'),
        ("[2, 3]", '"2..3"'),
        *[("10000", spelling) for spelling in ["1e4", "10_000", '"10,000"', '"10k"', '"10 K"']],
        ("games =", "min_play = 2\nseed = 0\ngames ="),
    ],
)
def test_ordinary_spellings_give_the_same_configurations(old, new):
    assert ids(read(PLAIN.replace(old, new))) == ids(read(PLAIN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_ordinary_encodings_give_the_same_configurations(encoding):
    assert ids(read(PLAIN, encoding)) == ids(read(PLAIN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[2, 3]", "6", "block 1: the_game takes 1 to 5 players, got 6."),
        ("[2, 3]", "2.5", "1 to 5 players as a whole number, got 2.5"),
        ("[2, 3]", "true", "1 to 5 players as a whole number, got true"),
        ("[2, 3]", "[]", "players is an empty list"),
        ("[2, 3]", "[[2, 3]]", "1 to 5 players"),
        ('"best_signals"', '"bset"', 'unknown strategy "bset". Did you mean "best"?'),
        ('"best_signals"', "[]", "strategy is an empty list"),
        ('"best_signals"', "7", "a strategy is a name"),
        ('"best_signals"', '{ name = "best", raech = 1 }', 'Did you mean "reach"?'),
        ('"best_signals"', '{ name = "best", reach = 1000 }', "best takes reach of"),
        ('"best_signals"', '"absent.py:mine"', 'cannot read the plug-in "absent.py"'),
        ('"best_signals"', '"mine.py"', 'is written "my_rules.py:cautious"'),
        ('"best_signals"', "best", "go in quotes"),
        ('"best_signals"', "“best”", "straight quotes"),
        ('"the_game"', '"the_gme"', 'unknown game "the_gme". Did you mean "the_game"?'),
        ('game = "the_game"', "", "the key game is missing"),
        ('"ends_game"', '"end_game"', 'Did you mean "ends_game"? Allowed: sits_out, ends_game.'),
        ("players", "player", 'unknown key "player". Did you mean "players"?'),
        ("players", "reach", "reach is a parameter of best_signals"),
        ("games =", "Players = 2\ngames =", 'the key "players" is given twice'),
        ("games =", "min_play = 9\ngames =", "min_play can be at most hand_size"),
        ("games =", "seed = -1\ngames =", "seed must be a whole number from 0 up, got -1"),
        ("games =", "precision = 0\ngames =", "precision must be a number above 0"),
        ("games =", 'seats = "best+best"\ngames =', "either strategy or seats"),
        *[
            ("10000", bad, "games must be a whole number")
            for bad in ["0", "1.5", '"many"', "nan", "inf", '"1,5"', "1e300"]
        ],
        ("10000", "[1, 2]", "games is a budget and cannot be a list"),
        ("[[simulate]]", "[[simulat]]", 'Did you mean "simulate"?'),
        ("[[simulate]]", "[[simulate", "not valid TOML"),
        ("[[simulate]]", "stop_after = 8\n[[simulate]]", "a time with its unit"),
        (PLAIN, "", "there is nothing to run"),
        (PLAIN, "x = " + "[" * 5000, "nested too deeply"),
        (PLAIN, "#" * 1_000_001, "at most 1 MB"),
        ("games =", 'seed = "1..999999999999"\ngames =', "1,999,999,999,998 configurations"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_the_file_and_the_cause(old, new, message):
    with pytest.raises(BadInput, match=r"^night\.toml") as refusal:
        read(PLAIN.replace(old, new))
    assert message in str(refusal.value)


def test_an_error_names_its_block():
    with pytest.raises(BadInput, match=r"night.toml, \[\[simulate\]\] block 2: "):
        read(PLAIN + PLAIN.replace("[2, 3]", "0"))


@pytest.mark.parametrize(
    ("game", "pairs", "message"),
    [
        ("liars_dice", ["players=13"], "2 to 12 players, got 13"),
        ("liars_dice", ["players=1"], "2 to 12 players, got 1"),
        ("liars_dice", ["seats=odds"], "2 to 12 players, got 1"),
        ("liars_dice", ["seats=odds,reader+inference"], 'the table "odds" is too small'),
        ("liars_dice", ["seats=odds+odds", "players=3"], "seats names 2 players, but players is 3"),
        ("shut_the_box", ["tiles=0"], "1 to 16 tiles, got 0"),
        ("shut_the_box", ["tiles=13"], "12"),
        ("shut_the_box", ["seats=greedy+random"], "shut_the_box has 1"),
        ("the_game", ["players"], "expected key=value"),
        ("the_game", ["players=2", "players=3"], "given twice"),
        ("the_game", ["seed=1,000"], "one number or several"),
        ("the_game", ["strategy.raech=1"], 'Did you mean "reach"?'),
    ],
)
def test_bad_keys_on_the_command_line_name_the_limit(game, pairs, message):
    with pytest.raises(BadInput) as refusal:
        typed(game, *pairs)
    assert message in str(refusal.value)


def test_a_block_is_the_product_of_its_axes():
    sweep = read(PLAIN.replace('"best_signals"', '["best", { name = "simple", reach = [3, 4] }]'))
    assert [label.removesuffix(" empty_hand=ends_game") for label in labels(sweep)] == [
        "best players=2",
        "best players=3",
        "simple players=2",
        "simple(reach=4) players=2",
        "simple players=3",
        "simple(reach=4) players=3",
    ]


def test_the_command_line_and_python_mean_what_a_file_means():
    keys = {"strategy": "best_signals", "empty_hand": "ends_game"}
    pairs = [f"{key}={value}" for key, value in keys.items()]
    expected = ids(read(PLAIN))
    assert ids(typed("the_game", *pairs, "players=2,3", "games=10,000")) == expected
    for players in [(2, 3), range(2, 4), np.arange(2, 4)]:
        assert ids(sweep_of_block("simulate", "the_game", {**keys, "players": players})) == expected


def test_a_label_can_be_typed_back_in():
    given = typed("the_game", "strategy=simple", "strategy.reach=4", "strategy.hold_pairs=no")
    assert labels(given) == ["simple(reach=4, hold_pairs=false) players=4"]
    assert ids(typed("the_game", "strategy=simple(reach=4, hold_pairs=false)")) == ids(given)


def test_equal_seats_are_one_strategy():
    one_strategy = typed("liars_dice", "strategy=odds", "players=2")
    assert ids(typed("liars_dice", "seats=odds+odds")) == ids(one_strategy)


def test_a_block_may_set_its_own_seed_and_blocks_that_overlap_share_the_larger_budget():
    sweep = read(f"seed = 5\n{PLAIN}{PLAIN.replace('10000', '50000')}{PLAIN}seed = 6")
    found = [(request.configuration.seed, request.budget.games) for request in sweep.requests]
    assert found == [(5, 50_000), (5, 50_000), (6, 10_000), (6, 10_000)]


def test_budgets_are_not_part_of_the_identity_and_all_else_is():
    def config_id(*pairs):
        return ids(typed("the_game", *pairs))[0][0]

    assert config_id("games=5", "keep_games=1", "precision=0.1", "time_limit=1s") == config_id()
    others = ["seed=1", "players=2", "strategy=simple", "strategy.reach=1", "hand_size=5"]
    assert len({config_id(), *map(config_id, others)}) == 6


@pytest.mark.parametrize("seats", ["odds+odds", "odds+personality(craziness=0.1)"])
def test_a_configuration_comes_back_from_its_row(seats):
    configuration = typed("liars_dice", f"seats={seats}").requests[0].configuration
    again = Configuration.from_row(configuration.as_row(), {})
    assert again.as_row() == configuration.as_row()
