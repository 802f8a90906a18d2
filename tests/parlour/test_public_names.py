"""A released name stays or has an upgrade step, and what the contract mentions is exported."""

import ast
import importlib
import re
from pathlib import Path

import pytest

import parlour.games
from parlour.games.contract.registry import simulation_of

ROOT = Path(__file__).parents[2]
RELEASED = {
    "parlour": """
        BadInput WorkFailed advise compare exploit moves plot policy report run simulate solve sql
        tournament train tune
    """,
    "parlour.flows": """
        run_sweep tune_strategy
    """,
    "parlour.games": """
        AddedLater Advice Advising Answers BetOnCount BetOnTotal Book CHANCE CHOOSE Card Chart Deal
        Engine Exploiting Figure Game HandValues Hosting IllegalMove Ints Layout Learning LogitModel
        LogitPolicy LogitTurn Memory Mistake Mix Move Moves Narrator NetShape PASS Parameter
        Phrasebook PlaySession Player PolicySource PolicyTables PolicyTree Position Practice
        Printout Question Reporting Review Reviewing Round Rule Rules Screen Seats Shortcut
        Simulation Sitting Size Solved SolvedPolicy Solves Solving SqlView Stake StandIn Strategy
        Table Terminal Tone TrainedPlayer Weights YOU below compiled data_file deal_stream draw
        kernel luck_stream rule uniform
    """,
    "parlour.games.the_game": """
        BAD_MOVE CLAIM Cards END_TURN FIRE_CARDS GOOD_MOVE PASS PILES Ruleset STUCK StartView View
        ahead best_opening between card_at card_of claim_trick_piles cover_fire gap highest
        holds_trick is_burning level_of loudest lowest must_cover only pile_of play play_best_plan
        play_by_counting play_close_card play_deck play_plan_around_claims play_plan_by_signals
        play_smallest_gap play_trick playable signal signal_bad_move signal_by_counting
        signal_good_moves signal_stuck smallest_gap stop_if_allowed unpaired unseen
    """,
    "parlour.games.shut_the_box": """
        Choice Policy Prospects Turn count has highest one_die_if_likelier total
    """,
    "parlour.games.liars_dice": """
        Bid Bot CALL CALZA Duel EarlierRound View bid_chance bid_chance_given_last can_bid
        chance_called chance_true chance_true_given_bid earlier_bid earlier_round exact_chance
        lowest_bid match_chance matches next_seat revealed safest_raise
    """,
    "parlour.games.coin_game": """
        Bot Hiding View highest_possible is_free likeliest_total
    """,
}


@pytest.mark.parametrize("package", RELEASED)
def test_every_released_name_is_still_there_or_has_an_upgrade_step(package):
    module = importlib.import_module(package)
    gone = set(RELEASED[package].split()) - set(module.__all__)
    changes = re.findall(r"(?m)^\|([^|]*)\|", (ROOT / "CHANGELOG.md").read_text())
    assert gone <= set(re.findall(r"`(\w+)`", "".join(changes)))
    assert all(getattr(module, name) is not None for name in module.__all__)


def test_every_type_that_the_contract_mentions_is_exported():
    files = [*ROOT.glob("games/contract/*.py"), *ROOT.glob("games/compiler/*.py")]
    nodes = [node for file in files for node in ast.parse(file.read_text()).body]
    classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
    aliases = {node.target.id for node in nodes if isinstance(node, ast.AnnAssign)}
    mentioned = {
        name.id
        for exported in classes.keys() & parlour.games.__all__
        for node in ast.walk(classes[exported])
        for hint in filter(
            None, [getattr(node, "annotation", None), getattr(node, "returns", None)]
        )
        for name in ast.walk(hint)
        if isinstance(name, ast.Name)
    }
    assert {"Player", "Deal", "Tone"} <= mentioned
    assert mentioned & (classes.keys() | aliases) <= set(parlour.games.__all__)


def test_a_game_is_judged_by_the_figure_that_it_names_or_else_by_its_main_one():
    dice = simulation_of("liars_dice")

    class Unnamed(type(dice)):
        compared_by = ""

    class Reordered(type(dice)):
        figures = (dice.figures[0], dice.figures[2], dice.figures[1])

    assert Reordered().compared_figure is dice.figures[1]
    assert Unnamed().compared_figure is dice.main_figure
