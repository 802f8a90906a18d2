"""What every game and every strategy must do, the example game from another package included."""

import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from shut_the_box_twin import histories
from tables import play, player

from parlour.base.hashing import digest
from parlour.games import Mix, Seats
from parlour.games.contract.registry import all_games, simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.games.liars_dice.rules.options import perudo_options
from parlour.tasks.checks.conformance import check_conformance, representative_rules

pytestmark = pytest.mark.usefixtures("pig_installed")

HERE = Path(__file__).parent
GOLDEN = tomllib.loads((HERE / "golden.toml").read_text())
BUILT_IN = [name for name, game in all_games().items() if game.simulation and "pig" not in name]
FROM_A_LAYOUT = [game for game in BUILT_IN if isinstance(simulation_of(game), LayoutSimulation)]
WITH_AN_ENGINE = [game for game in BUILT_IN if game not in FROM_A_LAYOUT]
STRATEGIES = [(game, name) for game in WITH_AN_ENGINE for name in simulation_of(game).strategies()]
STRATEGIES += [("pig", "hold"), ("pig_duel", "hold"), ("pig_duel", "chase")]
ADDED_LATER = {
    ("liars_dice", "bidding"): {"players": 3, "wild": "ones", "bidding": "perudo"},
    ("liars_dice", "palifico"): {"players": 3, "wild": "highest", "dice": 2, "palifico": True},
    ("liars_dice", "calza"): {"players": 4, "dice": 3, **perudo_options(4)},
    ("liars_dice", "palifico_switch"): {"dice": 2, **perudo_options(4), "palifico_switch": True},
    ("liars_dice", "opens"): {"dice": 3, **perudo_options(4), "opens": "winner"},
    ("liars_dice", "sheds"): {"players": 3, "dice": 7, "sheds": "winner"},
    ("liars_dice", "wild_until_bid"): {"players": 3, "wild": "ones", "wild_until_bid": True},
    ("liars_dice", "calza_for_two"): {"players": 2, "calza": True, "calza_for_two": True},
    ("shut_the_box", "most_tiles"): {"most_tiles": 2},
    ("shut_the_box", "scoring"): {"tiles": 10, "scoring": "digits"},
    ("the_game", "on_fire"): {"players": 2, "on_fire": True},
}
NEWER_THAN_THE_DIGESTS = {"learned", "card", "searcher", "searcher_signals", "deep_searcher"}
"""They are left out of the options' digests, which so stay as they were released."""


def table_of(game, strategy, rules):
    """A slow strategy has only one seat among rivals."""
    simulation = simulation_of(game)
    is_alone = simulation.rivals and strategy in simulation.slow_strategies
    other = simulation.default_strategy if is_alone else strategy
    return [strategy, *[other] * (rules.seat_count - 1)]


@pytest.mark.parametrize(("game", "strategy"), STRATEGIES)
def test_conformance(game, strategy):
    for rules in representative_rules(game):
        players = [player(game, each) for each in table_of(game, strategy, rules)]
        result = check_conformance(game, rules, players, games=300, seconds=0.03)
        assert [check for check in result.checks if not check.passed] == [], rules
        assert result.games_per_second > 0


@pytest.mark.parametrize(
    "game", [g for g in WITH_AN_ENGINE if simulation_of(g).rules().seat_count > 1]
)
def test_conformance_of_a_mixed_table(game):
    rules, names = simulation_of(game).rules(), list(simulation_of(game).strategies())
    players = [player(game, names[-seat % len(names)]) for seat in range(rules.seat_count)]
    result = check_conformance(game, rules, players, games=300, seconds=0.1)
    assert [check for check in result.checks if not check.passed] == []


@pytest.mark.parametrize("game", FROM_A_LAYOUT)
def test_a_game_that_is_played_from_its_layout_conforms_and_keeps_its_results(game):
    """At a mixed table, since equal strategies have a payoff of 0 between them in every game."""
    bold, played = player(game, Mix(lambda infoset, moves: {moves[-1]: 1})), []
    for rules in representative_rules(game):
        players = [bold, *[player(game, "random")] * (rules.seat_count - 1)]
        result = check_conformance(game, rules, players, games=300, seconds=0.03)
        assert [check for check in result.checks if not check.passed] == [], rules
        options = rules.model_dump(exclude={"players"})
        played += [values.tolist() for values in play(game, players, 30, **options).values()]
    assert_golden(f"{game}-{simulation_of(game).revision}", "mixed", digest(played))


class _Dealt(Exception):
    pass


class _FirstLook(Seats):
    """Stops a game at its first question, with the view."""

    def answers(self, question):
        def stop(view):
            raise _Dealt(repr(view))

        return [stop] * len(self.players)


def deals(game, strategy, games=8):
    """What chance has dealt in each game before a strategy has had any say."""
    if game == "shut_the_box":  # Its strategies are asked ahead of the dice.
        return [sum(history[0]) for history in histories(play(game, strategy, games))]
    simulation, found = simulation_of(game), []
    rules = simulation.rules()
    seats = _FirstLook([player(game, strategy)] * rules.seat_count, interpreted=True)
    for number in range(games):
        with pytest.raises(_Dealt) as dealt:
            simulation.table(rules, 1, seats).play(number, 1, np.zeros(1, np.int64))
        found.append(str(dealt.value))
    return found


@pytest.mark.parametrize(("game", "strategy"), STRATEGIES)
def test_every_strategy_meets_the_same_deals(game, strategy):
    found = deals(game, strategy)
    assert found == deals(game, simulation_of(game).default_strategy)
    assert len(set(found)) > 1


@pytest.mark.parametrize(("game", "strategy"), STRATEGIES)
def test_results_change_only_with_the_revision(game, strategy):
    played = []
    for rules in representative_rules(game):
        if len(set(seats := table_of(game, strategy, rules))) > 1:
            played.append(play(game, seats, 3, **rules.model_dump(exclude={"players"})))
        else:
            played.append(play(game, strategy, 30, **dict(rules)))
    found = digest(*((name, each[name].tolist()) for each in played for name in sorted(each)))
    assert_golden(f"{game}-{simulation_of(game).revision}", strategy, found)


@pytest.mark.parametrize(
    ("game", "option"),
    [(g, option) for g in BUILT_IN for option in simulation_of(g).rules.added_later()],
)
def test_every_strategy_conforms_under_an_option_added_later(game, option):
    simulation, options = simulation_of(game), ADDED_LATER[game, option]
    rules, played = simulation.rules(**options), []
    for strategy in simulation.strategies():
        players = [player(game, each) for each in table_of(game, strategy, rules)]
        assert check_conformance(game, rules, players, games=300, seconds=0.03).passed, strategy
        if strategy not in NEWER_THAN_THE_DIGESTS:
            played += [values.tolist() for values in play(game, strategy, 30, **options).values()]
    assert_golden(f"{game}-{simulation.revision}", option, digest(played))


def assert_golden(section, name, found):
    recorded = GOLDEN.get(section, {}).get(name)
    assert recorded, f'Add {name} = "{found}" under [{section}] in golden.toml.'
    assert found == recorded, "Stored results would go stale: raise the game's revision."


@pytest.mark.parametrize(("game", "strategy"), STRATEGIES)
def test_every_strategy_says_how_it_plays(game, strategy):
    assert simulation_of(game).strategies()[strategy].about


@pytest.mark.parametrize("game", [*BUILT_IN, "pig", "pig_duel"])
def test_a_game_describes_itself(game):
    simulation = simulation_of(game)
    assert simulation.default_strategy in simulation.strategies()
    assert all(field.description for field in simulation.rules.model_fields.values())
    assert simulation.warnings == []
    assert simulation.starter is None or simulation.starter.is_file()


def test_listing_the_games_loads_neither_numba_nor_numpy():
    code = (
        "import sys; from parlour.games.contract.registry import all_games; all_games(); "
        "print(*{'numba', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
