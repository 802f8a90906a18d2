"""The large things that a configuration's workers need: its book, and its plug-ins' data files."""

from collections.abc import Callable
from functools import cache, partial
from weakref import WeakValueDictionary

from parlour.flows.runtime.seated_policies import read_book
from parlour.tasks import Cargo, Configuration
from parlour.warehouse import Workspace

_held: WeakValueDictionary[str, Cargo] = WeakValueDictionary()
"""Those that some job still has, so that all the jobs of a run share one."""


def cargo_reader(configuration: Configuration, workspace: Workspace) -> Callable[[], list[Cargo]]:
    @cache
    def read() -> list[Cargo]:
        readers = {each.key: each.copy.read_bytes for each in configuration.data_files}
        if configuration.book_key:
            readers[configuration.book_key] = partial(read_book, configuration, workspace)
        return [_held.get(k) or _held.setdefault(k, Cargo(k, own())) for k, own in readers.items()]

    return read
