"""Words what one game's simulations show, from the rules under which most strategies met."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from parlour.base import Estimate, counted, heading_of, percentage, with_margin
from parlour.games.contract import Figure, simulation_of
from parlour.results.effects import effects_in_words
from parlour.results.leads import Gap, gap_between
from parlour.results.pooled import STRATEGY, Pooled
from parlour.results.selection import Finding
from parlour.tasks.keys import titled
from parlour.tasks.simulation import Side, lead_at_table, sides_at

Paired = Callable[[Pooled, Pooled], Gap | None]
"""How far the first is above the second on the deals that both have kept, if there are enough."""
_MOST_NAMED = 3


def finding_of_games(results: Sequence[Pooled], risk: float, paired: Paired) -> Finding:
    """`risk` is that of any false lead in all that it says. Half goes to the swept keys, if any."""
    simulation = simulation_of(results[0].game)
    if simulation.rivals:
        risk /= 2 if results[1:] else 1
        about, text = _among_rivals(results, risk)
        alike = [each for each in results if each.values[STRATEGY] == about[0].values[STRATEGY]]
        is_mixed, who = len(set(about[0].seats)) > 1, "the first seat's strategy"
        # A fair share changes with the players, and so says nothing of a strategy.
        effects = effects_in_words(simulation.main_figure, alike * is_mixed, risk, who, ["players"])
    else:
        effects = effects_in_words(simulation.main_figure, results, risk / 2)
        about, text = _side_by_side(results, risk / 2 if effects else risk, paired)
    title = ", ".join(filter(None, titled(about[0].game, _rules_with_seeds(about))))
    config_ids = [config_id for each in about for config_id in each.seeds.values()]
    return Finding(" ".join([f"{title}: {text}", *effects]), config_ids)


def _rules_with_seeds(about: Sequence[Pooled]) -> str:
    seeds = {seed for each in about for seed in each.seeds}
    if len(seeds) > 1:
        return ", ".join(filter(None, [about[0].rules, f"{len(seeds):,} seeds pooled"]))
    return f"{about[0].rules} seed={min(seeds)}".strip() if min(seeds) else about[0].rules


def _side_by_side(
    results: Sequence[Pooled], risk: float, paired: Paired
) -> tuple[list[Pooled], str]:
    simulation, by_rules = simulation_of(results[0].game), defaultdict(list)
    figure, usual = simulation.main_figure, simulation.rules().seat_count
    for each in sorted(results, key=lambda each: figure.badness(each.estimate(figure).value)):
        by_rules[each.rules].append(each)
    # The most strategies, and then the rules nearest to the defaults.
    group = min(
        by_rules.values(),
        key=lambda own: (-len(own), own[0].rules.count("="), abs(len(own[0].seats) - usual)),
    )
    best, *others = group
    if not others:
        return group, f"{best.name} {_claims(best)}."
    contested = [own for own in by_rules.values() if own[1:]]
    risk /= sum(math.comb(len(own), 2) for own in contested)

    def gap(one: Pooled, other: Pooled) -> Gap:
        return gap_between(figure, *(each.histograms[figure.metric] for each in (one, other)))

    def is_ahead(lead: Gap) -> bool:
        return figure.badness(lead.by) < 0 and lead.is_clear(risk)

    def lead_over(one: Pooled, other: Pooled) -> Gap:
        return min(filter(None, [gap(one, other), paired(one, other)]), key=lambda g: g.error)

    def leads_all(own: Sequence[Pooled]) -> bool:
        return all(is_ahead(gap(own[0], o)) or is_ahead(lead_over(own[0], o)) for o in own[1:])

    if leads_all(group):
        text = f"{best.name} comes first of {len(group):,}: it {_claims(best)}. "
        text += _lead(figure, lead_over(best, others[0]), others[0].name)
    elif tied := [
        o for o in others if o.histograms[figure.metric] == best.histograms[figure.metric]
    ]:
        text = f"{_listed([best, *tied])} tie: each {_claims(best)}."
    else:
        close = [each for each in others if not is_ahead(gap(best, each))]
        text = f"no strategy of {len(group):,} clearly leads. {best.name} {_claims(best)}. "
        text += _too_close(close[0].name)
    entered = [own for own in contested if any(each.name == best.name for each in own)]
    if entered[1:]:
        clear = sum(own[0].name == best.name and leads_all(own) for own in entered)
        share = f"{clear or 'none'} of its {len(entered):,} sets of rules"
        text += f" {best.name} has a clear lead under {share}."
    return group, text


def _among_rivals(results: Sequence[Pooled], risk: float) -> tuple[list[Pooled], str]:
    game, simulation = results[0].game, simulation_of(results[0].game)
    if not (mixed := [each for each in results if len(set(each.seats)) > 1]):
        return [results[0]], f"no two strategies met, so none leads. Try: parlour tournament {game}"
    judged = simulation.compared_figure
    sides = {each: sides_at(judged, each.seats, each.histograms[judged.metric]) for each in mixed}
    picked = f" This table was picked from {len(mixed):,}" if mixed[1:] else ""
    if not sides[mixed[0]]:
        text = f"{mixed[0].seats[0]} {_claims(mixed[0])} at the table {mixed[0].name}."
        return [mixed[0]], text + (picked and f" That is the first of {len(mixed):,} tables.")
    table = _most_telling(judged, sides)
    best, *others = sides[table]
    risk /= sum(math.comb(len(own), 2) for own in sides.values())
    figure = simulation.main_figure if simulation.main_figure.within else judged
    sign = 1 if figure.higher_is_better else -1
    leads = [lead_at_table(best, other, table.games) for other in others]
    gaps = [Gap(sign * lead.by, lead.error, lead.games) for lead in leads]
    share = _claim(figure, percentage(best.games, table.games))
    share += f", where {best.seats / len(table.seats):.0%} is fair"
    picked = picked and f"{picked} for its strong strategies, which may flatter them."
    for other in (o for o, gap in zip(others, gaps, strict=True) if not gap.is_clear(risk)):
        text = f"no strategy clearly leads. {best.name} {share}. {_too_close(other.name)}"
        return [table], text + picked
    subject = "Seat for seat, it" if best.seats + others[0].seats > 2 else "It"
    return [table], (
        f"{best.name} comes first of {1 + len(others)} at one table: it {share}. "
        f"{_lead(figure, gaps[0], others[0].name, subject)}{picked}"
    )


def _most_telling(figure: Figure, sides: Mapping[Pooled, Sequence[Side]]) -> Pooled:
    """The table with most strategies, and of those the smallest with the best overall."""
    over_fair = defaultdict(list)
    for table, own in sides.items():
        for side in own:
            over_fair[side.name].append(side.games / side.seats * len(table.seats) / table.games)
    overall = {name: figure.badness(fmean(own)) for name, own in over_fair.items()}

    def rank(table: Pooled) -> tuple[object, ...]:
        own = sides[table]
        return -len(own), sorted(overall[side.name] for side in own)[:2], len(table.seats)

    return min(sides, key=rank)


def _claims(result: Pooled) -> str:
    figures = simulation_of(result.game).figures
    quoted = [figure for figure in figures if figure.claim] or figures[:1]
    claims = " and ".join(_claim(figure, result.estimate(figure)) for figure in quoted)
    is_bare = any(not 0 < result.estimate(figure).margin < math.inf for figure in quoted)
    return claims + f", in {counted(result.games, 'game')} with one result" * is_bare


def _claim(figure: Figure, found: Estimate) -> str:
    amount = with_margin(found.value, found.margin)
    return (figure.claim or f"has {heading_of(figure.name)} {{amount}}").format(amount=amount)


def _lead(figure: Figure, lead: Gap, second: str, subject: str = "It") -> str:
    amount = with_margin(abs(lead.by), lead.margin)
    said = figure.verdict.format(amount=amount, more=figure.more[lead.by < 0])
    return f"{subject} {said} than the next, {second}, which is more than chance explains."


def _too_close(name: str) -> str:
    return f"At this sample size it cannot be told apart from {name}."


def _listed(results: Sequence[Pooled]) -> str:
    names, more = [each.name for each in results[:_MOST_NAMED]], len(results) - _MOST_NAMED
    names += [counted(more, "other")] if more > 0 else []
    return f"{', '.join(names[:-1])} and {names[-1]}"
