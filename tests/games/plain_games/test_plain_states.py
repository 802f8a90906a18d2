"""A game in plain Python, one move at a time."""

import re
from copy import deepcopy
from random import Random

import pytest
from game_files import BRISCOLA, HANDS, RACE, write_game
from hypothesis import given, strategies as st

import parlour
from parlour.games.agents import GameFault
from parlour.games.plain_games.authored import TAKEN, stored_name
from parlour.games.plain_games.copies import copied
from parlour.games.plain_games.descriptions import NAME
from parlour.tasks.keys import game_file_in

pytestmark = pytest.mark.usefixtures("workspace")


def finished(state):
    while state.mover is not None:
        state.play(state.legal_moves()[0])
    return [state.view(seat) for seat in range(state.seat_count)], state.payoffs(), state.history


def test_a_game_is_a_function_of_its_seed_and_number():
    def game(seed, game_index):
        return finished(parlour.start(write_game(), seed=seed, game_index=game_index, goal=99))

    assert game(1, 4) == game(1, 4)
    assert game(1, 4) not in (game(2, 4), game(1, 6))


def test_seats_take_turns_at_opening_and_get_their_own_views_and_payoffs():
    for number in range(4):
        state = parlour.start(write_game(), players=3, goal=1, seed=0, game_index=number)
        opener = number % 3
        assert (state.mover, state.view(opener)["seat"]) == (opener, 0)
        assert finished(state)[1:] == ([int(n == opener) for n in range(3)], [(opener, "Roll")])
        assert state.legal_moves() == []


def test_moves_are_of_any_case_unless_that_tells_them_apart():
    state = parlour.start(write_game("race.py", RACE, '"Rest"]', '"Rest", "REST"]'), seed=0)
    for typed in (" roll ", "REST", "Rest"):
        state.play(typed)
    with pytest.raises(parlour.BadInput, match=r"Type one of: Rest, REST\."):
        state.play("rest")
    assert state.history == [(0, "Roll"), (1, "REST"), (0, "Rest")]


@pytest.mark.parametrize(
    "changes",
    [
        (),
        (
            "self.goal = rules.goal",
            "self.goal, self.die = rules.goal, rng",
            "rng.ran",
            "self.die.ran",
        ),
        ("    def view", "    def redeal(self, seat, rng):\n        pass\n\n    def view"),
    ],
    ids=["plain", "keeps its rng", "has a redeal"],
)
def test_a_copy_has_the_same_luck_and_a_redeal_has_other_luck(changes):
    state = parlour.start(write_game("race.py", RACE, *changes), seed=0, goal=200)
    copy, redealt, searched = state.copy(), state.copy(), state.redealt(0, Random(1))
    redealt.redeal(0, Random(1))
    assert redealt.view(0) == searched.view(0) == state.view(0)
    others = finished(redealt), finished(searched)
    assert state.history == []
    assert finished(copy) == finished(state) not in others


def test_an_authors_names_are_their_own_and_history_is_kept_for_them():
    mine = "self.mover = self.result = self.game = self.opening = self.read = self.ask = 0"
    file = write_game("race.py", RACE, "self.mover = 0", mine, '"seat": seat', '"h": self.history')
    state = parlour.start(file, seed=0, game_index=1)
    seen = state.view(0)
    state.places = [5, 5]
    state.copy().play("rest")
    state.play("rest")
    assert (seen, state.view(0)) == (
        {"h": [], "places": [0, 0]},
        {"h": [(0, "Rest")], "places": [6, 5]},
    )
    assert (state.game, state.history, state.goal) == ("race", [(1, "Rest")], 20)


def test_the_class_plays_by_itself():
    exec(RACE, names := {})
    state = names["Race"](names["Race"].Options(goal=50), Random(3))
    assert finished(state.copy()) == finished(state)
    assert sum(state.payoffs()) == 1


def test_a_game_in_progress_keeps_its_version_when_the_file_is_edited():
    old = parlour.start(write_game("race.py", RACE, "rng.randint(1, 6)", "20"), seed=0)
    new = parlour.start(write_game("race.py", RACE, '"Roll", "Rest"', '"Rest"'), seed=0)
    assert (parlour.ask("mcts", old), parlour.ask("mcts", new)) == ("Roll", "Rest")
    assert parlour.advise(old)["move"].tolist() == ["Roll", "Rest"]


def test_no_option_can_be_taken_for_a_key_of_a_block():
    for command in (parlour.simulate, parlour.tournament):
        with pytest.raises(parlour.BadInput, match="unknown key") as refused:
            command(write_game(), unheard_of=1)
        allowed = str(refused.value).partition("Allowed: ")[2]
        assert set(re.findall(r"\w+", allowed)) - TAKEN == {"players", "goal"}


def test_a_search_is_refused_where_it_would_cheat():
    state = parlour.start(write_game("hands.py", HANDS), seed=0)
    state.play("rock")
    with pytest.raises(parlour.WorkFailed, match=r"hides self\.chosen from seat 1 .* no redeal"):
        parlour.ask("mcts", state)


def test_a_person_is_told_only_the_moves_that_their_view_shows():
    redeal = "    def redeal(self, seat, rng):\n        pass\n\n    def view"
    for file, is_told in [
        (write_game("hands.py", HANDS, "    def view", redeal), False),
        (BRISCOLA, True),
    ]:
        table = parlour.table(str(file), seats="random+you", seed=0)
        [event] = table.advance()
        assert event["move"] == (table.state.history[0][1] if is_told else None)
        assert "view" not in event


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (("(GameState)", ""), "defines no game"),
        (("def apply", "def aply"), "Race in race.py lacks the method apply"),
        (("move, rng)", "move)"), "in line 19, write `def apply(self, move, rng)`"),
        (("    def payoffs", "    @property\n    def payoffs"), "write `def payoffs(self)`"),
        (("Options(Rules)", "Options"), "write `class Options(Rules)`"),
        (("goal: int = 20", "goal: int"), "goal needs a default"),
        (("goal: int = 20", "goal: int = 'far'"), "the default of goal is not allowed"),
        (("goal: int = 20", "goal: list[int] = []"), "goal must be an int, a float"),
        (("goal: int = 20", "games: int = 3"), "games is a key or a column of Parlour's own"),
        (("goal: int = 20", "topGoal: int = 3"), "in lower case"),
        (("players: int = 2", "players: int = 0"), "takes 1 to 64 players"),
        (("import GameState", "import Game_State"), "race.py, line 1 failed to load"),
    ],
)
def test_a_file_that_is_no_whole_game_is_refused_with_the_cause(changes, message):
    with pytest.raises(parlour.BadInput, match=re.escape(message)):
        parlour.start(write_game("race.py", RACE, *changes))


def test_a_game_for_several_must_say_so():
    file = write_game("race.py", RACE, "players: int = 2", "", "rules.players", "2")
    with pytest.raises(GameFault, match="give its Options the field players"):
        parlour.start(file).play("roll")


def test_a_file_of_several_games_needs_a_name_and_text_options_stay_as_typed():
    more = """
class Sprint(Race):
    class Options(Race.Options):
        track: Literal["Wet Grass", "Sand"] = "Sand"
        motto: str = ""
"""
    write_game("race.py", f"from typing import Literal\n{RACE}\n{more}")
    with pytest.raises(parlour.BadInput, match=r"Name one: race\.py:Race, Sprint"):
        parlour.start("race.py")
    assert parlour.start("race.py:Race").game == "race"
    state = parlour.start("race.py:Sprint", track="wet-grass", motto="Run 007")
    assert (state.game, state.rules.track, state.rules.motto) == (
        "race_sprint",
        "Wet Grass",
        "Run 007",
    )


def test_the_example_is_short_and_shares_out_all_its_points():
    assert len(BRISCOLA.read_text().splitlines()) < 80
    for players in (2, 3, 4):
        views, payoffs, history = finished(parlour.start(str(BRISCOLA), players=players, seed=5))
        assert (sum(views[0]["points"]), len(history)) == (120, 40 - 40 % players)
        assert sum(payoffs) == (2 if players == 4 else 1)


@given(st.text("aZ9é游 _-.'&;#", min_size=1), st.none() | st.sampled_from(["Race", "_x9", "Été"]))
def test_any_files_name_gives_one_that_sql_takes_and_no_installed_game_has(stem, class_name):
    assert re.fullmatch(NAME, stored_name(stem, class_name))
    assert stored_name("Spoof", None) == "my_spoof"


@given(st.text("aZ9é :.+/-").map("a{}b".format), st.sampled_from([None, "Race"]))
def test_a_games_file_is_read_from_its_name(stem, class_name):
    path, found = game_file_in(f" {stem}.py{f' : {class_name}' * bool(class_name)} ")
    assert (path, found) == (type(path)(f"{stem}.py"), class_name)
    assert game_file_in(f"{stem}.toml") is None


@given(
    st.recursive(
        st.integers() | st.just("a") | st.sets(st.integers()),
        lambda inner: (
            st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner)
        ),
        max_leaves=8,
    )
)
def test_the_quick_copy_shares_nothing_that_can_change_and_keeps_aliases(value):
    def changeable(item):
        inner = item.values() if isinstance(item, dict) else item
        parts = inner if isinstance(item, list | tuple | dict) else ()
        return (
            {id(item)}
            if isinstance(item, set)
            else {
                *[id(item)] * isinstance(item, list | dict),
                *(n for p in parts for n in changeable(p)),
            }
        )

    shared = [value]
    new = copied(original := [shared, {"again": shared}], {})
    assert new == deepcopy(original)
    assert new[0] is new[1]["again"]
    assert not changeable(new) & changeable(original)
