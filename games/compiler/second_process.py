"""Compiles on a second core, as Numba compiles only one thing at a time in a process."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from parlour.base import collect_less_often, end_child, end_with_parent, on_compiling, start_child

_LONGEST_WAIT = 20


@contextmanager
def compiling_ahead(call: Callable[[], object]) -> Iterator[None]:
    """If the code inside has to compile, makes a call in another process meanwhile.

    The call is for what it leaves in the cache. Should it fail, that is compiled when it is needed.
    """
    children: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        if not children:
            with suppress(OSError), tempfile.TemporaryFile() as file:
                pickle.dump(call, file, protocol=5)  # It keeps arrays read-only.
                file.seek(0)
                quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
                handle = file.fileno()
                children.append(start_child(__name__, handle, pass_fds=[handle], **quiet))
                stack.callback(end_child, children[0])

    with ExitStack() as stack:
        stack.callback(on_compiling(start))
        yield
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_LONGEST_WAIT)


if __name__ == "__main__":
    end_with_parent()
    collect_less_often()
    with open(int(sys.argv[1]), "rb") as sent:
        pickle.load(sent)()
