"""The dispatcher by itself, with jobs that only count and a pool of threads."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pytest

from parlour.base.errors import BadInput, RunCancelled, WorkFailed
from parlour.flows.execution.dispatcher import Dispatcher
from parlour.flows.execution.pools.pool import Pool
from parlour.tasks.job import Job, Work, WorkerMemory
from parlour.tasks.worker import OtherCode, code_stamp, perform
from parlour.warehouse.files.writer import Writer
from parlour.warehouse.workspace import Workspace


class Counting(Job):
    """Asks for `pieces` calls of a function, which is given the job's label."""

    left = progress = 0

    def __init__(self, label, pieces, function):
        self.config_id = self.label = label
        self.pieces, self.function, self.out = pieces, function, 0

    @property
    def finished(self):
        return not (self.pieces or self.out)

    def next_work(self, pace):
        if not self.pieces:
            return None
        self.pieces, self.out = self.pieces - 1, self.out + 1
        return Work(self.function, (self.label,))

    def accept(self, work, result):
        self.out, self.amount = self.out - 1, self.amount + 1
        return ()

    def wind_down(self):
        self.pieces = 0


class OneThread(Pool):
    slots, rechecks, memory = 1, 0, None

    def __init__(self):
        self.thread = ThreadPoolExecutor(1)

    def submit(self, work):
        return self.thread.submit(perform, work, code_stamp())

    def recheck_workers(self):
        self.rechecks += 1


@pytest.fixture
def dispatch(tmp_path):
    started = []

    def start(*jobs, stop_after=None, pool=None):
        writer = Writer(Workspace(tmp_path, print))
        started.append(Dispatcher(pool or OneThread(), writer, print, stop_after))
        outcomes = started[-1].admit(jobs)
        started[-1].start()
        return started[-1], outcomes

    yield start
    for dispatcher in started:
        dispatcher.tell_to_stop()
        dispatcher.join()


def raising(*errors):
    waiting = list(errors)

    def work(_label):
        if waiting:
            raise waiting.pop()

    return work


def test_jobs_take_turns(dispatch):
    order = []
    _, outcomes = dispatch(*(Counting(label, 3, order.append) for label in "abc"))
    assert [outcome.result(10) for outcome in outcomes] == [None] * 3
    assert "".join(order) == "abcabcabc"


def test_a_job_whose_pieces_are_too_long_gets_fewer_turns(dispatch):
    class Slow(Counting):
        def accept(self, work, result):
            self.seconds += 4
            return super().accept(work, result)

    order = []
    _, outcomes = dispatch(Slow("s", 200, order.append), Counting("f", 200, order.append))
    assert [outcome.result(10) for outcome in outcomes] == [None] * 2
    assert 35 <= order[:200].count("s") <= 45


@pytest.mark.parametrize(
    ("errors", "outcome", "rechecks"),
    [
        ([OSError("x")] * 2, None, 2),
        ([OSError("x")] * 3, "OSError: x", 3),
        ([OtherCode()] * 5, None, 5),
        ([WorkFailed("the strategy's own")], "the strategy's own", 0),
    ],
)
def test_only_a_fault_that_is_not_the_strategys_is_tried_again(dispatch, errors, outcome, rechecks):
    dispatcher, outcomes = dispatch(Counting("a", 1, raising(*errors)), Counting("b", 4, len))
    assert [each.result(10) for each in outcomes] == [outcome, None]
    assert dispatcher.pool.rechecks == rechecks


def test_the_clock_starts_with_the_first_worker_and_ends_an_endless_job(dispatch):
    pool, job = OneThread(), Counting("a", 10**12, len)
    pool.slots, pool.room = 0, lambda *_: 4 * pool.slots
    _, [outcome] = dispatch(job, stop_after=0.1, pool=pool)
    time.sleep(0.4)
    assert not outcome.done()
    pool.slots = 1
    assert outcome.result(10) is None
    assert job.amount > 0


def test_a_job_too_large_for_the_workers_that_came_fails_alone(dispatch):
    class Large(Counting):
        least_memory = 6

        def fit_into(self, memory):
            raise BadInput(f"more than {memory.limit}")

    pool = OneThread()
    pool.memory = WorkerMemory(5)
    _, outcomes = dispatch(Large("a", 1, len), Counting("b", 1, len), pool=pool)
    assert [each.result(10) for each in outcomes] == ["more than 5", None]


@pytest.mark.parametrize("method", ["next_work", "accept", "wind_down"])
def test_a_job_that_raises_fails_alone(dispatch, method):
    faulty, sound = Counting("a", 10**12, len), Counting("b", 10**12, len)
    setattr(faulty, method, lambda *_: 1 / 0)
    dispatcher, outcomes = dispatch(faulty, sound, stop_after=0.05)
    error, other = (each.result(10) for each in outcomes)
    assert error.startswith("unexpected ZeroDivisionError")
    assert (other, dispatcher.trouble, sound.amount > 0) == (None, None, True)
    Path(error.rpartition("log is ")[2].removesuffix(")")).unlink()


def test_a_stop_releases_whoever_waits_and_admits_no_more(dispatch):
    held = threading.Event()
    dispatcher, [outcome] = dispatch(Counting("a", 1, lambda _: held.wait(10)))
    dispatcher.tell_to_stop()
    assert isinstance(outcome.exception(10), RunCancelled)
    held.set()
    with pytest.raises(RunCancelled):
        dispatcher.admit([Counting("b", 1, len)])


def test_a_job_that_comes_while_a_large_pool_is_filled_gets_its_turns_at_once(dispatch):
    class Large(OneThread):
        slots = 10_000

        def submit(self, work):
            given.append(work.arguments[0])
            if len(given) == 1:
                dispatcher.admit([Counting("late", 10**6, len)])
            if len(given) == 1000:
                dispatcher.tell_to_stop()
            return Future()

    given = []
    dispatcher, _ = dispatch(pool=Large())
    dispatcher.admit([Counting("early", 10**6, len)])
    dispatcher.join()
    assert len(given) < 2000
    assert given.count("late") > 300
