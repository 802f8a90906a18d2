"""The names that a release has exported stay, and what the contract mentions is exported."""

import ast
import importlib
from pathlib import Path

import pytest

import parlour.games
from parlour.games.contract.registry import simulation_of

ROOT = Path(__file__).parents[2]
RELEASED = {
    "parlour": """
        BadInput WorkFailed compare run simulate solve sql
        policy advise moves report tournament tune exploit plot train
    """,
    "parlour.games": """
        Chart compiled kernel Figure Game Ints Printout Rules Simulation SqlView Table IllegalMove
        Hosting Mistake Narrator Screen Sitting Phrasebook Answers Question Round Seats BetOnTotal
        Layout Move Size Solving Stake Strategy rule below deal_stream draw luck_stream uniform
        AddedLater Advice Advising BetOnCount Book CHOOSE Deal Engine Exploiting HandValues
        LogitPolicy LogitTurn Memory Moves PASS Parameter Player PolicyTree Position Reporting Rule
        Shortcut Solved Solves StandIn Terminal Tone YOU
    """,
    "parlour.games.the_game": """
        Cards highest lowest only play_by_counting signal_by_counting END_TURN PASS PILES ahead
        between card_at card_of gap holds_trick pile_of play playable smallest_gap unpaired unseen
        best_opening claim_trick_piles play_best_plan play_close_card play_plan_around_claims
        play_plan_by_signals play_smallest_gap play_trick signal_bad_move signal_good_moves
        signal_stuck stop_if_allowed Ruleset StartView View BAD_MOVE CLAIM GOOD_MOVE STUCK
        level_of loudest signal play_deck
    """,
    "parlour.games.shut_the_box": """
        Policy one_die_if_likelier Choice Prospects Turn count has highest total
    """,
    "parlour.games.liars_dice": """
        Bot safest_raise bid_chance bid_chance_given_last chance_called chance_true
        chance_true_given_bid match_chance CALL Bid Duel View can_bid earlier_bid lowest_bid
        matches next_seat
    """,
    "parlour.flows": "run_sweep tune_strategy",
}


@pytest.mark.parametrize("package", RELEASED)
def test_every_released_name_is_still_there(package):
    module = importlib.import_module(package)
    assert set(RELEASED[package].split()) <= set(module.__all__)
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
