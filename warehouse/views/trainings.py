"""The views of the nets that have been trained."""

from collections.abc import Sequence

from parlour.warehouse.views.descriptions import SimulatedGame, View, shared_options

_POINT = {
    "games": "The games that it has learnt from.",
    "decisions": "The learners' decisions in those games.",
    "seconds": "The CPU time of playing them and learning.",
    "test_opponent": "The bot in the test's other seats: the one countered, or a fixed one.",
    "test_players": "The players at the test's table.",
    "test_games": "The games of the test, on deals that training never saw; 0 after Ctrl-C.",
    "win_pct": "The percentage of them that it won; null if there were none.",
    "ci_low": "The low end of the 95% interval of win_pct.",
    "ci_high": "The high end of the 95% interval of win_pct.",
    "fair_pct": "The percentage that it would win if all seats were equal.",
}
_TRAINING = {
    "against": "The bot that it is trained to beat; null for self-play.",
    "weights": "The version of its weights, as it stands in the params of games that they played.",
}


def training_views(games: Sequence[SimulatedGame]) -> list[View]:
    able = {game.name: game.options for game in games if game.learning_revision}
    options, comments = shared_options(able, {*_POINT, *_TRAINING})
    curve = View(
        name="training_curve",
        comment="Each training's strength against a fixed bot, as it went.",
        sql="""
            SELECT config_id, point.games, point.decisions, seconds, test_opponent, test_players,
                test_games, win_pct, ci_low, ci_high, 100 / test_players AS fair_pct
            FROM _stored.trainings_curve() AS point
            JOIN _stored.trainings_summary() USING (config_id)
            ORDER BY config_id, point.games
        """,
        columns=_POINT,
    )
    latest = View(
        name="trainings",
        comment="Each net that has been trained. players is null for one that plays all tables.",
        sql=f"""
            SELECT config_id, game, label, seats[1] AS against,
                {"".join(f"{each}, " for each in options)}point.* EXCLUDE (config_id), weights,
                seed, params, revision, is_current
            FROM configs JOIN _stored.trainings_summary() USING (config_id, games)
            JOIN training_curve AS point USING (config_id, games)
        """,
        columns={**comments, **_POINT, **_TRAINING},
    )
    return [curve, latest]
