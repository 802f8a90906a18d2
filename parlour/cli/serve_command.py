"""The command `serve`."""

from typing import Annotated

import typer

from parlour.cli import arguments
from parlour.warehouse import workspace_at


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free port.")
    ] = 8642,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="0.0.0.0 opens it to the local network, and prints a QR code."
        ),
    ] = "127.0.0.1",
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Also offer this game of your own. May be repeated."),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Also offer FILE.py:NAME or program:FILE. May be repeated."
        ),
    ] = None,
    sign_out: Annotated[
        bool, typer.Option("--sign-out", help="Have every browser give a token again.")
    ] = False,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Open the results and the games in a browser, or on a phone."""
    from parlour import web

    place = workspace_at(workspace)
    web.serve(place, host, port, games=game or (), strategies=strategy or (), sign_out=sign_out)
