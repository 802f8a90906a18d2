"""Writes the page."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from parlour.base import BadInput, WorkFailed, counted, plain, sync, worded
from parlour.reports.contents import Section, read_contents
from parlour.results import catalog
from parlour.warehouse import Workspace
from parlour.warehouse.snapshot import reading

_MOST_TABLE_BYTES = 2_500_000
_MARKUP_A_CELL = 6


def write_report(workspace: Workspace, output: Path | None = None) -> Path:
    """Writes the page to `output`, or else into the workspace, and gives its path."""
    if output is None and not workspace.exists:
        workspace.create()
    file = output or workspace.report
    if file.resolve() != workspace.report.resolve():
        workspace.check_output(file)
    try:
        _replace(file, _page(workspace))
    except PermissionError as error:
        raise BadInput(f"cannot write to {file}: {error.strerror}. Choose with --output.") from None
    except OSError as error:
        raise WorkFailed(str(error)) from None
    return file.absolute()


def refresh_report(workspace: Workspace) -> None:
    """After a run. The results are stored by now, so a failure is only a warning."""
    try:
        write_report(workspace)
    except Exception as error:
        workspace.warn(f"The report could not be written: {worded(error)}")


def _replace(file: Path, page: str) -> None:
    """Writes the page, so that a reader of the file sees the old one or the new, never a part."""
    if file.exists() and not file.is_file():  # Such as /dev/stdout, which must not be replaced.
        file.write_text(page, encoding="utf-8")
        return
    partial = file.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_text(page, encoding="utf-8")
        sync(partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _page(workspace: Workspace) -> str:
    contents = reading(workspace, catalog(), read_contents)
    environment = jinja2.Environment(
        autoescape=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        contents=contents,
        counted=counted,
        figures={section.view: _figures(section) for section in contents.sections},
        most_rows=_most_rows(contents.sections),
        written=datetime.now(UTC),
        version=version("parlour"),
    )


def _figures(section: Section) -> list[Markup]:
    from parlour.reports.figures import svg

    styles: dict[str, int] = {}
    return [
        Markup(svg(plot, styles, f"{section.view}{number}"))
        for number, plot in enumerate(section.plots)
    ]


def _most_rows(sections: Sequence[Section]) -> int:
    """How many rows each table may show, for all of them together to stay small."""
    sizes = [
        [sum(len(escape(cell).encode()) + _MARKUP_A_CELL for cell in row) for row in sheet.rows]
        for section in sections
        for sheet in section.sheets
    ]
    most = max(map(len, sizes), default=0)
    while most > 1 and sum(sum(rows[:most]) for rows in sizes) > _MOST_TABLE_BYTES:
        most = most * 9 // 10
    return most
