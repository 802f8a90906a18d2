"""How long `parlour serve` takes over a results page, with 2,000 configurations stored."""

import io
import subprocess
import sys
import time
from contextlib import redirect_stderr
from pathlib import Path

import httpx
from commands import scratch
from measuring import report

import parlour

_SWEPT = {"players": [2, 3, 4, 5], "hand_size": [4, 5, 6, 7, 8], "seed": list(range(5))}
_PAGE = "/results/the_game"


def main() -> None:
    command = [Path(sys.executable).with_name("parlour"), "serve", "--port", "0"]
    with scratch():
        with redirect_stderr(io.StringIO()):
            strategy = {"name": "simple", "reach": list(range(1, 21))}
            parlour.simulate("the_game", strategy=strategy, games=200, workspace="many", **_SWEPT)
        with subprocess.Popen([*command, "--workspace", "many"], stdout=subprocess.PIPE) as server:
            try:
                line = next(each for each in server.stdout if b"token=" in each)
                _measure(line.split()[-1].decode())
            finally:
                server.terminate()


def _measure(address: str) -> None:
    with httpx.Client(base_url=address.partition("?")[0], timeout=120, trust_env=False) as client:
        client.get(address).raise_for_status()

        def seconds(**keys: object) -> float:
            start = time.perf_counter()
            while (response := client.get(_PAGE, params=keys)).status_code == 202:
                pass
            assert "<svg" in response.text, response.text
            return time.perf_counter() - start

        report("the first results page after a start", seconds(), "s")
        sorted_ = min(seconds(sort="-perfect_pct", page=page) for page in range(1, 6))
        report("a results page, sorted anew", sorted_, "s", most=1)
        drawn = min(seconds(x="strategy.reach", **{"only.players": n}) for n in _SWEPT["players"])
        report("a results page, with a chart that is drawn anew", drawn, "s", most=1)
