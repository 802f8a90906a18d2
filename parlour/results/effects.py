"""Words what each swept rule or parameter does to a game's main figure."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from parlour.base import spelled, with_margin
from parlour.games.contract import Figure
from parlour.results.leads import Gap, gap_between
from parlour.results.pooled import STRATEGY, Pooled, alike_but_for, swept_keys, values_of

_MOST_KEYS = 3


def effects_in_words(
    figure: Figure,
    results: Sequence[Pooled],
    risk: float,
    who: str = "play",
    left_out: Sequence[str] = (),
) -> list[str]:
    """A sentence for each of the most finely swept keys. They share the risk of a false claim."""
    keys = [key for key in swept_keys(results) if key not in (STRATEGY, *left_out)][:_MOST_KEYS]
    return list(
        filter(None, (_effect(figure, results, key, risk / len(keys), who) for key in keys))
    )


def _effect(
    figure: Figure, results: Sequence[Pooled], key: str, risk: float, who: str
) -> str | None:
    """Sets its best value against its worst, among the settings that were played with most."""
    groups = [{each.values[key]: each for each in own} for own in alike_but_for(results, key)]
    values = values_of(max(groups, key=len).values(), key)
    whole = [group for group in groups if group.keys() >= set(values)]
    if len(values) < 2:
        return None

    def mean(value: Any) -> float:
        return fmean(group[value].estimate(figure).value for group in whole)

    best, *_, worst = sorted(values, key=lambda value: figure.badness(mean(value)))
    gaps = [
        gap_between(figure, *(group[value].histograms[figure.metric] for value in (best, worst)))
        for group in whole
    ]
    # The settings share their deals, so their errors are not taken to cancel out.
    gap = Gap(fmean(g.by for g in gaps), fmean(g.error for g in gaps), min(g.games for g in gaps))
    name = key.removeprefix(f"{STRATEGY}.")
    if not gap.is_clear(risk / math.comb(len(values), 2)):
        return f"No effect of {name} is shown at this sample size."
    amount = with_margin(abs(gap.by), gap.margin)
    said = figure.verdict.format(amount=amount, more=figure.more[gap.by < 0])
    extremes = f", the best and worst of {len(values)} values" * (len(values) > 2)
    averaged = f", averaged over {len(whole):,} settings of the rest" * (len(whole) > 1)
    return (
        f"With {name}={spelled(best)}, {who} {said} than with {name}={spelled(worst)}"
        f"{extremes}{averaged}."
    )
