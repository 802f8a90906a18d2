"""The views of tournaments, and the queries that their ratings are worked out from."""

from collections.abc import Sequence

from parlour.warehouse import identifier, literal
from parlour.warehouse.views.comparisons import score_sql
from parlour.warehouse.views.descriptions import FigureColumn, View

TOURNAMENT_VIEWS = [
    View(
        name="standings",
        comment="Each tournament's ranking, a row for each strategy.",
        # A tournament goes once any of its configurations is pruned.
        sql="""
            WITH tournaments AS (
                SELECT tournament_id, game, label, metric, figure, list(strategy) AS entrants,
                    list_sort(list(regexp_replace(strategy, '^(\\w+)@\\w+', '\\1'))) AS unmarked,
                    max(deals) AS deals, max(rated_at) AS rated_at, max(pairings) AS pairings,
                    coalesce(bool_or(is_cut_short), false) AS is_cut_short
                FROM _stored.standings() GROUP BY ALL
            ), whole AS (
                FROM tournaments JOIN (
                    SELECT tournament_id, count(*) AS pairs, bool_and(is_current) AS is_unchanged,
                        list_sort(list(DISTINCT revision)) AS revisions
                    FROM _stored.head_to_head() JOIN configs USING (config_id) GROUP BY ALL
                ) USING (tournament_id)
                WHERE pairs = coalesce(pairings, len(entrants) * (len(entrants) - 1))
            ), outgrown AS (
                SELECT small.tournament_id FROM whole AS small
                JOIN whole AS large USING (game, label)
                WHERE coalesce(small.figure = large.figure, small.metric = large.metric)
                    AND large.is_unchanged AND large.pairs > small.pairs
                    AND list_has_all(large.entrants, small.entrants)
            ), forerunners AS (
                -- The same entrants as in a short one, with earlier policies or weights.
                SELECT short.tournament_id AS short_id, short.deals AS short_deals,
                    earlier.tournament_id, earlier.deals, earlier.rated_at,
                    max(earlier.rated_at) FILTER (NOT earlier.is_cut_short)
                        OVER (PARTITION BY short.tournament_id) AS last_full_at
                FROM whole AS short
                JOIN whole AS earlier USING (game, label, metric, unmarked, revisions)
                WHERE coalesce(short.figure = earlier.figure, true)
                    AND short.is_cut_short AND short.is_unchanged AND NOT earlier.is_unchanged
                    AND short_id NOT IN (FROM outgrown)
            ), stand_ins AS (
                SELECT short_id,
                    first(tournament_id ORDER BY deals DESC, rated_at DESC) AS earlier_id
                FROM forerunners
                WHERE deals > short_deals AND coalesce(rated_at >= last_full_at, true)
                GROUP BY short_id
            )
            SELECT ranked.* EXCLUDE (
                    figure, is_cut_short, is_exact, forfeits, is_rival, left_out, pairings
                ),
                tournament_id IN (SELECT earlier_id FROM stand_ins) OR (
                    is_unchanged AND tournament_id NOT IN (FROM outgrown)
                    AND tournament_id NOT IN (SELECT short_id FROM stand_ins)
                ) AS is_current, ranked.figure, whole.is_cut_short,
                coalesce(is_exact, false) AS is_exact, coalesce(forfeits, 0) AS forfeits,
                coalesce(is_rival, false) AS is_rival, left_out
            FROM _stored.standings() AS ranked JOIN whole USING (tournament_id)
            ORDER BY ranked.rated_at, tournament_id, rank
        """,
        columns={
            "tournament_id": "A hash of its configurations and its figure.",
            "label": "The rules in words, with whatever is not at its default.",
            "rank": "The strategy's place, from 1.",
            "strategy": "The strategy, with the parameters that are not at their defaults.",
            "rating": "Among rivals, Bradley-Terry on the Elo scale, with a mean of 1500, or "
            "in a game of payoffs the mean payoff against the others. Else the figure.",
            "rating_ci_low": "The low end of the 95% interval of the rating.",
            "rating_ci_high": "The high end of the 95% interval of the rating.",
            "metric": "elo, payoff_above_mean, or the figure that is the rating.",
            "figure": "The figure that deals were judged by; null if that was not kept.",
            "tied_with_next": "Whether it cannot be told apart from the next in rank.",
            "circle": "Strategies of which each beats the next and the last the first; else null.",
            "deals": "The deals that every table was rated on.",
            "params": "The rules.",
            "rated_at": "When a run last worked it out.",
            "is_current": "False once a configuration is not, or a tournament with more entrants "
            "holds all of these. While one with newer policies or weights is cut short with fewer "
            "deals, the one before it stays current in its place.",
            "is_cut_short": "Whether time ran out before it had its deals or its precision.",
            "is_exact": "Whether the ratings were worked out without playing.",
            "forfeits": "The games at its tables that it lost by a fault, under on_error=forfeit.",
            "is_rival": "Whether it is one of those that a gauntlet is played against.",
            "left_out": "The files and strategies that could not be ranked; else null.",
        },
    ),
    View(
        name="standings_history",
        comment="The standings as each run left them.",
        # Those from before there was a history are given to the run that was under way.
        sql="""
            SELECT * EXCLUDE pairings FROM _stored.standings_history() UNION ALL BY NAME
            SELECT (
                SELECT arg_max(run_id, started_at) FROM _stored.runs WHERE started_at <= rated_at
            ) AS run_id, * EXCLUDE pairings
            FROM _stored.standings() WHERE tournament_id NOT IN (
                SELECT tournament_id FROM _stored.standings_history()
            )
            ORDER BY rated_at, tournament_id, rank
        """,
        columns={"rated_at": "When the run worked it out."},
    ),
    View(
        name="head_to_head",
        comment="How each strategy of a tournament did against each other one.",
        sql="""
            SELECT * EXCLUDE rated_at FROM _stored.head_to_head()
            SEMI JOIN standings USING (tournament_id)
        """,
        columns={
            "strategy": "The strategy, as the view standings names it.",
            "opponent": "The other strategy.",
            "score": "Among rivals, the percentage of games won, or the mean payoff. "
            "Else its figure less the other's. At mixed tables, of the games that parted the two.",
            "score_ci_low": "The low end of the 95% interval of the score.",
            "score_ci_high": "The high end of the 95% interval of the score.",
            "config_id": "The configuration that has the strategy in the first seat. At mixed "
            "tables, one at which both sit.",
        },
    ),
]


def scores_sql(game: str, figure: FigureColumn, config_ids: Sequence[str]) -> str:
    """The `metric` and `score` of each deal that all of these have kept, by their `place` here."""
    listed = f"string_split({literal(','.join(config_ids))}, ',')"
    return f"""
        WITH kept AS NOT MATERIALIZED (
            SELECT place - 1 AS place, game_index, {identifier(figure.metric)} AS metric,
                {score_sql(figure)}::DOUBLE AS score
            FROM _stored.{game}_played()
            JOIN unnest({listed}) WITH ORDINALITY AS listed(config_id, place) USING (config_id)
        )
        FROM kept WHERE game_index IN (
            SELECT game_index FROM kept GROUP BY ALL HAVING count(*) = {len(config_ids)}
        )
    """


def duels_sql(
    scores: str, tables: Sequence[tuple[int, ...]], *, higher_is_better: bool, by_amount: bool
) -> str:
    """Scores a deal 1 for whoever did better from the first seat, and a half if neither did.

    Where a game is won or lost, that is the share of the deal's two games that they won. `scores`
    names the rows of `scores_sql`, and each of its tables is given by its two entrants.
    `by_amount`, a deal scores half the difference, which in a zero-sum duel is the mean payoff.
    """
    places = {sides: place for place, sides in enumerate(tables)}
    pairs = ", ".join(f"({n}, {places[b, a]})" for (a, b), n in places.items() if a < b)
    lead = "own.score - other.score"
    score = lead if by_amount else f"1 {'+' if higher_is_better else '-'} sign({lead})"
    return f"""
        SELECT own.place, own.game_index, ({score}) / 2 AS score
        FROM {scores} AS own JOIN (VALUES {pairs}) AS pairs(place, swapped) USING (place)
        JOIN {scores} AS other ON other.place = swapped AND other.game_index = own.game_index
    """
