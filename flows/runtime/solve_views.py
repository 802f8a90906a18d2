"""The warehouse's views of solves, and the tables that are printed from them."""

from collections.abc import Mapping
from typing import Any

from parlour.flows.runtime.option_columns import option_sql
from parlour.games.contract import Printout, Solving, all_games
from parlour.tasks.cfr import SOLUTIONS
from parlour.warehouse import Source, View, identifier
from parlour.warehouse.views import REAL, TEXT, WHOLE

TARGETS = "solve_targets"
_MOST_PRINTED_INFOSETS = 64


def _solution(table: str, *, copied: bool, **columns: str) -> Source:
    return Source(
        name=f"solved_{table}",
        kind=SOLUTIONS,
        columns={"config_id": TEXT, **columns},
        form="bundle",
        table=table,
        copied=copied,
    )


_FIGURES = {"nash_conv": REAL, "total_gain": REAL, "seconds": REAL}
SOURCES = [
    Source(
        name=TARGETS,
        kind=TARGETS,
        columns={"config_id": TEXT, "asked_at": "TIMESTAMPTZ", "target": REAL, "gain_target": REAL},
    ),
    _solution(
        "summary", copied=True, players=WHOLE, infosets=WHOLE, iterations=WHOLE,
        player_values="DOUBLE[]", **_FIGURES,
    ),
    _solution("convergence", copied=True, iteration=WHOLE, **_FIGURES),
    _solution(
        "policies", copied=False, player=WHOLE, infoset=TEXT, action=TEXT, probability=REAL,
        gain=REAL,
    ),
    _solution(
        "infosets", copied=False, player=WHOLE, infoset=TEXT, likelihood=REAL, utility=REAL,
        beliefs="DOUBLE[]",
    ),
]  # fmt: skip

_SUMMARY_COLUMNS = {
    "players": "The number of players.",
    "algorithm": "auto, cfr, cfr_plus, dcfr, pcfr_plus or gain.",
    "infosets": "The number of situations in which a player has to act.",
    "iterations": "Iterations done, over all restarts.",
    "nash_conv": "What the players would gain by exact best responses, summed: 0 at equilibrium.",
    "total_gain": "Likelihood × gain, summed over the policy's actions.",
    "converged": "Whether the policy meets a target of the latest run. False if that had none.",
    "target": "The NashConv that the latest run asked for; null for none.",
    "gain_target": "The total gain that the latest run asked for; null for none.",
    "player_values": "Each player's expected payoff under the policy, from player 0 on.",
    "seconds": "CPU seconds spent iterating and checking, over all restarts.",
}
_DETAILS = [
    View(
        name="convergence",
        comment="How good each solve's answer was as it went. Under auto, the best so far.",
        sql="FROM _stored.solved_convergence() ORDER BY config_id, iteration",
        columns={"iteration": "Iterations done by then, over all restarts."},
    ),
    View(
        name="policies",
        comment="Each solve's policy: a row for each legal action at each infoset.",
        sql="FROM _stored.solved_policies()",
        columns={
            "player": "Who acts, counting from 0.",
            "infoset": "What the player knows: their hand, a bar, and the moves so far.",
            "action": "The move.",
            "probability": "The chance that the policy makes this move, from 0 to 1.",
            "gain": "How much more than the infoset's utility this move is worth, or else 0.",
        },
    ),
    View(
        name="infosets",
        comment="What each player can expect and believe at each infoset, under the policy.",
        sql="FROM _stored.solved_infosets()",
        columns={
            "likelihood": "The chance that a game comes to this infoset.",
            "utility": "The player's expected payoff, given that it does.",
            "beliefs": "The chance of each total (coin game), or of each hand of the next player.",
        },
    ),
]


def solvings() -> Mapping[str, Solving[Any]]:
    return {name: game.solving for name, game in all_games().items() if game.solving}


def views() -> list[View]:
    taken = {*_SUMMARY_COLUMNS, "config_id", "game", "label", "seed", "params", "revision"}
    rules: dict[str, str] = {}
    comments: dict[str, str] = {}
    for game, solving in solvings().items():
        for key, field in solving.rules.model_fields.items():
            if key not in taken:
                rules.setdefault(key, f"{option_sql(key, field)} AS {identifier(key)}")
                comments[key] = f"{comments.get(key, '')} {game}: {field.description}".strip()
    summary = View(
        name="solve_summary",
        comment="Each solved configuration: how near to an equilibrium it is, and its values.",
        sql=f"""
            SELECT config_id, game, label, players, params ->> 'algorithm' AS algorithm, infosets,
                iterations, nash_conv,
                coalesce(nash_conv <= target OR total_gain <= gain_target, false) AS converged,
                player_values, seconds, total_gain, target, gain_target,
                {", ".join(rules.values())}, seed, params, revision, is_current
            FROM configs JOIN _stored.solved_summary() USING (config_id) LEFT JOIN (
                SELECT DISTINCT ON (config_id) config_id,
                    nullif(target, 0) AS target, nullif(gain_target, 0) AS gain_target
                FROM _stored.{TARGETS}() ORDER BY config_id, asked_at DESC
            ) USING (config_id)
        """,
        columns={**comments, **_SUMMARY_COLUMNS},
    )
    return [summary, *_DETAILS]


PRINTOUTS = (
    Printout(
        title="Solves",
        sql="""
            SELECT game, label AS rules, iterations, format('{:.1e}', nash_conv) AS NashConv,
                CASE WHEN converged THEN 'met'
                    WHEN coalesce(target, gain_target) IS NULL THEN 'none' ELSE 'missed'
                END AS target,
                array_to_string(
                    [format('{:.3f}', round(value, 3) + 0) FOR value IN player_values], ' '
                ) AS values_by_seat
            FROM shown ORDER BY position
        """,
    ),
    Printout(
        title="Not converged: these missed their targets. More iterations go on from here.",
        sql="""
            SELECT game, label AS rules,
                CASE WHEN gain_target IS NULL
                    THEN format('NashConv {:.2e} is above {:g}', nash_conv, target)
                    ELSE format('total gain {:.2e} is above {:g}', total_gain, gain_target)
                END AS shortfall
            FROM shown WHERE NOT converged AND coalesce(target, gain_target) IS NOT NULL
            ORDER BY position
        """,
    ),
    Printout(
        title="Policies",
        sql=f"""
            WITH small AS (
                FROM shown WHERE infosets <= {_MOST_PRINTED_INFOSETS}
                QUALIFY sum(infosets) OVER () <= {_MOST_PRINTED_INFOSETS}
            ), mixes AS (
                SELECT config_id, player, infoset, string_agg(
                    format('{{}}: {{:.0f}}%', action, 100 * probability), ', '
                    ORDER BY length(action), action
                ) AS plays
                FROM policies SEMI JOIN small USING (config_id)
                WHERE probability > 0.005 GROUP BY ALL
            ), ranked AS (
                SELECT *, row_number() OVER (
                    PARTITION BY config_id
                    ORDER BY player, infoset <> 'choose', split_part(infoset, '|', 2), infoset
                ) AS place
                FROM mixes JOIN infosets USING (config_id, player, infoset)
                JOIN small USING (config_id)
            )
            SELECT CASE place WHEN 1 THEN game WHEN 2 THEN label END AS solve, player, infoset,
                round(100 * likelihood, 2) AS reached_pct, plays
            FROM ranked ORDER BY position, place
        """,
    ),
)
