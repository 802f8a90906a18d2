"""How long `parlour serve` takes over a move against bots, and over advice at a real table."""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import quantiles

import httpx
from commands import scratch
from measuring import report

import parlour

_TABLES = [("perudo", "medium"), ("perudo", "hard"), ("the_game", "medium"), ("spoof", "hard")]
_MOVES = 40


def main() -> None:
    command = [Path(sys.executable).with_name("parlour"), "serve", "--port", "0"]
    with scratch(), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(each for each in server.stdout if "token=" in each).split()[-1]
            options = {"timeout": 120, "trust_env": False, "follow_redirects": True}
            with httpx.Client(base_url=address.partition("?")[0], **options) as client:
                client.get(address).raise_for_status()
                for game, level in _TABLES:
                    name = f"a move against bots: {game}, {level}"
                    report(name, _slow_one(_moves(client, game, level)), "s", most=0.3)
                report("dice advice at a real table", _slow_one(_advice(client)), "s", most=1)
        finally:
            server.terminate()


def _slow_one(seconds: list[float]) -> float:
    """Gives the time that nine in ten stay under, without the first few, which load kernels."""
    return quantiles(seconds[3:], n=10)[-1]


def _send(client: httpx.Client, path: str, **fields: object) -> tuple[httpx.Response, float]:
    """Posts a form, and waits for its page with any advice."""
    start, page = time.perf_counter(), client.post(path, data=fields)
    while page.status_code == 202 or "data-pending" in page.text:
        page = client.get(page.url)
    page.raise_for_status()
    assert 'role="alert"' not in page.text, page.text
    return page, time.perf_counter() - start


def _moves(client: httpx.Client, game: str, level: str) -> list[float]:
    """Plays whole games: a call where there is one, and else the first move on offer.

    The last move is not timed, as the bots may then have many rounds to play among themselves.
    """
    seconds, seed = [], 0
    while len(seconds) < _MOVES:
        page, _ = _send(client, f"/table/play/{game}", bots=level, seed=(seed := seed + 1))
        version = 0
        while moves := re.findall(r'<button[^>]* name="move" value="([^"]+)"', page.text):
            move = "auto" if "auto" in moves else "call" if "call" in moves[-2:] else moves[0]
            page, taken = _send(client, page.url.path, version=version, move=move)
            seconds += [taken] * ('name="move"' in page.text)
            version += 1
    return seconds


def _advice(client: httpx.Client) -> list[float]:
    """Types in a game between bots, and times each entry that is answered with advice."""
    table = parlour.table("perudo", level="medium", seed=2)
    table.advance()
    while table.state.mover is not None:
        table.play(table.ask(table.state))
        table.advance()
    page, _ = _send(client, "/table/real/perudo", names=", ".join(table.names))
    lines = [each for each in table.record().split("\n") if not re.search("^$|:|lose|win", each)]
    seconds = []
    for version, line in enumerate(lines):
        if 'name="move"' not in page.text:
            break
        page, taken = _send(client, page.url.path, version=version, move=line)
        seconds += [taken] * ('id="advice"' in page.text)
    return seconds
