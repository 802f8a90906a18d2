"""Whether a snapshot still tells the truth about the files, the code and the plug-ins."""

import os
import tokenize
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import duckdb

from parlour.base import digest, not_as_input, sha256_of
from parlour.warehouse import Connection, Workspace
from parlour.warehouse.views import Catalog


def views_stamp(catalog: Catalog) -> str:
    """Stands for all that decides what a snapshot makes of the files."""
    sources = (file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
    return digest(catalog, duckdb.__version__, *map(zlib.crc32, sources))


def files_stamp(workspace: Workspace) -> str:
    seen = []
    for top in (workspace.results, workspace.runs):
        for folder, _, names in os.walk(top):
            for name in (name for name in names if not name.endswith((".lock", ".lock.host"))):
                with suppress(FileNotFoundError):
                    status = Path(folder, name).stat()
                    seen.append((name, Path(folder).name, status.st_size, status.st_ctime_ns))
    return digest(ascii(sorted(seen)))


@not_as_input()
def outdated_plugins(connection: Connection) -> list[str]:
    """The versions of which no copy still reads as it did, data files and all.

    Where the files are gone, as on another machine, the version that ran last counts as current.
    """
    rows = connection.sql("""
        SELECT plugin_id, folder, file, source FROM _stored.plugins()
        GROUP BY ALL ORDER BY max(used_at), plugin_id, folder, min(position)
    """).fetchall()
    data = defaultdict(list)
    stored = connection.sql("SELECT plugin_id, file, sha256 FROM _stored.plugin_files()")
    for plugin_id, *its in stored.fetchall() if rows else ():
        data[plugin_id].append(its)
    copies: dict[tuple[str, str], dict[Path, str]] = defaultdict(dict)
    for plugin_id, folder, file, source in rows:
        copies[plugin_id, folder][Path(folder, file)] = source
    last_at = {next(iter(files)): plugin_id for (plugin_id, _), files in copies.items()}
    # A version from before its data counted gives way to one with the same sources and their data.
    with_data = [files for (plugin_id, _), files in copies.items() if data[plugin_id]]
    matches: dict[str, list[bool]] = defaultdict(list)
    for (plugin_id, folder), files in copies.items():
        if _text_of(next(iter(files))) is not None:
            matches[plugin_id].append(
                all(_text_of(file) == text for file, text in files.items())
                and all(sha256_of(Path(folder, file)) == known for file, known in data[plugin_id])
                and bool(data[plugin_id] or files not in with_data)
            )
    return sorted(
        plugin_id
        for plugin_id in {plugin_id for plugin_id, _ in copies}
        if not any(matches[plugin_id] or [plugin_id in last_at.values()])
    )


def _text_of(file: Path) -> str | None:
    try:
        if not file.is_file():
            return None
        with tokenize.open(file) as text:
            return text.read()
    except OSError:
        return None
    except (SyntaxError, ValueError):
        return ""
