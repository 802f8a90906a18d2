"""Writes the page."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from parlour.base import BadInput, WorkFailed, counted, plain, worded, write_whole
from parlour.reports.contents import Section, read_contents
from parlour.reports.plots import Plot
from parlour.results import read_results
from parlour.warehouse import Workspace

_MOST_TABLE_BYTES = 2_500_000
_MARKUP_A_CELL = 6


def write_report(workspace: Workspace, output: Path | None = None, run: str | None = None) -> Path:
    """Writes the page to `output`, or else into the workspace, and gives its path.

    With `run`, it has only the results of the run whose id begins so.
    """
    if output is None and not workspace.exists:
        workspace.create()
    file = output or workspace.report
    if file.resolve() != workspace.report.resolve():
        workspace.check_output(file)
    replace_file(file, _page(workspace, run).encode())
    return file.absolute()


def refresh_report(workspace: Workspace) -> None:
    """After a run. The results are stored by now, so a failure is only a warning."""
    try:
        write_report(workspace)
    except Exception as error:
        workspace.warn(f"The report could not be written: {worded(error)}")


def replace_file(file: Path, content: bytes) -> None:
    """Writes a file whole, and words a failure."""
    try:
        write_whole(file, content)
    except PermissionError as error:
        raise BadInput(f"cannot write to {file}: {error.strerror}. Choose with --output.") from None
    except OSError as error:
        raise WorkFailed(str(error)) from None


def rendered(template: str, **values: object) -> str:
    """A page, in which every value stays text."""
    return page_templates().get_template(template).render(**values)


def page_templates(*packages: str) -> jinja2.Environment:
    """Returns this folder's templates, and those in each package's `templates/`."""
    loaders = [jinja2.PackageLoader(__package__, "."), *map(jinja2.PackageLoader, packages)]
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _page(workspace: Workspace, run: str | None) -> str:
    contents = read_results(workspace, lambda connection: read_contents(connection, run))
    return rendered(
        "page.html",
        contents=contents,
        counted=counted,
        figures={
            section.view: drawings_of(section.plots, section.view) for section in contents.sections
        },
        most_rows=_most_rows(contents.sections),
        written=datetime.now(UTC),
        version=version("parlour"),
    )


def drawings_of(plots: Sequence[Plot], name: str) -> list[Markup]:
    """Draws plots as elements for a page, in which `name` keeps their ids apart from others'."""
    from parlour.reports.figures import svg

    styles: dict[str, int] = {}
    return [Markup(svg(plot, styles, f"{name}{number}")) for number, plot in enumerate(plots)]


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
