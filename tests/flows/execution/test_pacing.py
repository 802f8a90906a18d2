"""The lengths of chunks, with real jobs on slots that only keep time."""

import heapq
import itertools
import math
import random
from collections import Counter, deque
from dataclasses import dataclass

import pytest

from parlour.base import grid_blocks
from parlour.flows.execution.pacing import Pacing
from parlour.tasks.simulation.chunk import Played
from parlour.tasks.simulation.job import ENDLESS, MissingGames, SimulationJob
from parlour.tasks.sweeps import sweep_of_block


@dataclass
class Span:
    began: float
    seconds: float
    blocks: int


def timeline(slots, seconds_a_game, *, stop_after=math.inf, games="unlimited", jobs=10, slowest=1):
    """Gives the chunks of a run in turn. Each is up to `slowest` times slower than it might be."""
    keys = {"seed": f"1..{jobs}", "games": games}
    ready = deque(
        SimulationJob(each.configuration, each.budget, MissingGames(uncounted=missing))
        for each in sweep_of_block("simulate", "the_game", keys).requests
        for missing in [list(grid_blocks([range(each.budget.games or ENDLESS)]))]
    )
    luck, turns = random.Random(0), itertools.count()
    now, waiting, running, spans = 0.0, deque(), [], []
    while ready or running:
        pacing = Pacing(slots, stop_after, stop_after - now)
        while ready and len(waiting) + len(running) < min(2 * slots + 2, pacing.most_out):
            out, given = len(waiting) + len(running), len(waiting) + len(spans)
            pace = pacing.pace(jobs=jobs, ready=len(ready), out=out, given=given)
            job = ready.popleft()
            if now < stop_after and (work := job.next_work(pace)):
                ready.append(job)
                waiting.append((job, work))
        while waiting and len(running) < slots:
            job, work = waiting.popleft()
            [chunk], each = work.arguments, seconds_a_game * luck.uniform(1, slowest)
            count = min(sum(map(len, chunk.blocks)), math.ceil(chunk.seconds / each))
            spans.append(Span(now, count * each, len(chunk.blocks)))
            played = Played(count, count * each, [], None, None, None)
            heapq.heappush(running, (now + played.seconds, next(turns), job, work, played))
        if running:
            now, _, job, work, played = heapq.heappop(running)
            job.accept(work, played)
            if job not in ready:
                ready.append(job)
    return spans


def end_of(spans):
    return max(each.began + each.seconds for each in spans)


def share_busy(spans, slots):
    return sum(each.seconds for each in spans) / (slots * end_of(spans))


@pytest.mark.parametrize("seconds_a_game", [7e-6, 13e-6])
@pytest.mark.parametrize(("slots", "stop_after"), [(2, 60), (90, 30), (150, 60), (1000, 300)])
def test_the_slots_are_busy_until_stop_after_and_no_longer(slots, stop_after, seconds_a_game):
    spans = timeline(slots, seconds_a_game, stop_after=stop_after)
    assert stop_after - 2 < end_of(spans) < stop_after + 4
    assert share_busy(spans, slots) > 0.96


def test_a_large_clusters_chunks_are_few_and_bounded_even_if_its_workers_differ():
    spans = timeline(2000, 9e-6, stop_after=300, slowest=2)
    assert len(spans) < 10 * 2000
    assert max(each.seconds for each in spans) < 81
    assert end_of(spans) < 321


def test_a_large_clusters_chunks_do_not_end_together():
    spans = timeline(1000, 9e-6, stop_after=300)
    ends = Counter((each.began + each.seconds) // 5 for each in spans)
    assert max(count for period, count in ends.items() if 5 * period < 290) < 300


def test_a_brief_run_gives_each_slot_several_chunks():
    assert max(each.seconds for each in timeline(1000, 9e-6, stop_after=50)) < 17


def test_many_budgets_are_not_each_cut_up_for_every_slot():
    spans = timeline(1000, 1e-5, games=2**28, jobs=50)
    assert len(spans) < 20 * 1000
    assert share_busy(spans, 1000) > 0.9


def test_a_steady_jobs_chunks_are_one_block_each():
    spans = timeline(1000, 9e-6, stop_after=300)
    assert {each.blocks for each in spans if 120 < each.began < 200} == {1}
