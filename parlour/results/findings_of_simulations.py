"""Words what one game's simulations show, from the rules under which most strategies met."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import fmean

from parlour.base import Estimate, counted, heading_of, percentage, spelled, with_margin
from parlour.games.contract import Figure, simulation_of
from parlour.results.effects import effects_in_words, lead_in_words
from parlour.results.pooled import STRATEGY, Pooled
from parlour.results.selection import Finding
from parlour.tasks import Lead
from parlour.tasks.keys import titled
from parlour.tasks.simulation import Matchup, ReadDifferences, Side, lead_at_table, leads_in
from parlour.tasks.simulation import sides_at

_MOST_NAMED = 3


def finding_of_games(results: Sequence[Pooled], risk: float, read: ReadDifferences) -> Finding:
    """`risk` is that of any false lead in all that it says. Half goes to the swept keys, if any."""
    simulation = simulation_of(results[0].game)
    figure = simulation.main_figure
    if simulation.rivals:
        risk /= 2 if results[1:] else 1
        about, text = _among_rivals(results, risk)
        alike = [each for each in results if each.values[STRATEGY] == about[0].values[STRATEGY]]
        is_mixed, who = len(set(about[0].seats)) > 1, "the first seat's strategy"
        # A fair share changes with the players, and so says nothing of a strategy.
        effects = effects_in_words(figure, alike * is_mixed, risk, read, who, ["players"])
    else:
        effects = effects_in_words(figure, results, risk / 2, read)
        about, text = _side_by_side(results, risk / 2 if effects else risk, read)
    title = ", ".join(filter(None, titled(about[0].game, _rules_with_seeds(about), about[0].rules)))
    config_ids = [config_id for each in about for config_id, _ in each.seeds.values()]
    return Finding(" ".join([f"{title}: {text}", *effects]), config_ids)


def _rules_with_seeds(about: Sequence[Pooled]) -> str:
    seeds = {seed for each in about for seed in each.seeds}
    rules = " ".join(f"{key}={spelled(value)}" for key, value in about[0].rules.items())
    if len(seeds) > 1:
        return ", ".join(filter(None, [rules, f"{len(seeds):,} seeds pooled"]))
    return f"{rules} seed={min(seeds)}".strip() if min(seeds) else rules


def _side_by_side(
    results: Sequence[Pooled], risk: float, read: ReadDifferences
) -> tuple[list[Pooled], str]:
    simulation, by_rules = simulation_of(results[0].game), defaultdict(list)
    figure, usual = simulation.main_figure, simulation.rules().seat_count
    for each in sorted(results, key=lambda each: figure.badness(each.sample(figure).value(figure))):
        by_rules[repr(each.rules)].append(each)
    # The most strategies, and then the rules nearest to the defaults.
    group = min(
        by_rules.values(),
        key=lambda own: (-len(own), len(own[0].rules), abs(len(own[0].seats) - usual)),
    )
    best, *others = group
    if not others:
        return group, f"{best.name} {_claims(best)}."
    contested = [own for own in by_rules.values() if own[1:]]
    risk /= sum(math.comb(len(own), 2) for own in contested)

    def matchups(own: Sequence[Pooled]) -> list[Matchup]:
        return [[(own[0].sample(figure), other.sample(figure))] for other in own[1:]]

    leads = dict(zip(others, leads_in(figure, matchups(group), read), strict=True))
    close = [other for other, lead in leads.items() if not lead.is_clear(risk)]
    alike = best.histograms[figure.metric]
    if not close:
        text = f"{best.name} comes first of {len(group):,}: it {_claims(best)}. "
        text += _lead(figure, leads[others[0]], others[0].name)
    elif tied := [o for o in close if o.histograms[figure.metric] == alike]:
        text = f"{_listed([best, *tied])} tie: each {_claims(best)}."
    elif tied := [o for o in close if leads[o].is_exact]:
        text = f"{_listed([best, *tied])} tie by their exact figures. {best.name} {_claims(best)}."
    else:
        text = f"no strategy of {len(group):,} clearly leads. {best.name} {_claims(best)}. "
        text += _too_close(close[0].name)
    entered = [own for own in contested if any(each.name == best.name for each in own)]
    if entered[1:]:
        headed = [own for own in entered if own is not group and own[0].name == best.name]
        rest = [matchup for own in headed for matchup in matchups(own)]
        found = iter(leads_in(figure, rest, read, lambda lead: lead.is_clear(risk)))
        by_group = (list(islice(found, len(own) - 1)) for own in headed)
        clear = (not close) + sum(all(lead.is_clear(risk) for lead in own) for own in by_group)
        share = f"{clear or 'none'} of its {len(entered):,} sets of rules"
        text += f" {best.name} has a clear lead under {share}."
    return group, text


def _among_rivals(results: Sequence[Pooled], risk: float) -> tuple[list[Pooled], str]:
    game, figure = results[0].game, simulation_of(results[0].game).seat_figure
    if not (mixed := [each for each in results if len(set(each.seats)) > 1]):
        simulation = simulation_of(game)
        advice = "`parlour playtest` says whether it pays to move first. " * simulation.has_state
        advice += f"To rank strategies: parlour tournament {simulation.written or game}"
        return [results[0]], f"no two strategies met, so none leads. {advice}"
    if not figure or not all(_decided(figure, each) for each in mixed):
        text = f"{mixed[0].seats[0]} {_first_seats_claims(mixed[0])} at the table {mixed[0].name}."
        return [mixed[0]], text + f" That is the first of {len(mixed):,} tables." * (len(mixed) > 1)
    sides = {t: sides_at(figure, t.seats, t.histograms[figure.seat_metric]) for t in mixed}
    table = _most_telling(figure, sides)
    best, *others = sides[table]
    risk /= sum(math.comb(len(own), 2) for own in sides.values())
    leads = [lead_at_table(best, other, table.games) for other in others]
    fair = best.seats / len(table.seats) * _decided(figure, table) / table.games
    share = _claim(figure, percentage(best.games, table.games))
    share += f", where {fair:.0%} is fair"
    picked = (
        f" This table was picked from {len(mixed):,} for its strong strategies, "
        "which may flatter them."
    ) * (len(mixed) > 1)
    for other in (o for o, lead in zip(others, leads, strict=True) if not lead.is_clear(risk)):
        text = f"no strategy clearly leads. {best.name} {share}. {_too_close(other.name)}"
        return [table], text + picked
    subject = "Seat for seat, it" if best.seats + others[0].seats > 2 else "It"
    return [table], (
        f"{best.name} comes first of {1 + len(others)} at one table: it {share}. "
        f"{_lead(figure, leads[0], others[0].name, subject)}{picked}"
    )


def _decided(figure: Figure, table: Pooled) -> int:
    """Gives the number of games that count for some seat, which a draw does not."""
    games = table.histograms.get(figure.seat_metric, Counter())
    return sum(games[seat] for seat in range(len(table.seats)))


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


def _first_seats_claims(table: Pooled) -> str:
    """Words the first seat's figures. One that is exact stands alone, as no lead follows it."""
    figure = simulation_of(table.game).main_figure
    if not (sample := table.sample(figure)).exact or not figure.claim:
        return _claims(table)
    return figure.claim.format(amount=f"exactly {sample.value(figure):.4g}")


def _claims(result: Pooled) -> str:
    figures = simulation_of(result.game).figures
    quoted = [figure for figure in figures if figure.claim] or figures[:1]
    claims = " and ".join(_claim(figure, result.estimate(figure)) for figure in quoted)
    is_bare = any(not 0 < result.estimate(figure).margin < math.inf for figure in quoted)
    return claims + f", in {counted(result.games, 'game')} with one result" * is_bare


def _claim(figure: Figure, found: Estimate) -> str:
    amount = with_margin(found.value, found.margin)
    return (figure.claim or f"has {heading_of(figure.name)} {{amount}}").format(amount=amount)


def _lead(figure: Figure, lead: Lead, second: str, subject: str = "It") -> str:
    sureness = "" if lead.is_exact else ", which is more than chance explains"
    return f"{subject} {lead_in_words(figure, lead)} than the next, {second}{sureness}."


def _too_close(name: str) -> str:
    return f"At this sample size it cannot be told apart from {name}."


def _listed(results: Sequence[Pooled]) -> str:
    names, more = [each.name for each in results[:_MOST_NAMED]], len(results) - _MOST_NAMED
    names += [counted(more, "other")] if more > 0 else []
    return f"{', '.join(names[:-1])} and {names[-1]}"
