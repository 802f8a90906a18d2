"""Reads what runs have changed: their news, and the failures that ended them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from parlour.base import BadInput, quoted
from parlour.tasks.keys import duration
from parlour.warehouse import KILLED, Connection, literal

_CHANGES = f"""
    WITH told AS (
        SELECT run_id, position, text FROM _stored.news() WHERE text IS NOT NULL
        UNION ALL
        SELECT run_id, -1, CASE status WHEN 'failed' THEN 'The run failed: ' || error
            ELSE 'The run was killed before it could end.' END
        FROM runs WHERE (status = 'failed' AND failures = 0) OR error = {literal(KILLED)}
    )
    SELECT run_id, sweep, epoch(coalesce(finished_at, started_at)) AS ended, text
    FROM told JOIN runs USING (run_id)
"""
_SHORTEST_ID = 6
_MOST_TOLD = 20


class Change(NamedTuple):
    run_id: str
    sweep: str
    time: datetime
    """When the run ended."""
    text: str


def changes_since(connection: Connection, moment: datetime) -> list[Change]:
    """The earliest run's first."""
    query = f"{_CHANGES} WHERE ended > {moment.timestamp()} + 1e-4 ORDER BY ended, position"
    return [
        Change(run_id, sweep, datetime.fromtimestamp(ended, UTC), text)
        for run_id, sweep, ended, text in connection.sql(query).fetchall()
    ]


def news_in(connection: Connection, run_id: str) -> list[str]:
    """What one run has changed, cut to a length that can be read."""
    query = f"{_CHANGES} WHERE run_id = {literal(run_id)} AND position >= 0 ORDER BY position"
    texts = [text for *_, text in connection.sql(query).fetchall()]
    if rest := texts[_MOST_TOLD:]:
        texts[_MOST_TOLD:] = [f"And {len(rest):,} more: see `parlour summary --since 1d`."]
    return texts


def news_in_words(news: Sequence[str]) -> str:
    """Lists a run's news under a heading, or gives nothing if there is none."""
    return "\n".join(["What changed:", *(f"- {each}" for each in news)]) * bool(news)


def moment_meant(connection: Connection, given: str) -> datetime:
    """Reads a time before now, a date in the local zone, or a run's id, which means its end."""
    text = given.strip().lower()
    if re.fullmatch(f"[0-9a-f]{{{_SHORTEST_ID},12}}", text):
        runs = connection.sql(f"""
            SELECT epoch(coalesce(finished_at, started_at)) FROM runs
            WHERE starts_with(run_id, {literal(text)})
        """).fetchall()
        if len(runs) == 1:
            return datetime.fromtimestamp(runs[0][0], UTC)
    try:
        if "-" in text:
            return datetime.fromisoformat(text.upper()).astimezone(UTC)
        now = datetime.now(UTC)
        return now - timedelta(seconds=min(duration("since", text), now.timestamp()))
    except (ValueError, OverflowError):
        raise BadInput(
            '--since takes a time such as "7d", a date such as "2027-01-31", or the id of a run '
            f"that `parlour status` shows, got {quoted(given)}."
        ) from None
