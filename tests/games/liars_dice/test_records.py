"""Records of real games, as people jot them, and the same spellings in `play` and `advise`."""

import re
import unicodedata
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

import parlour
from parlour.base import BadInput
from parlour.games.contract import Position
from parlour.games.liars_dice.rules import LiarsDiceRules, perudo_options
from parlour.games.liars_dice.words import DiceRecords, state_of

GAME = """\
Players: A, B, C

A has 2 2 4 5 6
A 3x2
B 4x2
C 4x5
A 5x2
B dudo
A loses

A has 1 3 3 6
A 4x3
B 5x3
C 3x1
A calza
"""
CHAT = """\
Tuesday at the Crown, 2nd game
players: Ines (me), J.R. and Noël Jr.
Date: 3 May

— Round one —
I rolled two 2s, a four, a five and a 6
I say “three deuces”; JR raises to 4-2’s → noel jr four fives
Me — 5 twos. J.R. challenges my bid of 5x2 😬
There were only four 2s, so I lose a die (4 left)

Round 2: my dice: ⚀⚂⚂⚅
1. Ines opens with four threes
2. J.R.: 5 × 3
3. Noël Jr. three pacos
4. I call spot-on
"""


def rules_of(record, **options):
    stated = DiceRecords().stated(record)
    return LiarsDiceRules(**perudo_options(stated["players"]) | stated | options)


def decisions(record, warn=None, **options):
    found = DiceRecords().decisions(rules_of(record, **options), record, warn)
    seen = [(*each, each.state.view(each.state.mover)) for each in found]
    return [
        (where["round"], move, view["hand"], view["dice_left"]) for _, move, where, view in seen
    ]


def with_warnings(record, **options):
    told = []
    return decisions(record, told.append, **options), "\n".join(told)


@pytest.mark.parametrize(
    "record",
    [
        CHAT,
        unicodedata.normalize("NFD", CHAT),
        GAME.lower(),
        GAME.upper(),
        GAME.replace("x", " "),
        GAME.replace("dudo", "calls!").replace("A loses", "B wins."),
        GAME.replace("dudo\nA loses", "calls A a liar and wins"),
        GAME.replace("A loses", "A is wrong. B wins. A has 4 dice left."),
        GAME.replace("A loses\n", ""),
        GAME.replace("B dudo\nA loses\n", ""),
        GAME.replace("\n\n", "\n"),
        GAME.replace("\n", "\n\n"),
        GAME.replace("\n\n", "\n").replace("A loses\n", ""),
        GAME.replace("\n\n", "\n\nRound\n  # a note\n").replace("2 2 4 5 6", "22456"),
        GAME.replace("\nB 4x2\nC 4x5\nA 5x2", ", 4x2, 4x5, 5x2"),
        GAME.replace("\nB 4x2\nC 4x5\n", " B 4x2 C 4x5 then "),
        GAME.replace("A has", "A:").replace("1 3 3 6", "[6, 3, 3, 1]"),
        re.sub(r"(?m)^(\w) ", r"[21:05] \1: ", GAME),
        re.sub(r"(?m)^(\w) ", r"\1:\t", GAME).replace("A", "Mary Ann").replace("B", "Mary"),
        GAME.replace("A", "Paco").replace("B", "Player 2").replace("C", "Six"),
        GAME.replace("A", "Zoe").replace("B", "Zoë"),
        GAME.replace("A, B, C", "A, B, and C.\nRules: dice = 5, players: 3"),
        GAME.replace(": A, B, C", " (3): A / B / C\nRules: players=three\nDice left: 5 each"),
        GAME.replace("A, B, C", "Me (A) → B → C").replace("A has 1", "I’ve 1") + "Game over!",
        GAME.replace("A", "Ann (me)"),
        GAME.replace("C", "Cy, Jr.").replace("B ", "B. "),
        GAME.replace("B 4x2", "B: “I bid 4 – 2s”").replace("B dudo", "B: I doubt it"),
        GAME.replace("A 3x2", "A starts with 3twos").replace("calza", "declares spot on"),
        GAME.replace("dudo", "calls out A").replace("loses", "loses the bid, down to 4"),
        GAME.replace("A loses", "A -1").replace("has 1 3 3 6", "(1 3 3 6)") + "A +1",
    ],
)
def test_a_record_as_it_is_really_jotted_reads_the_same(record):
    assert with_warnings(record) == (decisions(GAME), "")
    assert decisions(GAME)[1:3] == [
        (1, "5x2", [2, 2, 4, 5, 6], [5, 5, 5]),
        (2, "4x3", [1, 3, 3, 6], [4, 5, 5]),
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("B 4x2", "C 4x2", "line 5: it is B's turn"),
        ("C 4x5", "C 3x5", "line 6: C bids 3x5, which does not beat 4x2.* on 5s is 4x5"),
        ("C 4x5", "D 4x5", "line 6: .* one of A, B, C"),
        ("C 4x5", "C four hives", "line 6: .* not understood"),
        ("C 4x5", "C 4x5 (bluff)", "line 6: .*bluff"),
        ("C 4x5", "I bid 4x5", r"line 6: .* write: Ann \(me\)"),
        ("B dudo", "B calls C", "line 8: only the last bid .* A's 5x2"),
        ("B dudo", "B calls 5x3", "line 8: only the last bid .* A's 5x2"),
        ("B dudo", "B dudo (4 twos)", "^line 8: .* the next bid or the count"),
        ("A loses", "A loses\nB loses", "line 10: B cannot lose: .* line 9 says"),
        ("Players", "Dice left: 5, 4\nPlayers", "line 1: .* a number for each"),
        ("A loses", "C loses", "line 9: C cannot lose"),
        ("A loses", "There were 13 twos", "line 9: 13 cannot match"),
        ("1 3 3 6", "1 3 3 6 6", "line 11: A has 4 dice here"),
        ("2 2 4 5 6", "2 2 4 5", "line 3: .* Dice left: 4, 5, 5"),
        ("2 2 4 5 6", "2 2 4 5 7", "line 3: the faces run from 1 to 6"),
        ("2 2 4 5 6", "2 2 2 1 1", "line 9: A cannot lose"),
        ("A 3x2", "A dudo", "line 4: there is no bid to call"),
        ("A 3x2", "A 30 aces", "line 4: .* nobody opens on ones"),
        ("A, B, C", "A, B, a", "line 1: .* a name of their own"),
        ("A, B, C", "A, B, C\nRules: players=4", "line 2: it has players=4, but 3 are named"),
        ("A, B, C", "A, B, C\nDice left: 5, 5", "line 2: .* a number for each of A, B, C"),
        ("A, B, C", "A, B, C\nReview: D", 'line 2: "D" is none of'),
        ("A has 1 3", "Round 3\nA has 1 3", "line 11: round 2 is missing"),
        ("A calza", "A calza\nPlayers: A, B", "line 16: a record holds one game"),
    ],
)
def test_a_line_that_cannot_be_right_is_named_by_its_number(old, new, said):
    with pytest.raises(BadInput, match=said):
        decisions(GAME.replace(old, new))


def test_all_wrong_lines_are_told_at_once_and_the_other_rounds_are_judged():
    third = "A wins\n\nlast orders\n\nA has 1 1 2 2 3\nA 4x2\nB 3x2\n"
    found, told = with_warnings(GAME.replace("B 4x2", "B mumbles").replace("C 4x5", "X 4") + third)
    assert found == decisions(GAME)[2:]
    assert re.findall(r"line (\d+)", told) == ["5", "6", "18", "22"]
    assert told.endswith("rounds 1, 3 are not judged.")


def test_no_round_is_judged_by_dice_that_cannot_be_counted():
    unclear = GAME.replace("A loses\n", "").replace(
        "A has 1 3 3 6\nA 4x3\nB 5x3\nC 3x1\nA calza", ""
    )
    later = "C 2x2\nA dudo\nC loses\n\nA has 1 2 3 4 5\nA 2x2\n\n"
    found, told = with_warnings(f"{unclear}{later}Dice left: A 3, B 4, C 4\nA has 1 2 3\nA 2x3")
    assert found[2:] == [(4, "2x3", [1, 2, 3], [3, 4, 4])]
    assert re.search("not clear who lost.*rounds 2, 3 are not judged", told, re.DOTALL)


def test_an_empty_line_ends_a_round_even_if_the_next_bid_is_higher():
    found, told = with_warnings("Players: A, B\nA has 3 3 4 5 6\nA 2x3\n\nB 3x4\nA 4x4")
    assert found == [(1, "2x3", [3, 3, 4, 5, 6], [5, 5])]
    assert told.startswith("line 4: this empty line is taken to end a round")


def test_an_unexpected_opener_is_accepted_and_told_of():
    found, told = with_warnings(GAME.replace("A 4x3\n", ""))
    assert found[2:] == [(2, "calza", [1, 3, 3, 6], [4, 5, 5])]
    assert told.startswith("line 12: B opens, though by the rules it was A's turn")


@pytest.mark.parametrize(
    ("lines", "is_palifico", "is_told"),
    [
        ("B 1x4, A 2x4", True, True),
        ("B 1x4, A 2x5", False, False),
        ("no palifico\nB 1x4, A 2x4", False, False),
        ("Round 9 (palifico)\nB 1x1, A 2x1", True, False),
    ],
)
def test_a_game_is_taken_up_in_the_middle(lines, is_palifico, is_told):
    record, told = f"Players: A, C, B\nDice left: 2, 4, 1\nA has 4 5\n{lines}", []
    [(state, _, _)] = DiceRecords().decisions(rules_of(record), record, told.append)
    assert (state.view(0)["dice_left"], state.view(0)["is_palifico"]) == ([2, 4, 1], is_palifico)
    assert bool(told) == is_told


def test_a_late_first_round_with_no_count_is_told_of():
    found, told = with_warnings(GAME.replace("\n\n", "\nRound 6\n", 1))
    assert (found, "taken to begin with 5 dice each" in told) == (decisions(GAME), True)


def test_two_bare_numbers_are_a_hand_only_where_the_record_shows_it():
    start = "Players: Me, B\nDice left: 2, 3\n"
    assert decisions(f"{start}Me: 3 5\nMe 1 5") == [(1, "1x5", [3, 5], [2, 3])]
    assert decisions(f"{start}I have 3 5\nMe 1 5\nB 2 5\nMe 3 5")[1][1] == "3x5"
    habit = "Players: Me, B\nDice left: 3, 3\nMe: 2 2 2\nMe 6x3, B dudo\nMe: 3 5\nB 1x4, me 1x5"
    assert with_warnings(habit)[0][1] == (2, "1x5", [3, 5], [2, 3])


def test_a_lost_die_is_not_taken_for_a_hand_of_one():
    record = "Players: A, B\nDice left: 2, 2\nA has 3 3\nA 1x3, B dudo\nB -1\n\nB 1x4"
    assert with_warnings(record) == ([(1, "1x3", [3, 3], [2, 2])], "")


def test_only_the_dice_that_were_written_down_are_in_the_past():
    record = GAME.replace("A loses", "A loses\nC shows 3 3 5 5 6").replace(
        "\n\n", "\nReview: A\n", 1
    )
    found = DiceRecords().decisions(rules_of(record), record)
    [earlier] = found[-1].state.view(0)["earlier_rounds"]
    assert earlier["hands"] == [[2, 2, 4, 5, 6], [0] * 5, [3, 3, 5, 5, 6]]
    assert {where["player"] for _, _, where in found} == {"A"}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("A 1x2\nB dudo\n" * 1001, "1,000 rounds"),
        ("A 1x2\n" * 2001, "2,000 moves to judge"),
        ("x\n" * 9999, "10,000 lines"),
    ],
    ids=["rounds", "moves", "lines"],
)
def test_a_record_past_a_limit_is_refused(lines, said):
    with pytest.raises(BadInput, match=f"at most {said}"):
        decisions(f"Players: A, B\nA has 1 2 3 4 5\n{lines}")


WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
FACES = ["", "aces", "twos", "threes", "fours", "fives", "sixes"]


def spelt(move, luck):
    if move in ("call", "calza"):
        calls = ["calls", "Dudo!", "challenges", "says “liar”", "calls it"]
        return luck.choice(calls if move == "call" else ["calza", "spot on", "claims exact"])
    count, face = map(int, move.split("x"))
    faces = [f"{face}s", f"{face}’s", FACES[face]]
    in_words = f"{luck.choice([count, WORDS[count]])}{luck.choice(' -–')}{luck.choice(faces)}"
    return luck.choice(["", "bids ", "says "]) + luck.choice([move, f"{count} × {face}", in_words])


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), players=st.integers(2, 4))
def test_any_game_in_any_spelling_is_read_as_it_was_played(seed, players):
    state, luck = parlour.start("perudo", players=players, dice=3, seed=seed), Random(seed)
    names = luck.sample(["Zoë", "Dr. Ng", "Al", "Al B.", "O’Hara", "Ace", "P2", "李"], players)
    text, played, hands = f"Our game\nPlayers: {' & '.join(names)} & \n", [], None
    while (seat := state.mover) is not None:
        if hands is None:
            hands = [state.hand(each) for each in range(players)]
            for name, hand in zip(names, hands, strict=True):
                dice = [str(hand), " ".join(map(str, hand)), ", ".join(WORDS[n] for n in hand)]
                text += f"{name} has {luck.choice(dice)}\n" * bool(hand)
        move = luck.choice(state.legal_moves())
        played.append((move, state.view(seat)))
        typed = spelt(move, luck)
        text += f"{names[seat]}{luck.choice([' ', ': ', ' – '])}{typed}"
        text += luck.choice(["\n", ".\n", ", ", "; "])
        state.play(typed)
        assert state.history[-1] == (seat, move)
        if "x" not in move:
            text, hands = text + luck.choice(["\n\n", "\nRound\n"]), None
    found = DiceRecords().decisions(state.rules, text)
    assert [(move, each.view(each.mover)) for each, move, _ in found] == played


PIECES = "A|B|me|has|shows|3x2|4 5|2|0|six|1 2 3 4 5|aces|dudo|calza|loses|wins|opens|palifico"
PIECES += "|Round|Dice left:|dice|there were|,|\n|\n|\nA|\nB|\nC|\n\n"


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=2)), st.integers(0, 15))
def test_any_text_gives_legal_moves_or_a_refusal(pieces, at):
    lines = GAME.split("\n")
    record = "\n".join([*lines[: at + 1], " ".join(pieces), *lines[at + 1 :]])
    with suppress(BadInput):
        for state, move, _ in DiceRecords().decisions(rules_of(record), record, print):
            assert move in state.legal_moves()


def position(**keys):
    rules = LiarsDiceRules(players=3, **perudo_options(3))
    return state_of(rules, Position({"hand": "2,2,4,5,6", "dice_left": "5,5,1"} | keys))


@pytest.mark.parametrize(
    "keys",
    [
        {"bids": "three 2s, 4-2’s and then two Aces", "hand": "two twos, a 4, five and six"},
        {"bids": "[3x2 → 4x2 - 2aces]"},
        {"bids": "3 x 2; 4×2 2 pacos", "hand": "[6 5 4 2 2]", "dice_left": "five, five, one"},
    ],
)
def test_a_position_takes_the_spellings_of_a_record(keys):
    assert position(**keys).view(0) == position(bids="3x2,4x2,2x1").view(0)


@pytest.mark.parametrize(
    ("keys", "bid", "rule"),
    [
        ({}, "12x1", "obody opens on ones"),
        ({"bids": "5x2"}, "2x1", "half the last quantity, .* on 1s is 3x1"),
        ({"bids": "5x2,3x1"}, "6x6", "twice the quantity and one more, .* on 6s is 7x6"),
        ({"bids": "5x2,6x1"}, "7x6", "no bid on 6s is left"),
        ({"bids": "5x2,3x1"}, "3x1", "needs more dice, so .* 4x1"),
        ({"bids": "2x2", "palifico_round": "true"}, "5x3", "the face cannot change"),
    ],
)
def test_a_refused_bid_names_the_rule_in_play_and_in_advice(keys, bid, rule):
    with pytest.raises(BadInput, match=rule):
        position(**keys).play(bid)
    with pytest.raises(BadInput, match=rule):
        position(**keys | {"bids": f"{keys.get('bids', '')},{bid}"})


@pytest.mark.parametrize("typed", ["calls 4x2", "call calsa", "3x5 4x5", "bids", "three"])
def test_a_typed_move_that_could_mean_two_things_is_refused(typed):
    with pytest.raises(BadInput):
        position(bids="3x2").play(typed)
