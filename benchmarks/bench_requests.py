"""How often a steady run asks its Prefect server, counted by a relay in front of a real one."""

import asyncio
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from commands import scratch, sweep
from measuring import report

from parlour.flows.launching import own_server
from parlour.warehouse import Workspace

_SETTLING, _COUNTING = 20, 120


def main() -> None:
    with (
        scratch(),
        own_server(Workspace(Path("server").absolute(), print), scheduling=True) as server,
    ):
        assert server.wait_until_up()
        assert server.password
        os.environ["PREFECT_API_AUTH_STRING"] = server.password.text
        file = sweep("the_game", players=[2, 3, 4], games="unlimited", keep_games=0)
        schedule = ["schedule", file, "--cron", "* * * * *", "--stop-after", "1h"]
        with _counting(urlsplit(server.api_url).port) as (url, times):
            for command in (["run", file], schedule):
                rate = _requests_a_minute(command, url, times)
                report(f"requests to Prefect in `parlour {command[0]}`", rate, "a minute", most=15)


def _requests_a_minute(command: list[str], url: str, times: list[float]) -> float:
    settings = {"PREFECT_API_URL": url, "PREFECT_HOME": str(Path("prefect-home").absolute())}
    words = [sys.executable, "-m", "parlour", *command, "--workers=1", "--workspace=results"]
    with Path("log").open("w") as log:
        process = subprocess.Popen(words, env=os.environ | settings, stdout=log, stderr=log)
    try:
        while "games/s" not in Path("log").read_text():
            assert process.poll() is None, Path("log").read_text()
            time.sleep(1)
        time.sleep(_SETTLING)
        before = len(times)
        time.sleep(_COUNTING)
        return (len(times) - before) * 60 / _COUNTING
    finally:
        process.terminate()
        process.wait()


@contextmanager
def _counting(port: int | None) -> Iterator[tuple[str, list[float]]]:
    """Gives the relay's URL, and the growing list of the times of its requests."""
    times: list[float] = []

    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await reader.read(2**16):
                times.extend(time.time() for _ in re.finditer(rb" HTTP/1.1\r\n", data))
                writer.write(data)
        writer.close()

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, questions = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, questions), copy(answers, writer))

    loop = asyncio.new_event_loop()
    listener = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/api", times
    finally:
        loop.call_soon_threadsafe(listener.close)
