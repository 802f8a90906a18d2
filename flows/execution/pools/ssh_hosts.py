"""Keeps a private folder on the hosts of an `SSHCluster`, which need share no disk."""

import asyncio
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def folder_on_hosts(arguments: Mapping[str, Any], file: Path, text: str) -> Iterator[None]:
    """Writes a file in a new folder of each host's home, and deletes that folder afterwards."""
    folder, name = shlex.quote(file.parent.name), shlex.quote(str(file))
    try:
        asyncio.run(_run_on_hosts(arguments, f"umask 077; mkdir -p {folder} && cat > {name}", text))
        yield
    finally:
        with suppress(ConnectionError):  # The keys open nothing once the cluster is closed.
            asyncio.run(_run_on_hosts(arguments, f"rm -rf {folder}"))


async def _run_on_hosts(arguments: Mapping[str, Any], command: str, text: str = "") -> None:
    import asyncssh

    async def run(host: str, options: Mapping[str, Any]) -> None:
        async with asyncssh.connect(host, **options) as connection:
            done = await connection.run(command, input=text)
        if done.exit_status:
            raise OSError(done.stderr)

    hosts, given = arguments.get("hosts", []), arguments.get("connect_options", {})
    options = given if isinstance(given, list) else [given] * len(hosts)
    runs = [run(*pair) for pair in zip(hosts, options, strict=True)]
    for host, error in zip(hosts, await asyncio.gather(*runs, return_exceptions=True), strict=True):
        if error:
            raise ConnectionError(f"{host}: {error}")
