"""Notices results that were stored once and are gone, as when a file is deleted or set aside."""

from parlour.base import counted
from parlour.warehouse import Connection, Workspace

_MOST_NAMED = 3

LOSSES_SQL = """
    WITH promised AS (
        SELECT config_id,
            greatest(max(amount_before), max(amount_after) FILTER (error IS NULL)) AS had
        FROM _stored.run_configs() GROUP BY config_id
    ), known AS (
        SELECT *, game || ' ' || label AS name, coalesce(amount, 0) AS has
        FROM _stored.configs() LEFT JOIN _stored.amounts USING (config_id)
    )
    SELECT 'configs' AS folder, config_id, 'its rules and name' AS what
    FROM (SELECT config_id FROM promised UNION SELECT config_id FROM _stored.amounts)
    ANTI JOIN known USING (config_id)
    UNION ALL
    SELECT CASE kind WHEN 'solve' THEN 'solutions' WHEN 'exploit' THEN 'exploits'
            WHEN 'train' THEN 'trainings' ELSE 'histograms' END, config_id,
        format('{}, which has {:,} of its {:,} {}', name, has, had,
            CASE kind WHEN 'solve' THEN 'iterations' ELSE 'games' END)
    FROM known JOIN promised USING (config_id) WHERE has < had
    UNION ALL
    SELECT 'exact', config_id, name FROM known
    WHERE has > 0 AND config_id NOT IN (SELECT config_id FROM _stored.exact())
        AND (kind, game, code_revision) IN (
            SELECT (kind, game, today) FROM _stored.revisions WHERE has_exact
        )
    UNION ALL
    SELECT 'plugins', config_id, name FROM known
    WHERE NOT list_has_all(
        (SELECT coalesce(list(plugin_id), []) FROM _stored.plugins()), plugin_ids
    )
"""
"""A row for each configuration that lacks something, with the folder that should hold it."""


def warn_of_losses(connection: Connection, workspace: Workspace) -> None:
    query = """
        SELECT folder, list(config_id || ' (' || what || ')' ORDER BY what, config_id)
        FROM _stored.losses GROUP BY folder ORDER BY folder
    """
    for folder, lost in connection.sql(query).fetchall():
        more = f" and {len(lost) - _MOST_NAMED:,} more" if lost[_MOST_NAMED:] else ""
        workspace.warn(
            f"Rows of {counted(len(lost), 'configuration')} are missing from data/{folder}/: "
            f"{', '.join(lost[:_MOST_NAMED])}{more}. To repair that, run the same sweep or command "
            "again, or restore the folder from a backup. To give them up: parlour prune --lost"
        )
