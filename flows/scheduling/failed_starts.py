"""Sends word of a schedule that cannot start, since under systemd or Compose nobody sees that."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from parlour.base import BadInput, Location, WorkFailed, digest, read_cached, write_cached
from parlour.flows.execution import Display
from parlour.flows.launching import Launcher


@contextmanager
def telling_of_a_failed_start(sweep: Location) -> Iterator[None]:
    """Sends one message a day for each error, as a service is started again every minute."""
    try:
        yield
    except Exception as error:
        is_foreseen = isinstance(error, BadInput | WorkFailed)
        why = str(error) if is_foreseen else f"unexpected {type(error).__name__}"
        name = f"failed-start-{digest(bytes(Path(sweep).absolute()))}"
        told = digest(date.today(), re.sub(r"\d+", "", ascii(why)))  # A port may differ each time.
        launcher = Launcher(Display())
        launcher.expect(sweep)
        if read_cached(name) != told.encode() and launcher.messenger.tell_of_failed_start(why):
            write_cached(name, told.encode())
        raise
