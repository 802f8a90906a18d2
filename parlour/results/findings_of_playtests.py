"""Words what playtests show: whether a game is fair, whether skill counts, and what rules do."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, TypeAlias

from parlour.base import Estimate, counted, decimals_for, heading_of, ordinal, spelled, with_margin
from parlour.games.contract import simulation_of
from parlour.results.findings import RISK
from parlour.results.pooled import SEED, SOURCE, STRATEGY, Pooled, described, settings_with
from parlour.results.pooled import swept_keys
from parlour.results.selection import Finding
from parlour.tasks import Lead, unmarked
from parlour.tasks.keys import titled

Row: TypeAlias = Mapping[str, Any]
"""One of `playtests`, with those of `playtest_places` as `places`."""

_MOST_SUBJECTS = 5
_FIGURES = (
    "first_mover_win_pct", "first_mover_edge", "first_mover_gain", "draw_pct", "mean_moves",
    "moves_p95", "mean_choices", "skill_win_pct", "mean_payoff", "skill_gain",
)  # fmt: skip
_BY_CHANCE = ("which chance may explain", "which is more than chance explains")


def findings_of_playtests(rows: Sequence[Row]) -> list[Finding]:
    """Gives a verdict for each of the latest games and strategies, and what each swept key does."""
    subjects: dict[object, dict[Pooled, Row]] = defaultdict(dict)
    for row in rows:
        own = described(row["game"], {**row, "seats": _seats(row)}, by_seed=True)
        subjects[own.game, own.values[STRATEGY]][own] = row
    latest = list(subjects.values())[-_MOST_SUBJECTS:]
    return [each for own in latest for each in _findings(own, RISK / len(latest))]


def _seats(row: Row) -> list[str]:
    """Each set of rules has a solve of its own, whose mark would make it another strategy."""
    return [unmarked(row[STRATEGY])]


def _findings(rows: Mapping[Pooled, Row], risk: float) -> list[Finding]:
    """The verdict is on the rules nearest to the defaults. Half the risk goes to any swept keys."""
    keys = _with_followers(list(rows))
    usual = simulation_of(next(iter(rows)).game).rules().seat_count

    def distance(own: Pooled) -> tuple[int, ...]:
        return len(own.named), abs(own.rules.get("players", usual) - usual), -rows[own]["games"]

    row, risk = rows[own := min(rows, key=distance)], risk / (2 if keys else 1)
    rules = [f"{key}={spelled(value)}" for key, value in own.rules.items() if key != SOURCE]
    rules += [f"seed={row[SEED]}"] * bool(row[SEED])
    title, label = titled(own.game, " ".join(rules), own.rules)
    subject = ", ".join(filter(None, [title, label, f"played by {own.seats[0]}"]))
    verdicts = [*_of_fairness(row, risk / 2), *_of_skill(row, own.seats[0], risk / 2)]
    found = [Finding(f"{subject}: {' '.join(verdicts)}", [row["config_id"]])]
    for key, along in keys.items():
        if effects := _effects(rows, key, along, risk / len(keys)):
            found.append(Finding(f"{title}, played by {own.values[STRATEGY]}: {effects}"))
    return found


def _with_followers(results: Sequence[Pooled]) -> dict[str, list[str]]:
    """Gives each swept key, with any that follow from it, as a preset's do from the players."""
    left, found = [key for key in swept_keys(results) if key not in (SEED, SOURCE)], {}

    def count(*keys: str) -> int:
        return len({tuple(map(each.values.get, keys)) for each in results})

    while left:
        key, *left = left
        found[key] = [other for other in left if count(key, other) == count(key)]
        left = [other for other in left if other not in found[key]]
    return found


def _of_fairness(row: Row, risk: float) -> list[str]:
    games = counted(row["games"], "game")
    if not row["places"]:
        return [f"the mean payoff in {games} is {_amount(row, 'mean_payoff')}."]
    first, *later = places = row["places"]
    risk /= len(places) * (1 + row["has_stakes"])

    def is_shown(place: Row, figure: str) -> bool:
        return _is_clear(_lead(place, figure), risk)

    said = [
        f"the first mover wins {_amount(first, 'win_pct')}% of {games}, where "
        f"{row['fair_pct']:.1f}% is fair.",
        f"That is clearly {'more' if first['edge'] > 0 else 'less'} than fair."
        if is_shown(first, "edge")
        else "At this sample size that cannot be told apart from fair.",
    ]
    if row["has_stakes"]:
        gain = _gain(_lead(first, "gain"), "the table's mean")
        said.append(f"Its payoff is {gain}, {_BY_CHANCE[is_shown(first, 'gain')]}.")
    # Of two places, the second only mirrors the first.
    if later[1:] and (unfair := [place for place in later if is_shown(place, "edge")]):
        place = max(unfair, key=lambda each: abs(each["edge"]))
        said.append(
            f"The {ordinal(place['place'])} to move wins {_amount(place, 'win_pct')}%, which is "
            f"clearly {'more' if place['edge'] > 0 else 'less'} than fair."
        )
    return said


def _of_skill(row: Row, name: str, risk: float) -> list[str]:
    if name == "random" or row["skill_gain"] is None:
        return []
    lead = _lead(row, "skill_edge" if row["places"] and not row["has_stakes"] else "skill_gain")
    if row["places"]:
        fair = row["skill_win_pct"] - row["skill_edge"]
        what = (
            f"Among random players, {name} wins {_amount(row, 'skill_win_pct')}%, where "
            f"{fair:.1f}% is fair"
        )
        what += f", and its payoff is {_gain(lead, 'the mean')}" * row["has_stakes"]
    else:
        what = f"That is {_gain(lead, 'that of random players')}"
    if not _is_clear(lead, risk):
        return [f"{what}. At this sample size, skill is not shown to count."]
    return [f"{what}, so {'skill counts' if lead.by > 0 else 'it plays worse than they do'}."]


def _effects(rows: Mapping[Pooled, Row], key: str, along: Sequence[str], risk: float) -> str | None:
    """Sets each figure's highest value against its lowest, in each setting of the other keys."""
    values, settings = settings_with(list(rows), key, *along)
    if len(values) < 2:
        return None
    by_value = {value: [rows[each[value]] for each in settings] for value in values}
    name, shown, unshown = key.removeprefix(f"{STRATEGY}."), [], []
    figures = {
        figure: own
        for figure in _figures_of([row for own in by_value.values() for row in own])
        if len(own := _with_figure(by_value, figure)) > 1
    }
    for figure, own in figures.items():
        means = {value: fmean(row[figure] for row in own[value]) for value in own}
        ends = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        one, other = sorted(ends, key=values.index)
        lead = _difference(own[other], own[one], figure)
        if not _is_clear(lead, risk / len(figures) / math.comb(len(own), 2)):
            unshown.append(heading_of(figure))
            continue
        places = decimals_for(lead.margin or abs(lead.by))
        low, high = (f"{means[v]:.{places}f} at {name}={spelled(v)}" for v in (one, other))
        change = (
            f"{'up' if lead.by > 0 else 'down'} {with_margin(abs(lead.by), lead.margin, places)}"
        )
        shown.append(f"{heading_of(figure).capitalize()} goes from {low} to {high}, {change}.")
    over = f", along with {_listed(along, 'and')}" if along else ""
    over += f", between the extremes of {len(values)} values" * (len(values) > 2)
    over += f", averaged over {len(settings):,} settings of the rest" * (len(settings) > 1)
    if unshown:
        shown.append(f"No effect on {_listed(unshown, 'or')} is shown at this sample size.")
    return " ".join([f"the effect of {name}{over}.", *shown])


def _figures_of(rows: Sequence[Row]) -> list[str]:
    """Leaves out those that would only repeat another."""
    is_team, has_stakes = any(not r["places"] for r in rows), any(r["has_stakes"] for r in rows)
    is_wanted = {
        "first_mover_edge": len({row["fair_pct"] for row in rows}) > 1,
        "first_mover_gain": has_stakes,
        "mean_payoff": is_team,
        "skill_gain": is_team or has_stakes,
    }
    is_random = rows[0][STRATEGY] == "random"
    wanted = (figure for figure in _FIGURES if is_wanted.get(figure, True))
    return [figure for figure in wanted if not (is_random and figure.startswith("skill_"))]


def _with_figure(by_value: Mapping[Any, Sequence[Row]], figure: str) -> dict[Any, Sequence[Row]]:
    return {v: own for v, own in by_value.items() if all(row[figure] is not None for row in own)}


def _difference(rows: Sequence[Row], others: Sequence[Row], figure: str) -> Lead:
    """Takes a pair as independent, and the pairs' errors not to cancel out, as all share deals."""
    pairs = [(_lead(a, figure), _lead(b, figure)) for a, b in zip(rows, others, strict=True)]
    return Lead(
        fmean(a.by - b.by for a, b in pairs),
        fmean(math.hypot(a.error, b.error) for a, b in pairs),
        min(lead.games for pair in pairs for lead in pair),
    )


def _lead(row: Row, figure: str) -> Lead:
    """Gives a figure as a lead over 0."""
    value, low, high = (row[figure + end] for end in ("", "_ci_low", "_ci_high"))
    margin = None if low is None or high is None else Estimate(value, low, high).margin
    games = min(row["games"], row["skill_games"]) if figure.startswith("skill_") else row["games"]
    return Lead.of_interval(value, margin, games)


def _is_clear(lead: Lead, risk: float) -> bool:
    """Tells whether it is clear either way. A few games may all agree, so one is taken not to."""
    size = abs(lead.by)
    return Lead(size, math.hypot(lead.error, 2 * size / lead.games), lead.games).is_clear(risk)


def _amount(row: Row, figure: str) -> str:
    return with_margin(row[figure], _lead(row, figure).margin)


def _gain(lead: Lead, other: str) -> str:
    return f"{lead.in_words} {'below' if lead.by < 0 else 'above'} {other}"


def _listed(names: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
