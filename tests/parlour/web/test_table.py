"""The table's pages, through a real server: games, records, limits, and what may be named."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from processes import wait_for
from served import PATIENCE, Served

import parlour
from parlour.warehouse import Workspace
from parlour.web.core import Offers, Work
from parlour.web.table import kept_games
from parlour.web.table.offered_games import OfferedGames
from parlour.web.table.open_games import OpenGames

BRISCOLA = Path(__file__).parents[3] / "examples" / "briscola.py"
BAD_CALL = "Players: Me, Sam, Ann\nI have 2 2 2 5 6\nAnn 1x2\nI call\nI lose\n"
HANGING = """
from parlour.games import Agent
def hang(view, moves, rng):
    while True:
        pass
slow = Agent(hang)
"""


def sent(served, path, **fields):
    """Posts a form, and gives the page that it leads to."""
    response = served.client.post(path, data=fields)
    return served.get(response.url.path) if response.status_code == 202 else response


def acted(served, page, **fields):
    version = re.search(r'name="version" value="(\d+)"', page.text)[1]
    return sent(served, page.url.path, version=version, **fields)


def moves_in(page):
    found = re.findall(r'<button[^>]* name="move" value="([^"]*)"', page.text)
    return list(map(html.unescape, found))


def text_of(page):
    assert page.status_code == 200, page.text
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.text)).split())


def record_of(served, page):
    return served.get(f"{page.url.path}/record").text


@pytest.mark.slow
def test_each_game_offers_the_legal_moves_of_its_table(processes):
    served = Served(processes, "--game", BRISCOLA)
    games = {"briscola": str(BRISCOLA), "coin_game": "spoof"}
    offered = re.findall(r'href="/table/play/(\w+)"', served.get("/table").text)
    assert {"briscola", "perudo", "the_game", "shut_the_box", "leduc_poker"} < set(offered)
    for name in offered:
        level = {} if name == "shut_the_box" else {"level": "easy"}
        table = parlour.table(games.get(name, name), seed=3, **level)
        page = sent(served, f"/table/play/{name}", seed=3, bots=level.get("level", ""))
        for _ in range(12):
            table.advance()
            if len(legal := table.state.legal_moves()) > 500:  # Signals are put together.
                page = acted(served, page, move=["claim 2", "", "good 0"])
                table.play("claim 2, good 0")
                continue
            assert sorted(moves_in(page)) == sorted(legal), name
            if not legal:
                assert "Review the game" in text_of(page)
                break
            page = acted(served, page, move=legal[-1])
            table.play(legal[-1])
        table.advance()
        saved = record_of(served, page)
        if table.record_format:
            assert saved == table.record()
        else:
            assert json.loads(saved)["moves"] == table.saved()["moves"]


def test_a_game_outlasts_a_double_tap_a_stale_tab_and_a_restart(processes):
    served = Served(processes)
    first = sent(served, "/table/play/shut_the_box", seed=1, once="a")
    assert sent(served, "/table/play/shut_the_box", seed=1, once="a").url == first.url
    with ThreadPoolExecutor(4) as taps:
        list(taps.map(lambda _: acted(served, first, move="1+3+4"), range(4)))
    assert "had moved on" in text_of(acted(served, first, move="8"))
    refused = acted(served, served.get(first.url.path), move="1")
    assert "Tile 1 is shut already." in text_of(refused)
    served.stop()

    served, table = Served(processes), parlour.table("shut_the_box", seed=1)
    table.play("1+3+4")
    again = served.get(first.url.path)
    assert moves_in(again) == table.state.legal_moves()
    assert json.loads(record_of(served, again))["moves"] == ["1+3+4"]

    review = text_of(served.get(served.get(f"{first.url.path}/review").url.path))
    assert parlour.review(table).attrs["worst"][0] in review
    puzzle = sent(served, "/table/practice/shut_the_box")
    assert "From a game that you reviewed" in text_of(puzzle)
    answered = acted(served, puzzle, move="8")
    assert "Right: 8." in text_of(answered)
    assert "1 of 1 right" in text_of(acted(served, answered, move="8"))
    dealt = acted(served, served.get(puzzle.url.path), next=1)
    assert "One move is clearly best" in text_of(dealt)
    served.stop()
    served = Served(processes)
    assert text_of(served.get(puzzle.url.path)) == text_of(dealt)


@pytest.mark.slow
def test_a_real_game_keeps_count_and_can_be_undone_after_a_restart(processes):
    served = Served(processes)
    page = sent(served, "/table/real/perudo", names="<i>Ann</i>, Me, Bob", dice_left="2,3,3")
    assert "<i>Ann" not in page.text
    page = acted(served, page, move="2 5")
    assert moves_in(page) == ["<i>Ann</i> opens", "I open", "Bob opens"]
    page = acted(served, page, move="I open")
    wait_for(lambda: "What the figures mean" in served.get(page.url.path).text, PATIENCE)
    for move in ("6x4", "call"):
        page = acted(served, page, move=move)
    assert moves_in(page) == ["", "I lose", "Bob loses"]
    page = acted(served, page, move="I lose")
    assert "7 dice in play · Palifico" in text_of(page)
    assert "faces run from 1 to 6" in text_of(acted(served, page, move="9"))
    served.stop()

    served = Served(processes)
    page = acted(served, served.get(page.url.path), undo=1)
    assert "Bob's dice?" in text_of(page)
    assert record_of(served, page).endswith("I bid 6x4\nBob calls\n")


@pytest.mark.slow
def test_a_record_is_mended_in_place_and_its_mistake_is_practised(served, tmp_path):
    page = sent(served, "/table/review", game="perudo", text=BAD_CALL.replace("1x2", "<b>umm"))
    assert 'name="line-3" value="Ann &lt;b&gt;umm"' in page.text
    page = acted(served, page, **{"line-3": "Ann 1x2"})
    (file := tmp_path / "game.txt").write_text(BAD_CALL)
    assert parlour.review("perudo", file).attrs["worst"][0] in text_of(page)
    assert "Move 1 of 1" in text_of(served.get(page.url.path, move="²"))
    puzzle = sent(served, "/table/practice/perudo")
    assert "From a game that you reviewed" in text_of(puzzle)
    assert "0 of 1 right" in text_of(acted(served, puzzle, move="call"))

    upload = served.client.post("/table/review/upload", content=BAD_CALL.encode("utf-16"))
    assert upload.text == BAD_CALL
    assert served.client.post("/table/review/upload", content=b"x" * 200_001).status_code == 413
    long = sent(served, "/table/review", game="perudo", text="x" * 200_001)
    assert "at most 200,000 bytes" in text_of(long)
    position = served.get("/table/position/shut_the_box", open="1,2,3,5,7,8", roll=8)
    assert "Shut 8. The expected score is then 5.13" in text_of(position)
    assert "Roll takes whole numbers" in text_of(
        served.get("/table/position/shut_the_box", roll=99)
    )


def test_no_request_has_a_file_run(served, tmp_path, workspace):
    trap, ran = tmp_path / "trap.py", tmp_path / "ran"
    trap.write_text(f"open({str(ran)!r}, 'w').close()\n")
    bot = f"{trap}:bot"
    for keys in ({"strategy": bot}, {"seats": f"you+{bot}"}, {"strategy": {"name": bot}},
                 {"strategy": f"solved(x={bot})"}, {"strategy.weights": str(trap)}):  # fmt: skip
        saved = json.dumps({"game": "spoof", "keys": {"seed": 1, **keys}, "moves": []})
        assert 'role="alert" data-say' in sent(served, "/table/review", text=saved).text
    saved = json.dumps({"game": str(trap), "keys": {"seed": 1}, "moves": []})
    assert "Unknown game" in text_of(sent(served, "/table/review", text=saved))
    for key in ("bots", "strategy", "seats"):
        assert "Unknown" in text_of(sent(served, "/table/play/perudo", **{key: bot}))
    against = served.get("/table/position/perudo", hand="2", dice_left="1,1", against=bot)
    assert against.status_code == 400
    review = sent(served, "/table/review", game="perudo", text=f"Rules: strategy={bot}\n{BAD_CALL}")
    assert "Unknown key" in text_of(review)
    saved = json.dumps({"game": "perudo", "keys": {"seed": 1, "strategy": bot}, "moves": []})
    assert "Unknown bot" in text_of(acted(served, review, text=saved))

    # A workspace may come from someone else.
    kept = {"id": "", "kind": "play", "game": "perudo", "saved": json.loads(saved)}
    (workspace / "table-games" / f"{'0' * 16}.json").write_text(json.dumps(kept))
    assert "unknown bot" in served.get(f"/table/games/{'0' * 16}").text
    assert served.get("/table/games/..%2Fformat").status_code == 404
    assert not ran.exists()


def test_a_bot_that_hangs_is_stopped_and_the_move_is_taken_back(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.play.bots.PATIENCE", 0.2)
    (tmp_path / "slow.py").write_text(HANGING)
    games = OfferedGames(Offers(strategies=[f"{tmp_path}/slow.py:slow"]))
    table = OpenGames(Workspace(workspace, print), games)
    saved = {"keys": {"seed": 1, "strategy": "slow.py:slow"}, "moves": []}
    table.kept.add(kept_games.KeptGame(id="0" * 16, kind="play", game="kuhn_poker", saved=saved))
    assert table.kept.send("0" * 16, "0", {"move": "bet"})
    kept, page, _ = Work("", partial(table.settled, "0" * 16)).result()
    assert "did not answer within 0.2 s" in kept.refusal
    assert (kept.pending, kept.saved["moves"]) == (None, [])
    assert page["board"].moves == ["check", "bet"]


def test_only_a_spare_game_makes_room(workspace, monkeypatch):
    monkeypatch.setattr(kept_games, "MOST_KEPT", 2)
    kept = kept_games.KeptGames(Workspace(workspace, print))

    def add(digit, **more):
        kept.add(kept_games.KeptGame(id=digit * 16, kind="play", game="spoof", saved={}, **more))

    add("1")
    add("2", is_spare=True)
    add("3")
    with pytest.raises(parlour.BadInput, match="at most 2 games"):
        add("4")
    assert {each.id[0] for each in kept.all()} == {"1", "3"}
