"""Reads tournaments from the warehouse, as tables and sentences."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from parlour.base import Sheet, circle_in_words, counted, decimals_for, heading_of, sheet_of
from parlour.games.contract import simulation_of
from parlour.results.game_catalog import simulated_game
from parlour.results.selection import Finding, Selection, Topic, place_sql
from parlour.tasks import Lead
from parlour.tasks.keys import titled
from parlour.tasks.tournaments import BATCHES
from parlour.warehouse import Connection, identifier, literal, named_rows

Ranking = Sequence[dict[str, Any]]
"""One tournament's rows of `standings`, best first."""
_MOST_FINDINGS, _MOST_UPSETS = 5, 3
_EXACT_PLACES, _ROUNDING = 4, 1e-9


def _rankings(connection: Connection, selection: Selection) -> list[Ranking]:
    if selection.ids_in("standings") == ():
        return []
    rows = named_rows(connection, f"SELECT * EXCLUDE rated_at FROM ({_rows_sql(selection)})")
    return [list(own) for _, own in itertools.groupby(rows, lambda row: row["tournament_id"])]


def _rows_sql(selection: Selection) -> str:
    if (tournament_ids := selection.ids_in("standings")) is None:
        return "FROM standings WHERE is_current ORDER BY rated_at, tournament_id, rank"
    place = place_sql("tournament_id", tournament_ids)
    return f"FROM standings WHERE {place} > 0 ORDER BY {place}, rank"


def _sheets(connection: Connection, selection: Selection) -> list[Sheet]:
    ranked = _rankings(connection, selection)
    return [sheet for each in ranked for sheet in _ranking_sheets(connection, each)]


def _findings(connection: Connection, selection: Selection) -> list[Finding]:
    latest = _rankings(connection, selection)[-_MOST_FINDINGS:]
    return [
        Finding(" ".join([_leader_in_words(each), *_shortfall(each), *_upsets(connection, each)]))
        for each in latest
    ]


TOURNAMENTS = Topic(
    view="standings",
    title="Tournaments",
    about="All play the same deals. Rivals meet in pairs with seats swapped, or at mixed tables.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
)


def ranking_sql(game: str, selection: Selection) -> str:
    """The rows that `--format` gives: the standings, with a column for each rule."""
    options = simulated_game(game, simulation_of(game)).options
    return f"""
        SELECT rank, strategy, rating, rating_ci_low, rating_ci_high, metric, tied_with_next, deals,
            {"".join(f"{each.sql} AS {identifier(each.name)}, " for each in options)}
            seed, tournament_id, is_cut_short, is_exact, forfeits, is_rival
        FROM ({_rows_sql(selection)})
    """


def _ranking_sheets(connection: Connection, ranking: Ranking) -> list[Sheet]:
    """The ranking, and the head-to-head matrix."""
    first = ranking[0]
    rating = "rating" if first["metric"] == "elo" else first["metric"]
    keys = ["rank", "strategy", "rating", "rating_ci_low", "rating_ci_high"]
    keys = keys[:3] if first["is_exact"] else keys
    keys += ["forfeits"] * _has_word(first, "on_error=forfeit")
    columns = [key.replace("rating", rating) for key in keys]
    over = f"standings over {counted(first['deals'], 'deal')}"
    title = f"{_title(ranking)}: {'exact standings' if first['is_exact'] else over}"
    places = _EXACT_PLACES if first["is_exact"] else None
    sheet = sheet_of(title, columns, [[row[key] for key in keys] for row in ranking], places)
    notes = [
        *_shortfall(ranking),
        _ties_in_words(ranking),
        *_upsets(connection, ranking),
        *_about_the_field(ranking),
        first["circle"] and f"Take care: {circle_in_words(first['circle'])}",
    ]
    return [replace(sheet, note="\n".join(filter(None, notes))), _matrix(connection, ranking)]


def _leader_in_words(ranking: Ranking) -> str:
    first, second = ranking[:2]
    deals = counted(first["deals"], "deal")
    gap = abs(first["rating"] - second["rating"])
    lead = f"{gap:.{decimals_for(gap) + 1}f} in {heading_of(first['metric'])}"
    if first["metric"] == "elo":
        lead = f"{gap:.0f} Elo" + (f", by {_judged_by(first)}" if _judged_by(first) else "")
    heads = f"{_title(ranking)}: {first['strategy']} heads a tournament of {len(ranking)}"
    if first["is_exact"] and first["tied_with_next"]:
        return f"{heads}, in an exact tie with {second['strategy']}."
    if first["is_exact"]:
        lead = f"{Lead.exact(gap).in_words} in {heading_of(first['metric'])}"
        return f"{heads}. It leads {second['strategy']} by {lead}."
    if first["tied_with_next"]:
        stands = (
            f"is ahead of {second['strategy']} by {lead}, which over {deals} is too little to "
            "tell them apart"
            if gap > _ROUNDING
            else f"is level with {second['strategy']} over {deals}"
        )
        return (
            f"{_title(ranking)}: no strategy clearly leads a tournament of {len(ranking)}. "
            f"{first['strategy']} {stands}."
        )
    return (
        f"{heads}. It leads {second['strategy']} by {lead}, which over {deals} is more than "
        "chance explains."
    )


def _about_the_field(ranking: Ranking) -> list[str]:
    rivals, left_out = [r["strategy"] for r in ranking if r["is_rival"]], ranking[0]["left_out"]
    gauntlet = (
        f"The others played only against {', '.join(rivals)}, so their order says how they did "
        "there, and not who would beat whom."
    )
    return [gauntlet] * bool(rivals) + [f"Left out: {', '.join(left_out or ())}."] * bool(left_out)


def _has_word(row: Mapping[str, Any], word: str) -> bool:
    return word in row["label"].split()


def _shortfall(ranking: Ranking) -> list[str]:
    return ["Time ran out before it had met its budget."] * ranking[0]["is_cut_short"]


def _judged_by(row: Mapping[str, Any]) -> str:
    """The figure of a tournament of rivals, unless it says who has won."""
    simulation = simulation_of(row["game"])
    usual = (simulation.main_figure, simulation.compared_figure)
    wins = (None, *(figure.name for figure in usual if figure.within))
    return "" if row["figure"] in wins else heading_of(row["figure"])


def _pairings(connection: Connection, ranking: Ranking) -> list[tuple[str, str, float, Any]]:
    """Each with its score, and the margin below that if there is one."""
    return connection.sql(f"""
        SELECT strategy, opponent, score, greatest(score - score_ci_low, score_ci_high - score)
        FROM head_to_head WHERE tournament_id = {literal(ranking[0]["tournament_id"])}
    """).fetchall()


def _upsets(connection: Connection, ranking: Ranking) -> list[str]:
    """Sentences on the pairings that a lower rank clearly wins. All are held to 95% together."""
    rank = {row["strategy"]: row["rank"] for row in ranking}
    even = 50 if ranking[0]["metric"] == "elo" else 0
    batches, risk = min(ranking[0]["deals"], BATCHES), 0.05 / math.comb(len(rank), 2)

    def lead_of(by: float, margin: float | None) -> Lead:
        if ranking[0]["is_exact"]:
            return Lead.exact(by)
        return Lead.of_interval(by, margin or None, batches)

    clear = [
        (a, b)
        for a, b, score, margin in _pairings(connection, ranking)
        if lead_of(score - even, margin).is_clear(risk)
    ]
    upsets = sorted(
        (rank[b], rank[a], f"{a} (rank {rank[a]}) beats {b} (rank {rank[b]})")
        for a, b in clear
        if rank[a] > rank[b]
    )
    if not upsets or not simulation_of(ranking[0]["game"]).rivals:
        return []
    rest = len(upsets) - _MOST_UPSETS
    more = f"; and likewise in {counted(rest, 'more pairing')}" if rest > 0 else ""
    named = "; ".join(text for *_, text in upsets[:_MOST_UPSETS])
    unbeaten = [
        f"{name} beats every other."
        for name, wins in Counter(a for a, _ in clear).items()
        if wins == len(rank) - 1 and rank[name] > 1
    ]
    return [f"Head to head, a lower rank clearly beats a higher: {named}{more}.", *unbeaten]


def _title(ranking: Ranking) -> str:
    first = ranking[0]
    return ", ".join(
        filter(None, titled(first["game"], first["label"], json.loads(first["params"])))
    )


def _ties_in_words(ranking: Ranking) -> str:
    ties = [
        f"{above['strategy']} and {below['strategy']}"
        for above, below in itertools.pairwise(ranking)
        if above["tied_with_next"]
    ]
    if not ties:
        return "Each is rated clearly above the next."
    if ranking[0]["is_exact"]:
        return f"These neighbours are exactly equal: {'; '.join(ties)}."
    return f"These neighbours cannot be told apart at this sample size: {'; '.join(ties)}."


def _matrix(connection: Connection, ranking: Ranking) -> Sheet:
    first, names = ranking[0], [row["strategy"] for row in ranking]
    rows = _pairings(connection, ranking)
    widest, is_elo = max(row[3] or 0 for row in rows), first["metric"] == "elo"
    places = _EXACT_PLACES if first["is_exact"] else decimals_for(widest)
    cells = {
        (a, b): f"{score:{'' if is_elo else '+'}.{max(places, decimals_for(margin or 0))}f}"
        for a, b, score, margin in rows
    }
    if not simulation_of(first["game"]).rivals:
        what = f"{heading_of(first['metric'])} of the row less that of the column"
    elif _has_word(first, "tables=mixed"):
        lead = f"the row's lead over the column in {heading_of(first['metric'])}, where both sat"
        what = (
            "games (%) in which the row did better than the column, ties aside" if is_elo else lead
        )
    elif is_elo and _judged_by(first):
        what = f"deals (%) on which the row had the better {_judged_by(first)}, a tie being half"
    else:
        what = "games won (%)" if is_elo else f"{heading_of(first['metric'])} won"
        what += " by the row against the column"
    notes = [f"The 95% intervals are within ±{max(widest, 10**-places):.{places}f}."] * bool(widest)
    return Sheet(
        title=f"Head to head: {what}",
        columns=["rank", "strategy", *(str(row["rank"]) for row in ranking)],
        rows=[
            [str(rank), name, *(cells.get((name, other), "") for other in names)]
            for rank, name in enumerate(names, 1)
        ],
        numeric=[True, False, *[True] * len(names)],
        note=" ".join(notes),
        rest="The report and the view head_to_head have them all.",
    )
