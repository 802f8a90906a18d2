"""The process of our own Prefect server, started in half the time that `prefect server` takes."""

import asyncio
import gc
import os
import shutil
import socket
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from parlour.base import cache_folder, end_with_parent


def serve(port: socket.socket, database: Path, empty: Path) -> None:
    # Starting makes millions of lasting objects, which the collector would go over many times.
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(final=True)
    if not database.exists():
        _create(database, empty)
    gc.freeze()
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([port])


def _create(database: Path, empty: Path) -> None:
    """Prefect builds a database through years of migrations, so an empty one is kept to copy."""
    from prefect.server.database import provide_database_interface

    if empty.exists():
        partial = database.with_suffix(".partial")
        shutil.copyfile(empty, partial)
        partial.replace(database)
        return
    asyncio.run(provide_database_interface().create_db())
    if database.exists():  # It does not if the user's settings name another.
        partial = empty.with_suffix(f".{os.getpid()}")
        with closing(sqlite3.connect(database)) as made, closing(sqlite3.connect(partial)) as copy:
            made.backup(copy)
        partial.replace(empty)


if __name__ == "__main__":
    end_with_parent()
    kept = cache_folder() / f"prefect-{version('prefect')}.db"
    os.chdir(os.environ["PREFECT_HOME"])  # Away from any `.env` or `prefect.toml` of the user's.
    serve(socket.socket(fileno=int(sys.argv[1])), Path("prefect.db").absolute(), kept)
