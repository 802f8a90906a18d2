"""Whether a snapshot still tells the truth about the files, the code and the plug-ins."""

import hashlib
import os
import tokenize
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from parlour.warehouse.catalog import Catalog
from parlour.warehouse.connection import Connection
from parlour.warehouse.views import core
from parlour.warehouse.workspace import Workspace


def code_stamp(catalog: Catalog) -> str:
    return _hashed((catalog, core.SOURCES, core.MACROS, core.VIEWS))


def files_stamp(workspace: Workspace) -> str:
    seen = []
    for top in (workspace.results, workspace.runs):
        for folder, _, names in os.walk(top):
            for name in (name for name in names if not name.endswith(".lock")):
                with suppress(FileNotFoundError):
                    status = Path(folder, name).stat()
                    seen.append((name, Path(folder).name, status.st_size, status.st_mtime_ns))
    return _hashed(sorted(seen))


def outdated_plugins(connection: Connection) -> list[str]:
    """The versions of which no copy still reads as it did.

    Where the files are gone, as on another machine, the version that ran last counts as current.
    """
    rows = connection.sql("""
        SELECT plugin_id, folder, file, source FROM _stored.plugins()
        GROUP BY ALL ORDER BY max(used_at), plugin_id, folder, min(position)
    """).fetchall()
    copies: dict[tuple[str, str], dict[Path, str]] = defaultdict(dict)
    for plugin_id, folder, file, source in rows:
        copies[plugin_id, folder][Path(folder, file)] = source
    last_at = {next(iter(files)): plugin_id for (plugin_id, _), files in copies.items()}
    matches: dict[str, list[bool]] = defaultdict(list)
    for (plugin_id, _), files in copies.items():
        if _text_of(next(iter(files))) is not None:
            matches[plugin_id].append(all(_text_of(file) == text for file, text in files.items()))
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


def _hashed(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
