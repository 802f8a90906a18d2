"""What `searcher` wins for the CPU time that it takes. It also draws that for the manual."""

from pathlib import Path

from commands import scratch
from measuring import report

import parlour
from parlour.games import Chart
from parlour.reports.figures import figure_of, house_style
from parlour.reports.plots import plot_from

FIGURE = Path(__file__).parents[1] / "docs" / "search-figure.png"
LAST_CARDS, GAMES = [0, 15, 25, 35, 50, 65], 200
KEYS = {"players": 4, "min_play": 3, "seed": 2027, "workers": 1, "workspace": "results"}
CHART = Chart(
    title="Perfect games against CPU time",
    kind="lines",
    sql=f"""
        SELECT (params ->> '$.strategy.last_cards')::INT AS last_cards, cpu_seconds / {GAMES} AS x,
            perfect_pct AS y, perfect_pct_ci_low AS low, perfect_pct_ci_high AS high
        FROM the_game_summary JOIN run_configs USING (config_id)
        WHERE games_after - games_before = {GAMES} ORDER BY last_cards
    """,
    x="CPU seconds a game",
    y="Perfect games (%)",
    caption=f"searcher with last_cards = {', '.join(map(str, LAST_CARDS))}, for four players and "
    f"min_play=3. Each point is the same {GAMES} deals, with its 95% interval.",
)


def main() -> None:
    with scratch():
        parlour.simulate("the_game", strategy="searcher", games=1, **KEYS)  # Compiles.
        searcher = {"name": "searcher", "last_cards": LAST_CARDS}
        parlour.simulate("the_game", strategy=searcher, games=GAMES, **KEYS | {"workspace": "all"})
        rows = parlour.sql(CHART.sql, workspace="all").to_dict("records")
    for row in rows:
        report(f"last_cards={row['last_cards']}, at {row['x']:.3f} s a game", row["y"], "% won")
    with house_style():
        figure_of(plot_from(CHART, rows), {}, title="The Game").savefig(FIGURE, dpi=100)
