"""How a review judges the moves of Liar's Dice."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from tables import player

import parlour
from parlour.advice import WorkspacePolicies, reviewed
from parlour.games.compiler import Seats
from parlour.games.contract import Decision, advising_of
from parlour.games.liars_dice import CALL, bid_chance
from parlour.games.liars_dice.rules import move_named

pytestmark = pytest.mark.usefixtures("workspace")
GAME = "liars_dice"
RASH = "Players: Ann, Bob, Cy\nAnn has 2 2 4 5 6\nAnn 3x2\nBob 4x2\nCy 4x5\nAnn 12x5\n"
HASTY = "Players: ann, Di, Cy\nann has 2 2 4 5 6\nDi 1x2\nCy 2x2\nann dudo\n"


def decisions(bots, seed):
    """Gives the moves of a game of Perudo while it has three players or more."""
    state = parlour.start("perudo", players=len(bots), seed=seed)
    net = WorkspacePolicies(GAME, None, may_wait=False).trained(state.rules, may_train=False)
    seats = Seats(
        [replace(player(GAME, bot), values={}, weights=net.player.weights) for bot in bots]
    )
    while state.moment.stage.seated > 2:
        move = state.ask(seats)
        yield Decision(
            state.copy(), move, {"turn": len(state.history), "player": bots[state.mover]}
        )
        state.play(move)


def review_of(some):
    return reviewed(advising_of(GAME), some, WorkspacePolicies(GAME, None, may_wait=False))


def test_the_best_move_is_the_advised_one_and_the_advised_mix_costs_nothing():
    some = list(decisions(["odds", "reader", "odds"], 1))[2::9]
    advised = [parlour.advise(each.state) for each in some]
    rarest = [rows.move[rows.play_pct > 0].iloc[-1] for rows in advised]
    review = review_of([each._replace(move=move) for each, move in zip(some, rarest, strict=True)])
    assert review.columns["best"] == [rows.move[0] for rows in advised] != rarest
    assert (set(review.columns["loss"]), set(review.columns["verdict"])) == ({0}, {"fine"})


def test_the_best_move_is_that_of_the_typed_position_in_any_seat_and_round():
    Path("a.txt").write_text(
        "Players: A, B, C\nC has 3 1 1 1 6\nC 2x3\nA 3x4\nB 4x6\nC 5x6\nA dudo\nA loses\n\n"
        "B has 2 5 1 3 1\nA 2x3\nB 3x4\n"
    )
    positions = [
        ("31116", "5,5,5", ""),
        ("31116", "5,5,5", "2x3,3x4,4x6"),
        ("25131", "5,5,4", "2x3"),
    ]
    advised = [
        parlour.advise("perudo", hand=hand, dice_left=dice_left, bids=bids).move[0]
        for hand, dice_left, bids in positions
    ]
    assert parlour.review("perudo", "a.txt").best.tolist() == advised


def test_a_loss_within_its_noise_is_not_blamed():
    verdict = advising_of(GAME).verdict
    assert [verdict(loss, 0.05) for loss in (0.18, 0.42, 0.5)] == ["fine", "mistake", "blunder"]
    assert verdict(0.5, 0.4) == "fine"


def test_several_files_end_in_each_players_accuracy_and_costliest_habit(cli):
    for name, text in {"a.txt": RASH, "b=c.txt": HASTY}.items():
        Path(name).write_text(text)
    told = []
    review = parlour.review("perudo", ["a.txt", "b=c.txt"], progress=lambda *n: told.append(n))
    assert review.file.tolist() == ["a.txt", "a.txt", "b=c.txt"]
    assert review.verdict.tolist() == ["fine", "blunder", "blunder"]
    assert review.habit[1:].tolist() == ["jumping too high", "calling too soon"]
    assert "A call loses the round 100% of the time" in review.reason[2]
    [ann] = review.attrs["players"]
    assert (ann["player"], ann["moves"], round(ann["accuracy_pct"])) == ("Ann", 3, 33)
    assert told == [(done, 3) for done in range(4)]
    shown = " ".join(cli("review", "perudo", "a.txt", "dice=5", "b=c.txt", "./a.txt").out.split())
    assert "- a.txt: Line 6: with 2 2 4 5 6 and facing 4x5, Ann chose 12x5" in shown
    assert (
        f"Ann: accuracy 33%, with 1 of 3 moves fine (2 blunders). Costliest habit: {ann['habit']}"
        in shown
    )
    assert cli("review", "perudo", "a.txt", "absent.txt").status == 2


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "most_blamed"), [("searcher", 5), ("learned", 10)])
def test_good_players_are_seldom_blamed(bot, most_blamed):
    tables = [[bot] * 4, [bot] * 4, [bot, "reader", bot, "personality"]]
    games = (decisions(bots, seed) for seed, bots in enumerate(tables))
    [row] = review_of(
        each for game in games for each in game if each.where["player"] == bot
    ).players
    assert row["moves"] > 150
    assert 100 - row["accuracy_pct"] <= most_blamed


@pytest.mark.slow
def test_planted_blunders_are_found():
    """A blunder is a call of a bid that the hand makes 90% likely, or a bid that it makes 5%.

    They are planted where a raise at even odds or better was to be had.
    """
    luck, planted = Random(0), []
    for each in (each for seed in (3, 4) for each in decisions(["learned"] * 4, seed)):
        view = each.state.movers_view()
        moves = {name: move_named(name) for name in each.state.legal_moves()}
        chances = {name: bid_chance(view, move) for name, move in moves.items() if move.quantity}
        wild = [name for name, chance in chances.items() if 0.001 < chance < 0.05]
        is_sure = CALL in moves.values() and bid_chance(view, view.last) > 0.9
        if max(chances.values(), default=0) >= 0.5 and (wild or is_sure):
            planted.append(each._replace(move="call" if is_sure else luck.choice(wild)))
    [row] = review_of(planted).players
    assert row["moves"] > 80
    assert row["accuracy_pct"] <= 5
