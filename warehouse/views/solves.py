"""The warehouse's views of solves, and the tables that are printed from them."""

from collections.abc import Collection, Sequence

from parlour.warehouse.views.descriptions import SolvedGame, View, shared_options

_SUMMARY_COLUMNS = {
    "players": "The number of players.",
    "infosets": "The situations in which a player has to act; under growing, those on its trees.",
    "iterations": "Iterations done, over all restarts.",
    "nash_conv": "What the players would gain by exact best responses, summed: 0 at equilibrium.",
    "total_gain": "Likelihood × gain, summed over the actions in `policies`.",
    "converged": "Whether the policy meets a target of the latest run. False if that had none.",
    "target": "The NashConv that the latest run asked for; null for none.",
    "gain_target": "The total gain that the latest run asked for; null for none.",
    "player_values": "Each player's expected payoff under the policy, from player 0 on.",
    "value_low": "In a two-player zero-sum game, what player 0's policy is proved to get at least.",
    "value_high": "And what player 1's policy is proved to hold player 0 to.",
    "listed_from": "The least likelihood of an infoset in `policies` and `infosets`; 0 for all.",
    "paths_converged": "Under logit, how many of its paths meet the target of the latest run.",
    "player_values_low": "Each player's lowest value over those paths.",
    "player_values_high": "Each player's highest value over those paths.",
    "is_best": "Whether it has the lowest NashConv among the current solves of its rules.",
    "seconds": "CPU seconds spent iterating and checking, over all restarts.",
}
_OLDER_DUEL = """
    CASE WHEN listed_from IS NULL AND players = 2 AND abs(list_sum(player_values)) < 1e-9
    THEN player_values[1] END
"""
"""Player 0's value in a duel that was stored without bounds. They lie within its NashConv."""
_MET = "[n FOR n IN range(1, len(path_values) + 1) IF path_nash_convs[n] <= target]"
_RANGE = f"""
    CASE WHEN len({_MET}) > 0 THEN
        [list_{{}}([path_values[met][seat] FOR met IN {_MET}]) FOR seat IN range(1, players + 1)]
    END
"""
_DETAILS = [
    View(
        name="convergence",
        comment="How good each solve's answer was as it went. Under auto, the best so far.",
        sql="FROM _stored.solutions_convergence() ORDER BY config_id, iteration",
        columns={"iteration": "Iterations done by then, over all restarts."},
    ),
    View(
        name="policies",
        comment="Each solve's policy: a row for each legal action at each infoset. Of a large "
        "one, only the infosets that are as likely as its listed_from. "
        "parlour.policy has the rest.",
        sql="FROM _stored.solutions_policies()",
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
        comment="What each player can expect and believe at each infoset in `policies`.",
        sql="FROM _stored.solutions_infosets()",
        columns={
            "likelihood": "The chance that a game comes to this infoset.",
            "utility": "The player's expected payoff, given that it does.",
            "beliefs": "The chance of each total (coin game), or of each hand of the next player.",
        },
    ),
]


def solve_views(games: Sequence[SolvedGame], algorithms: Collection[str]) -> list[View]:
    taken = {*_SUMMARY_COLUMNS, "algorithm"}
    options, comments = shared_options({game.name: game.options for game in games}, taken)
    summary = View(
        name="solve_summary",
        comment="Each solved configuration: how near to an equilibrium it is, and its values.",
        sql=f"""
            SELECT config_id, game, label, players, params ->> 'algorithm' AS algorithm, infosets,
                iterations, nash_conv,
                coalesce(nash_conv <= target OR total_gain <= gain_target, false) AS converged,
                player_values, seconds, total_gain, target, gain_target,
                {"".join(f"{each}, " for each in options)}seed, params, revision, is_current,
                coalesce(value_low, {_OLDER_DUEL} - nash_conv) AS value_low,
                coalesce(value_high, {_OLDER_DUEL} + nash_conv) AS value_high,
                coalesce(listed_from, 0) AS listed_from,
                len({_MET}) AS paths_converged, {_RANGE.format("min")} AS player_values_low,
                {_RANGE.format("max")} AS player_values_high, coalesce(is_best, false) AS is_best
            FROM configs JOIN _stored.solutions_summary() USING (config_id)
            LEFT JOIN _stored.current_solves USING (config_id) LEFT JOIN (
                SELECT config_id,
                    nullif(target, 0) AS target, nullif(gain_target, 0) AS gain_target
                FROM _stored.solve_targets()
            ) USING (config_id)
        """,
        columns={**comments, **_SUMMARY_COLUMNS, "algorithm": f"One of {', '.join(algorithms)}."},
    )
    return [summary, *_DETAILS, *(view for game in games for view in game.views)]


SOLVE_TABLES = {
    "Solves": """
            SELECT game, label AS rules, iterations, format('{:.1e}', nash_conv) AS NashConv,
                CASE WHEN converged THEN 'met'
                    WHEN coalesce(target, gain_target) IS NULL THEN 'none' ELSE 'missed'
                END AS target,
                array_to_string(
                    [format('{:.3f}', round(value, 3) + 0) FOR value IN player_values], ' '
                ) AS values_by_seat
            FROM shown ORDER BY position
        """,
    "Proved bounds. SQL lists only these solves' likely infosets; parlour.policy has all.": """
            SELECT game, label AS rules,
                format('{:.5f}', floor(value_low * 1e5) / 1e5) AS value_low,
                format('{:.5f}', ceil(value_high * 1e5) / 1e5) AS value_high
            FROM shown WHERE listed_from > 0 AND value_low IS NOT NULL ORDER BY position
        """,
    "Not converged: these missed their targets. More iterations go on from here.": """
            SELECT game, label AS rules,
                CASE WHEN gain_target IS NULL
                    THEN format('NashConv {:.2e} is above {:g}', nash_conv, target)
                    ELSE format('total gain {:.2e} is above {:g}', total_gain, gain_target)
                END AS shortfall
            FROM shown WHERE NOT converged AND coalesce(target, gain_target) IS NOT NULL
            ORDER BY position
        """,
}
"""The printed tables, by title. Each reads `shown`, as a game's own do."""
