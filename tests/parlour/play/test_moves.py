"""Moves as data: enough in each game's rows to follow it by the rules to its stored result."""

from pathlib import Path

import pytest
from stored import rows

import parlour
from parlour.games.the_game.strategies import STRATEGIES
from parlour.tasks.players.compiling import _kept_table

pytestmark = pytest.mark.usefixtures("workspace")


def moves_of(game, count=30, **keys):
    config_id = parlour.simulate(game, games=count, **keys).config_id[0]
    return parlour.moves(config_id)


def test_the_game_has_each_card_with_the_table_before_it():
    found = moves_of("the_game", players=3, on_fire=True, strategy="best")
    stored = dict(rows("SELECT game_index, cards_left FROM the_game_games"))
    assert (98 - found.groupby("game_index").size()).to_dict() == stored
    assert found.card.dtype == found.pile.dtype == "int64"
    for _, game in found.groupby("game_index"):
        tops, unplayed, hands = [1, 1, 100, 100], set(range(2, 100)), {}
        for row in game.itertuples():
            assert [row.top_0, row.top_1, row.top_2, row.top_3] == tops
            assert row.card in row.hand
            assert hands.get(row.seat, set()) <= set(row.hand) <= unplayed
            top, way = tops[row.pile], 1 if row.pile < 2 else -1
            assert (row.gap, row.unplayed) == ((row.card - top) * way, len(unplayed))
            assert row.skipped == len(unplayed & set(range(top, row.card, way)))
            tops[row.pile], hands[row.seat] = row.card, set(row.hand) - {row.card}
            unplayed.remove(row.card)
        forced = game[game.deck_size > 0].groupby("turn").is_forced.sum()
        assert set(forced.iloc[:-1]) == {2}


def test_replay_gives_the_same_rows_for_one_game(cli):
    config_id = parlour.simulate("the_game", games=10).config_id[0]
    expected = parlour.moves(config_id[:6], games=[7]).assign(hand=lambda rows: rows.hand.map(list))
    assert cli("replay", config_id, 7, "--format=json").rows == expected.to_dict("records")
    assert "has games 0 to 9, got 10" in cli("replay", config_id, 10, "--format=csv").err


def test_liars_dice_moves_add_up_to_the_summary():
    found = moves_of("perudo", seats="reader+inference+random", dice=2, sudden_death=True)
    assert set(found.action) == {"bid", "call", "calza", "guess"}
    assert found.is_palifico.any()
    for seat, bids, false_pct, calls, calzas in rows(
        "SELECT first_seat, bids, false_bid_pct, calls, calzas FROM liars_dice_summary"
    ):
        own = found[found.seat == seat]
        assert [(own.action == each).sum() for each in ("bid", "call", "calza")] == [
            bids,
            calls,
            calzas,
        ]
        assert 100 * (1 - own[own.action == "bid"].is_right.mean()) == pytest.approx(false_pct)


def test_in_spoof_all_but_the_loser_guess_right_once():
    for _, game in moves_of("spoof").groupby("game_index"):
        assert sorted([*game.seat[game.guess == game.total], game.loser.iloc[0]]) == [0, 1, 2, 3]
        assert (game.groupby("round").hand.transform("sum") == game.total).all()


def test_shut_the_box_has_what_each_move_loses():
    found = moves_of("shut_the_box", strategy="longest")
    assert (found.shut.map(sum) == found.roll).all()
    history = dict(
        rows("SELECT game_index, to_json(tile_history)::VARCHAR FROM shut_the_box_games")
    )
    told = found.groupby("game_index").shut.agg(
        lambda sets: str([s.tolist() for s in sets]).replace(" ", "")
    )
    assert told.to_dict() == history
    assert found.loss.max() > 1
    assert moves_of("shut_the_box", strategy="optimal_score").loss.max() == 0


def test_games_with_no_move_have_the_same_columns():
    found = moves_of("shut_the_box", tiles=2, one_die="never")
    config_id = parlour.sql("FROM configs").config_id[0]
    empty = parlour.moves(config_id, min(set(range(30)) - set(found.game_index)))
    assert (len(empty), list(empty)) == (0, list(found))


def test_a_game_that_now_ends_otherwise_is_an_error(monkeypatch):
    config_id = parlour.simulate("the_game", strategy="simple", games=20).config_id[0]
    _kept_table.cache_clear()
    monkeypatch.setitem(STRATEGIES, "simple", STRATEGIES["best"])
    with pytest.raises(parlour.WorkFailed, match="the replay differs from the stored game"):
        parlour.moves(config_id)
    _kept_table.cache_clear()


def test_a_plug_in_needs_trust_and_games_that_are_not_there_get_a_warning(cli, capsys):
    cli("new", "shut_the_box", "mine.py")
    config_id = parlour.simulate(
        "shut_the_box", strategy="mine.py:mine", games=5, keep_games=3
    ).config_id[0]
    Path("mine.py").unlink()
    with pytest.raises(parlour.BadInput, match="trust=True"):
        parlour.moves(config_id)
    assert set(parlour.moves(config_id, range(9), trust=True).game_index) == set(range(5))
    warned = capsys.readouterr().err
    assert "only 5 of the 9 games" in warned
    assert "2 games had no result kept" in warned
