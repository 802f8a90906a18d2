"""The process of our own Prefect server, started in half the time that `prefect server` takes."""

import asyncio
import gc
import os
import socket
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from parlour.base import end_with_parent, read_cached, write_cached


def serve(port: socket.socket, database: Path) -> None:
    # Starting makes millions of lasting objects, which the collector would go over many times.
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(final=True)
    if not database.exists():
        _create(database)
    gc.freeze()
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([port])


def _create(database: Path) -> None:
    """Makes an empty database. That takes years of migrations, so a copy is kept in the cache."""
    from prefect.server.database import provide_database_interface

    name = f"prefect-{version('prefect')}"
    if empty := read_cached(name):
        partial = database.with_suffix(".partial")
        partial.write_bytes(empty)
        partial.replace(database)
        return
    asyncio.run(provide_database_interface().create_db())
    if database.exists():  # It does not if the user's settings name another.
        with closing(sqlite3.connect(database)) as made:
            write_cached(name, made.serialize())


if __name__ == "__main__":
    end_with_parent()
    os.chdir(os.environ["PREFECT_HOME"])  # Away from any `.env` or `prefect.toml` of the user's.
    serve(socket.socket(fileno=int(sys.argv[1])), Path("prefect.db").absolute())
