"""Words what one game's simulations show, from the rules under which most strategies met."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from parlour.base import Estimate, Z, heading_of, with_margin
from parlour.games.contract import Figure, simulation_of
from parlour.results.game_catalog import figure_column, simulated_game
from parlour.results.selection import Finding, shown_sql
from parlour.tasks import estimate, rules_in_label, table_label
from parlour.tasks.keys import titled
from parlour.warehouse import Connection, literal, named_rows
from parlour.warehouse.views import estimate_sql, paired_sql

Row = dict[str, Any]


class _Side(NamedTuple):
    """A strategy at a table of rivals."""

    name: str
    seats: int
    games: int
    """Those in which the figure names one of its seats."""


def finding_of_games(connection: Connection, game: str, rows: Sequence[Row]) -> Finding:
    """`rows` are of `configs`, and all have games."""
    find = _among_rivals if simulation_of(game).rivals else _side_by_side
    about, text = find(connection, game, rows)
    title = ", ".join(filter(None, titled(game, _rules_of(about[0]))))
    return Finding(f"{title}: {text}", [row["config_id"] for row in about])


def _side_by_side(connection: Connection, game: str, rows: Sequence[Row]) -> tuple[list[Row], str]:
    figure, by_rules = simulation_of(game).main_figure, defaultdict(list)
    found = _estimates(connection, figure, rows)
    for row in sorted(rows, key=lambda row: _badness(figure, found[row["config_id"]].value)):
        by_rules[_rules_of(row)].append(row)
    contested = [own for own in by_rules.values() if own[1:]]
    if not contested:
        [only], *others = by_rules.values()
        among = f", the best of {len(rows):,} configurations" if others else ""
        return [only], f"{_name_of(only)} {_claims(connection, game, only)}{among}."
    usual = simulation_of(game).rules().seat_count
    # The most strategies, and then the rules nearest to the defaults.
    group = min(
        contested,
        key=lambda own: (
            -len(own),
            _rules_of(own[0]).count("="),
            abs(len(own[0]["seats"]) - usual),
        ),
    )
    best, second = (found[row["config_id"]] for row in group[:2])
    leads = [(best.value - second.value, math.hypot(best.margin, second.margin))]
    leads += _paired(connection, game, figure, *group[:2])
    name, (lead, margin) = _name_of(group[0]), min(leads, key=lambda each: each[1])
    text = f"{name} comes first of {len(group):,}: it {_claims(connection, game, group[0])}. "
    text += _lead(figure, lead, margin, _name_of(group[1]))
    entered = [own for own in contested if name in map(_name_of, own)]
    if entered[1:]:
        firsts = sum(_name_of(own[0]) == name for own in entered)
        text += f" It is first under {firsts:,} of its {len(entered):,} sets of rules."
    return group, text


def _among_rivals(connection: Connection, game: str, rows: Sequence[Row]) -> tuple[list[Row], str]:
    simulation, mixed = simulation_of(game), [row for row in rows if len(set(row["seats"])) > 1]
    if not mixed:
        return [rows[0]], f"no two strategies met, so none leads. Try: parlour tournament {game}"
    sides = _sides(connection, simulation.compared_figure, mixed)
    if not sides:
        claims = _claims(connection, game, mixed[0])
        return mixed[:1], f"at {_name_of(mixed[0])}, the first seat {claims}."
    table = _most_telling(simulation.compared_figure, mixed, sides)
    (best, second, *others), games = sides[table["config_id"]], table["games"]
    share = estimate(simulation.compared_figure, {0: best.games, 1: games - best.games})
    lead = (best.games / best.seats - second.games / second.seats) / games
    spread = (best.games / best.seats**2 + second.games / second.seats**2) / games - lead**2
    margin = Z * math.sqrt((spread + 1 / games) / games)
    is_main = simulation.main_figure.within is not None
    figure = simulation.main_figure if is_main else simulation.compared_figure
    subject = "Seat for seat, it" if best.seats + second.seats > 2 else "It"
    return [table], (
        f"{best.name} comes first of {2 + len(others)} at one table: it {_claim(figure, share)}, "
        f"where {best.seats / len(table['seats']):.0%} is fair. "
        + _lead(figure, 100 * lead, 100 * margin, second.name, subject)
    )


def _most_telling(figure: Figure, tables: Sequence[Row], sides: Mapping[str, list[_Side]]) -> Row:
    """The table with most strategies, and of those the smallest with the best overall."""
    over_fair = defaultdict(list)
    for row in tables:
        for side in sides[row["config_id"]]:
            over_fair[side.name].append(side.games / side.seats * len(row["seats"]) / row["games"])
    overall = {name: _badness(figure, fmean(own)) for name, own in over_fair.items()}

    def rank(row: Row) -> tuple[object, ...]:
        own = sides[row["config_id"]]
        return -len(own), sorted(overall[side.name] for side in own)[:2], len(row["seats"])

    return min(tables, key=rank)


def _badness(figure: Figure, value: float) -> float:
    return -value if figure.higher_is_better else value


def _sides(connection: Connection, figure: Figure, rows: Sequence[Row]) -> dict[str, list[_Side]]:
    """Each table's strategies, best first. Empty unless the figure's metric is a seat's number."""
    shown = shown_sql("histograms", [row["config_id"] for row in rows])
    query = f"SELECT config_id, value, games FROM ({shown}) WHERE metric = {literal(figure.metric)}"
    counts = {(config_id, seat): n for config_id, seat, n in connection.sql(query).fetchall()}
    sides = {}
    for row in rows if figure.within == (0, 0) else ():
        named = [
            (name, counts.get((row["config_id"], seat), 0))
            for seat, name in enumerate(row["seats"])
        ]
        own = [
            _Side(name, row["seats"].count(name), sum(n for each, n in named if each == name))
            for name in dict.fromkeys(row["seats"])
        ]
        sides[row["config_id"]] = sorted(own, key=lambda s: _badness(figure, s.games / s.seats))
    return sides


def _estimates(connection: Connection, figure: Figure, rows: Sequence[Row]) -> dict[str, Estimate]:
    value, low, high = estimate_sql(figure_column(figure))
    found = connection.sql(f"""
        SELECT config_id, {value}, coalesce({low}, '-inf'), coalesce({high}, 'inf')
        FROM ({shown_sql("histograms", [row["config_id"] for row in rows])}) GROUP BY ALL
    """).fetchall()
    return {config_id: Estimate(*ends) for config_id, *ends in found}


def _paired(
    connection: Connection, game: str, figure: Figure, best: Row, second: Row
) -> list[tuple[float, float]]:
    """The lead and its margin over the deals that both have kept, if there are any."""
    paired = paired_sql([simulated_game(game, simulation_of(game))], literal(figure.name))
    asked = f"SELECT {literal(second['config_id'])} AS id_a, {literal(best['config_id'])} AS id_b"
    rows = named_rows(connection, f"WITH asked AS ({asked}) FROM ({paired}) WHERE pairs >= 100")
    return [(row["difference"], row["ci_high"] - row["difference"]) for row in rows]


def _claims(connection: Connection, game: str, row: Row) -> str:
    figures = simulation_of(game).figures
    quoted = [figure for figure in figures if figure.claim] or figures[:1]
    return " and ".join(
        _claim(f, _estimates(connection, f, [row])[row["config_id"]]) for f in quoted
    )


def _claim(figure: Figure, found: Estimate) -> str:
    amount = with_margin(found.value, found.margin)
    return (figure.claim or f"has {heading_of(figure.name)} {{amount}}").format(amount=amount)


def _lead(figure: Figure, lead: float, margin: float, second: str, subject: str = "It") -> str:
    if abs(lead) <= margin or (lead > 0) != figure.higher_is_better:
        return f"At this sample size it cannot be told apart from the next, {second}."
    said = figure.verdict.format(amount=with_margin(abs(lead), margin), more=figure.more[lead < 0])
    return f"{subject} {said} than the next, {second}, which is more than chance explains."


def _name_of(row: Row) -> str:
    return table_label(row["seats"])


def _rules_of(row: Row) -> str:
    return rules_in_label(row["label"], row["seats"])
