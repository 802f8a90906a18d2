"""The goal of playing configurations two by two on the same deals."""

from collections.abc import Sequence
from dataclasses import replace

from parlour.tasks import Configuration, Goal, RunContext, Steps, Upcoming
from parlour.tasks.comparisons.contest import Pair
from parlour.tasks.simulation import GamesRequest, policies_first, seated


class Comparison(Goal):
    """Games are paired one by one, so every one of them is kept."""

    def __init__(
        self, pairs: Sequence[Pair], caveat: str | None, *, is_listed: bool = True
    ) -> None:
        self.requests = [_kept_in_full(each, is_listed) for pair in pairs for each in pair]
        self._caveat = caveat
        self.pairs: Sequence[tuple[Configuration, Configuration]] = ()
        """As they are stored, once all have been played."""

    def steps(self, run: RunContext) -> Steps[None]:
        run.warnings += filter(None, [self._caveat])
        self.upcoming = list(map(Upcoming.of, self.requests))
        yield from policies_first(self.requests, run)
        self.upcoming = ()
        requests = [seated(each, run.stored) for each in self.requests]
        ended = yield requests
        if not any(each.error for each in ended):
            played = [each.configuration for each in requests]
            self.pairs = list(zip(played[::2], played[1::2], strict=True))


def _kept_in_full(request: GamesRequest, is_listed: bool) -> GamesRequest:
    kept = max(request.budget.keep_games, request.budget.games or 0)
    budget = replace(request.budget, keep_games=kept)
    return GamesRequest(request.configuration, budget, is_listed=is_listed)
