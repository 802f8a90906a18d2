"""Users' own tools read the snapshot with older releases of DuckDB: see the Makefile."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stored import rows

import parlour

CLIENTS = Path(sys.prefix, "old-duckdb")
PLUG_IN = """
from pathlib import Path
from parlour.games.shut_the_box import Policy
SIGN = int(Path(__file__).with_name("table.txt").read_text())
mine = Policy(lambda choice: SIGN * choice.shut)
"""
CLIENT = """
import duckdb, json, sys
warehouse = duckdb.connect(sys.argv[1], read_only=True)
warehouse.execute("SET TimeZone = 'UTC'")
views = warehouse.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
found = {}
for query in [*(f"FROM {view}" for (view,) in views), *sys.argv[2:]]:
    result = warehouse.sql(query)
    columns = ", ".join(  # The releases' round() differ on a half, so it is not used.
        f"printf('%.6f', \\"{name}\\")" if kind == "DOUBLE" else f'to_json("{name}")::VARCHAR'
        for name, kind in zip(result.columns, map(str, result.types))
    )
    found[query] = warehouse.sql(f"SELECT {columns} FROM ({query}) ORDER BY ALL").fetchall()
print(json.dumps([duckdb.__version__, found]))
"""


@pytest.fixture(scope="module")
def read_with(tmp_path_factory):
    place = tmp_path_factory.mktemp("old") / "results"
    shutil.copytree(Path(__file__).with_name("format-1"), place)
    parlour.simulate("liars_dice", seats="odds+odds+odds", games=100, workspace=place)
    parlour.solve("liars_dice", dice=[1, 2], opponent_dice=[1, 2], faces=2, workspace=place)
    parlour.simulate("spoof", strategy="solved", players=2, games=100, workspace=place)
    parlour.exploit("liars_dice", "odds", dice=1, faces=2, games=100, workspace=place)
    parlour.train("liars_dice", dice=1, faces=2, games=20, workspace=place)
    for game in ("kuhn_poker", "leduc_poker"):
        parlour.simulate(game, strategy="random", games=100, workspace=place)
    parlour.exploit("kuhn_poker", "random", workspace=place)
    parlour.playtest("kuhn_poker", strategy="random", games=100, workspace=place)
    place.with_name("table.txt").write_text("1")
    place.with_name("mine.py").write_text(PLUG_IN)
    bots = "greedy", f"{place.with_name('mine.py')}:mine"
    for entrants in (bots, (*bots, "random")):  # The newcomer is news.
        parlour.tournament("shut_the_box", *entrants, games=100, workspace=place)
    queries = ["SELECT wilson_low(1, 10) AS a, wilson_high(1, 10) AS b, mean_margin(3, 4, 9) AS c"]
    for game, metric in [("the_game", "perfect_pct"), ("liars_dice", "mean_rounds")]:
        played = f"SELECT config_id FROM configs WHERE game = '{game}' AND kind = 'simulate'"
        a, b = rows(f"{played} AND games > 0", place)[:2]
        queries.append(f"FROM compare('{a[0]}', '{b[0]}')")
        queries.append(f"FROM compare((SELECT '{a[0]}'), (SELECT '{b[0]}'), metric := '{metric}')")

    def read(path):
        command = [sys.executable, "-c", CLIENT, place / "warehouse.duckdb", *queries]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))

    return read, read("")[1]


@pytest.mark.slow
@pytest.mark.parametrize("release", ["1.2", "1.3", "1.4", "1.5"])
def test_every_view_and_macro_gives_the_same_rows(read_with, release):
    read, expected = read_with
    assert [query for query, found in expected.items() if not found] == []
    [folder] = CLIENTS.glob(f"{release}.*")
    assert read(str(folder)) == [folder.name, expected]
