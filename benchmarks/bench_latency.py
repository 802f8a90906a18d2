"""How long a user waits for the everyday commands, once the kernels are compiled."""

from commands import parlour, quickest, scratch
from measuring import report


def main() -> None:
    with scratch():
        parlour("run", "baseline")
        report("parlour --help", quickest("--help"), "s", most=1)
        report("parlour sql", quickest("sql", "FROM the_game_summary"), "s", most=1)
        wide = "FROM the_game_games JOIN the_game_summary USING (config_id) LIMIT 1000"
        report("parlour sql, a wide table of 1,000 rows", quickest("sql", wide), "s", most=1)
    with scratch():
        seconds = parlour("simulate", "the_game", "players=2,3", "games=1000").seconds
        report("a small parlour simulate", seconds, "s", most=3)
    with scratch():
        report(
            "parlour run baseline, nothing stored", parlour("run", "baseline").seconds, "s", most=45
        )
