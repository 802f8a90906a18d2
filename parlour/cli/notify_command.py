"""The command `notify`."""

from typing import Annotated

import typer

from parlour.base import BadInput, WorkFailed, counted, say
from parlour.cli import arguments


def notify(
    sweep: Annotated[
        str | None, typer.Argument(metavar="[SWEEP]", help="Also try this sweep's addresses.")
    ] = None,
    test: Annotated[bool, typer.Option("--test", help="Send a message to each, now.")] = False,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Try the addresses that are told when a run ends: PARLOUR_NOTIFY's, and a sweep's."""
    import platform

    from parlour.flows.messages import VARIABLE, Message, addresses_for, send
    from parlour.tasks.sweeps import Notifying, sweep_at, sweep_file

    if sweep and not sweep.endswith(".toml"):
        try:
            sweep_file(sweep)
        except BadInput:  # It is not quoted, as even a bare word may be a token.
            raise BadInput(
                f"that is no sweep. An address goes in {VARIABLE} or in a sweep's key notify, "
                "since other accounts can read a command's arguments."
            ) from None
    addresses = addresses_for(sweep_at(sweep).notifying if sweep else Notifying())
    if not addresses:
        raise BadInput(
            f"there is no address. Set {VARIABLE}, or name a sweep that has the key notify. "
            'An address is one of Apprise\'s, such as "ntfys://TOPIC".'
        )
    if not test:
        say(f"{counted(len(addresses), 'address', 'addresses')} would be told. To try: --test")
        return
    body = f"This is a test from Parlour on {platform.node()}. Word of its runs will come here."
    deliveries = send(Message("Parlour: a test", body), addresses)
    for name, trouble in deliveries:
        say(f"Not sent to {name}: {trouble}." if trouble else f"Sent to {name}.")
    if failed := sum(each.trouble is not None for each in deliveries):
        raise WorkFailed(f"{failed} of {counted(len(addresses), 'message')} could not be sent.")
