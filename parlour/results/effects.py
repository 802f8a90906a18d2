"""Words what each swept rule or parameter does to a game's main figure."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from parlour.base import spelled
from parlour.games.contract import Figure
from parlour.results.pooled import STRATEGY, Pooled, settings_with, swept_keys
from parlour.tasks import Lead
from parlour.tasks.simulation import Matchup, ReadDifferences, leads_in

_MOST_KEYS = 3


class _Effect(NamedTuple):
    """A key's best value against its worst, in each setting of the other keys."""

    name: str
    values: Sequence[Any]
    """The best first."""
    matchup: Matchup


def effects_in_words(
    figure: Figure,
    results: Sequence[Pooled],
    risk: float,
    read: ReadDifferences,
    who: str = "play",
    left_out: Sequence[str] = (),
) -> list[str]:
    """A sentence for each of the most finely swept keys. They share the risk of a false claim."""
    keys = [key for key in swept_keys(results) if key not in (STRATEGY, *left_out)][:_MOST_KEYS]
    effects = list(filter(None, (_effect(figure, results, key) for key in keys)))
    leads = leads_in(figure, [each.matchup for each in effects], read)
    return [
        _in_words(figure, effect, lead, risk / len(keys), who)
        for effect, lead in zip(effects, leads, strict=True)
    ]


def lead_in_words(figure: Figure, lead: Lead) -> str:
    """Words a lead as it reads after the leader's name: "leaves 0.7 ±0.2 fewer cards"."""
    return figure.verdict.format(
        amount=lead.in_words, more=figure.more[not figure.higher_is_better]
    )


def _effect(figure: Figure, results: Sequence[Pooled], key: str) -> _Effect | None:
    """Sets its best value against its worst, among the settings that were played with most."""
    values, whole = settings_with(results, key)
    if len(values) < 2:
        return None
    samples = {value: [group[value].sample(figure) for group in whole] for value in values}
    values.sort(key=lambda v: figure.badness(fmean(each.value(figure) for each in samples[v])))
    matchup = list(zip(samples[values[0]], samples[values[-1]], strict=True))
    return _Effect(key.removeprefix(f"{STRATEGY}."), values, matchup)


def _in_words(figure: Figure, effect: _Effect, lead: Lead, risk: float, who: str) -> str:
    name, values, settings = effect.name, effect.values, len(effect.matchup)
    averaged = f", averaged over {settings:,} settings of the rest" * (settings > 1)
    if not lead.is_clear(risk / math.comb(len(values), 2)):
        if lead.is_exact:
            return f"By the exact figures, {name} has no effect{averaged}."
        return f"No effect of {name} is shown at this sample size."
    extremes = f", the best and worst of {len(values)} values" * (len(values) > 2)
    return (
        f"With {name}={spelled(values[0])}, {who} {lead_in_words(figure, lead)} than with "
        f"{name}={spelled(values[-1])}{extremes}{averaged}."
    )
