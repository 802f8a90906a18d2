"""Real processes for tests: started on loopback, watched, and ended by their ids."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from forked import Fork

BIN = Path(sys.executable).parent
_READ_AFTER_IMPORT = {"TZ", "DASK_SCHEDULER_ADDRESS"}


def wait_for(condition, seconds=120, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Started:
    """A process and its output. All else is asked of the `Popen` or the `Fork`."""

    def __init__(self, process, log):
        self._process, self.log = process, log
        self._seen = set()

    def __getattr__(self, name):
        return getattr(self._process, name)

    @property
    def output(self):
        return self.log.read_text()

    def says(self, text, seconds=120):
        wait_for(lambda: text in self.output or self.poll() is not None, seconds, repr(text))
        assert text in self.output, self.output

    def family(self):
        """Its living descendants, with any that were seen before and have been orphaned."""
        if self.poll() is None:
            with suppress(psutil.Error):
                self._seen.update(psutil.Process(self.pid).children(recursive=True))
        return [process for process in self._seen if is_alive(process)]

    def member(self, word):
        """The descendants with a word in their command line."""
        return [process for process in self.family() if word in " ".join(process.cmdline())]

    def ends_with(self, status, seconds=180):
        assert self.wait(seconds) == status, self.output
        assert "Traceback" not in self.output, self.output


class Processes:
    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def start(self, *command, env=None, **options):
        log = self.folder / f"process-{len(self.started)}.log"
        path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        given = {**os.environ, **path, **(env or {})}
        environment = {name: value for name, value in given.items() if value is not None}
        words = [*map(str, command)]
        if words[0] in ("parlour", "dask") and not options and set(env or ()) <= _READ_AFTER_IMPORT:
            process = Fork([str(BIN / words[0]), *words[1:]], log, environment)
        else:
            with log.open("wb") as stream:
                streams = {"stdin": subprocess.DEVNULL, "stdout": stream, "stderr": stream}
                process = subprocess.Popen(words, env=environment, **streams, **options)
        self.started.append(Started(process, log))
        return self.started[-1]

    def parlour(self, *arguments, **options):
        return self.start("parlour", *arguments, **options)

    def scheduler(self, *options, address=None):
        address = address or f"127.0.0.1:{free_port()}"
        listen = ["--host", address, "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        process = self.start("dask", "scheduler", *listen, *options)
        process.says("Scheduler at")
        return process, address

    def worker(self, address, name, *options, **more):
        listen = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        own = ["--name", name, "--nthreads", "1", "--no-nanny"]
        process = self.start("dask", "worker", address, *listen, *own, *options, **more)
        process.says("Registered to")
        return process

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            family = process.family()
            process.kill()
            process.wait()
            for member in family:
                with suppress(psutil.Error):
                    member.kill()


def self_signed(folder):
    """A key and a certificate for 127.0.0.1."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    return key, certificate


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
