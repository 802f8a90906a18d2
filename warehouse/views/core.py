"""The macros and views that every workspace has, whatever its games."""

from parlour.warehouse.views.descriptions import View

# Student's t is its Cornish-Fisher series in 1/df, and exact for the two smallest samples.
MACROS = """
    CREATE MACRO _stored.z() AS 1.959963984540054::DOUBLE;
    CREATE MACRO _stored.t(df) AS CASE df WHEN 1 THEN 12.7062047362 WHEN 2 THEN 4.3026527297 ELSE
        _stored.z() + 2.3722712303 / df + 2.8224986157 / df ** 2 + 2.5558496795 / df ** 3
        + 1.5895340534 / df ** 4
    END;
    CREATE MACRO _stored.wilson(hits, trials, side) AS CASE WHEN trials > 0 THEN
        100 * least(1, greatest(0,
            (hits + _stored.z() ** 2 / 2
             + side * _stored.z() * sqrt(hits * (1 - hits / trials) + _stored.z() ** 2 / 4))
            / (trials + _stored.z() ** 2)
        ))
    END;
    CREATE MACRO wilson_low(hits, trials) AS
        CASE WHEN hits = 0 AND trials > 0 THEN 0 ELSE _stored.wilson(hits, trials, -1) END;
    CREATE MACRO wilson_high(hits, trials) AS
        CASE WHEN hits = trials AND trials > 0 THEN 100 ELSE _stored.wilson(hits, trials, 1) END;
    CREATE MACRO mean_margin(count, total, squares) AS CASE WHEN count > 1 THEN
        _stored.t(count - 1)
        * sqrt(greatest(0, squares - total::DOUBLE * total / count) / (count - 1) / count)
    END;
"""

CORE_VIEWS = [
    View(
        name="runs",
        comment="Each time that a sweep, or a single block, was run.",
        sql="SELECT *, version AS parlour_version FROM _stored.runs ORDER BY started_at",
        columns={
            "run_id": "The run's id.",
            "sweep": "The sweep's name.",
            "status": "running, completed, failed or interrupted.",
            "started_at": "When the run began.",
            "finished_at": "When it ended; null while it is running.",
            "version": "The same as parlour_version.",
            "error": "What went wrong, if anything did.",
            "configurations": "How many configurations it asked for.",
            "failures": "How many of them failed.",
            "games_played": "The games that it played.",
            "games_per_second": "Its rate, over all workers.",
            "progress_pct": "How far it is, or how much of its budgets it met; null if it has no "
            "end.",
            "blocks": "Its kinds of block, such as simulate and tune; null if that was not kept.",
            "cpu_seconds": "Its workers' CPU time, with compiling; null if that was not kept.",
            "short_of_budget": "The configurations and searches that its time was too short for; "
            "null if that was not kept.",
            "sweep_text": "The sweep that it ran, as TOML, without the addresses to notify; null "
            "for a comparison or advice, or if that was not kept.",
            "host": "The machine that ran it; null if that was not kept.",
            "git_commit": "The commit that the sweep's folder was at; null if it has none.",
            "parlour_version": "The version of Parlour that ran it.",
        },
    ),
    View(
        name="configs",
        comment="Each configuration that a run has asked for.",
        sql="""
            SELECT config_id, kind, game, label, strategy, seats, seed, params,
                concat_ws(
                    '+', code_revision, 'solver' || nullif(solver_revision, 1),
                    nullif(array_to_string(plugin_ids, '+'), '')
                ) AS revision,
                CASE kind WHEN 'solve'
                    THEN config_id IN (SELECT config_id FROM _stored.current_solves)
                    ELSE (kind, game, code_revision) IN (
                        SELECT (kind, game, today) FROM _stored.revisions
                    )
                END
                    AND config_id NOT IN (FROM _stored.superseded)
                    AND NOT list_has_any(plugin_ids, (FROM _stored.outdated_plugins)) AS is_current,
                CASE WHEN kind <> 'solve' THEN coalesce(amount, 0) END AS games
            FROM (
                SELECT *,
                    CASE kind WHEN 'solve' THEN (params ->> 'solver_revision')::INT END
                        AS solver_revision
                FROM _stored.configs()
            )
            LEFT JOIN _stored.amounts USING (config_id)
        """,
        columns={
            "config_id": "A hash of the game, rules, strategies, seed and revision.",
            "kind": "simulate, solve, train, exploit, playtest or playtest_skill.",
            "game": "The game's name.",
            "label": "The configuration in words, with whatever is not at its default.",
            "strategy": "The strategy's name; a+b for a mixed table.",
            "seats": "Each seat's strategy, with the parameters that are not at their defaults.",
            "seed": "The seed of the random streams.",
            "params": "Every rule and parameter, in the shape of a sweep file's block.",
            "revision": "The revision of the game's code, then the solver's or each plug-in's id.",
            "is_current": "False once the code, a plug-in, or a seated policy or net has changed.",
            "games": "The number of games.",
        },
    ),
    View(
        name="run_configs",
        comment="Which configurations each run asked for, and what it added to them.",
        sql="""
            WITH asked AS (
                SELECT run_id, config_id, position, asked, amount_before AS earlier,
                    amount_after AS later, error, cpu_seconds
                FROM _stored.run_configs()
            ), settled AS (
                -- A run that was killed, or is still going, added whatever was found next.
                SELECT asked.* REPLACE (greatest(earlier, coalesce(
                    later, lead(earlier) OVER (PARTITION BY config_id ORDER BY started_at), amount
                )) AS later), kind <> 'solve' AS played, started_at
                FROM asked JOIN configs USING (config_id) LEFT JOIN _stored.runs USING (run_id)
                LEFT JOIN _stored.amounts USING (config_id)
            )
            SELECT run_id, config_id, position, asked,
                CASE WHEN played THEN earlier END AS games_before,
                CASE WHEN played THEN later END AS games_after,
                CASE WHEN NOT played THEN earlier END AS iterations_before,
                CASE WHEN NOT played THEN later END AS iterations_after,
                error, cpu_seconds
            FROM settled ORDER BY started_at, position
        """,
        columns={
            "position": "The configuration's place in the sweep, from 0.",
            "asked": "The most games or iterations that the run asked for; null for no limit.",
            "games_before": "Games stored when the run began.",
            "games_after": "Games stored when it ended.",
            "iterations_before": "Iterations stored when the run began.",
            "iterations_after": "Iterations stored when it ended.",
            "cpu_seconds": "The workers' CPU time for it in that run; null unless the run has "
            "recorded its end.",
        },
    ),
    View(
        name="histograms",
        comment="How often each value of each metric came up, over all games played.",
        sql="FROM _stored.histograms()",
        columns={"metric": "What was measured in each game.", "value": "The metric's value."},
    ),
    View(
        name="exact_distributions",
        comment="The chance of each value of a metric, where it can be worked out without playing.",
        sql="FROM _stored.exact() WHERE metric <> ''",
        columns={"probability": "A chance, from 0 to 1."},
    ),
    View(
        name="plugins",
        comment="The source of each version of each plug-in, a row for each of its files.",
        sql="""
            SELECT DISTINCT ON (plugin_id, position) * FROM _stored.plugins()
            ORDER BY plugin_id, position, used_at DESC
        """,
        columns={
            "plugin_id": "A hash of the plug-in's files.",
            "position": "0 for the file that was named, and more for the files that it imports.",
            "file": "The file's path from the folder.",
            "source": "The file's text.",
            "folder": "Where the plug-in was when it last ran.",
            "used_at": "When it last ran.",
        },
    ),
    View(
        name="plugin_files",
        comment="The data files of each version of each plug-in.",
        sql="SELECT plugin_id, file, size, sha256 FROM _stored.plugin_files()",
        columns={
            "size": "In bytes.",
            "sha256": "The hash of its content, and the name of its copy in data/plugin_data/.",
        },
    ),
    View(
        name="trials",
        comment="Every trial of a search. Trials are in no summary.",
        sql="FROM _stored.trials() ORDER BY study_id, trial",
        columns={
            "study_id": "A hash of the strategy, what is searched, rules, metric, games and seed.",
            "trial": "The trial's number in its study, from 0.",
            "strategy": "The strategy that is being tuned.",
            "label": "The strategy with this trial's values, as `strategy=` takes it.",
            "params": "The values that were tried.",
            "metric": "The figure that is being improved.",
            "value": "The figure, averaged over the rules asked for. The best is flattered.",
            "games": "Games played under each combination of rules.",
            "seed": "The seed of the trial's deals. Under `weights`, each generation has its own.",
            "run_id": "The run that made the trial.",
        },
    ),
]
