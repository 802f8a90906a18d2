"""Scratch memory: private to a seat, cleared for each game, and asked for in place of globals."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from annotated_types import MinLen
from stored import value
from tables import play, table

from parlour import BadInput
from parlour.games import Memory, coin_game, liars_dice, rule, the_game


@rule
def dice_move(view, memory: Memory):
    if memory[1] not in (0, view.seat + 1):
        raise ValueError("another seat has written here")
    memory[0], memory[1] = memory[0] + 1, view.seat + 1
    calls = view.last.quantity > 0 and memory[0] % 3 == 0
    return liars_dice.CALL if calls else liars_dice.safest_raise(view)


@rule
def hide(hiding, memory):
    memory[0] += 1
    return int(memory[0] + hiding.seat) % (hiding.coins + 1)


@rule
def guess(view, memory):
    if memory[0] != view.round + 1:
        raise ValueError("the two rules of a seat do not share a memory that starts at zero")
    return coin_game.likeliest_total(view)


@rule
def stop_now_and_then(view, memory: Annotated[Memory, MinLen(5000)]):
    memory[4999] += 1
    return the_game.stop_if_allowed(view) if memory[4999] % 3 else the_game.PASS


REMEMBERING = {
    "liars_dice": liars_dice.Bot(dice_move),
    "coin_game": coin_game.Bot(guess, hide=hide),
    "the_game": the_game.Ruleset(
        moves=[the_game.play_trick, stop_now_and_then, the_game.play_smallest_gap]
    ),
}


def as_lists(metrics):
    return {name: values.tolist() for name, values in metrics.items()}


@pytest.mark.parametrize("game", REMEMBERING)
def test_a_game_is_a_function_of_its_number_in_any_order_thread_or_form(game):
    seated, cursor = table(game, REMEMBERING[game]), np.zeros(1, np.int64)
    whole = as_lists(seated.play(0, 3000, cursor))
    alone = as_lists(seated.play(7, 1, cursor))
    assert alone == {name: values[7:8] for name, values in whole.items()}
    interpreted = as_lists(play(game, REMEMBERING[game], 5, interpreted=True))
    assert interpreted == {name: values[:5] for name, values in whole.items()}
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda _: as_lists(seated.play(0, 3000, cursor)), range(8)))
    assert found == [whole] * 8


GLOBAL = """
from parlour.games.liars_dice import CALL, Bot, safest_raise

seen = []


def move(view):
    seen.append(view.last)
    return CALL if view.last.quantity and len(seen) % 3 == 0 else safest_raise(view)


mine = Bot(move)
"""


def test_global_state_is_refused_with_a_pointer_to_scratch_memory(cli):
    Path("mine.py").write_text(GLOBAL)
    result = cli("simulate", "liars_dice", "seats=mine.py:mine+odds", "games=200")
    assert result.status == 1
    assert "mine.py:mine keeps global state" in result.err
    assert "memory: Memory" in result.err
    assert value("SELECT count(*) FROM histograms") == 0


def test_a_game_without_scratch_memory_says_so(cli):
    Path("mine.py").write_text(
        "from parlour.games.shut_the_box import Policy\nmine = Policy(lambda choice, memory: 0)\n"
    )
    result = cli("simulate", "shut_the_box", "strategy=mine.py:mine")
    assert result.status == 2
    assert "scratch memory, which shut_the_box does not offer" in result.err


@pytest.mark.parametrize("size", [2.5, 0, "7", None, float("nan")])
def test_the_size_of_scratch_memory_is_a_whole_number(size):
    def move(view, memory: Annotated[Memory, MinLen(size)]):
        return liars_dice.CALL

    with pytest.raises(BadInput, match="scratch memory holds from 1 to"):
        liars_dice.Bot(move)
