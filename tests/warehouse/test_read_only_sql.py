import signal
from pathlib import Path

import psutil
import pytest
from processes import wait_for
from stored import rows

import parlour

COPY = "COPY (SELECT 1 AS n) TO 'kept.csv'"


@pytest.fixture(autouse=True)
def _a_file_of_the_users(workspace):
    Path("kept.csv").write_text("a,b\n1,2\n")
    Path("schema.sql").write_text(f"{COPY};")
    Path("load.sql").write_text("")


@pytest.mark.parametrize(
    "query",
    [
        f"WITH x AS ({COPY}) FROM x",
        f"WITH x AS ({COPY}) FROM x; -- )",
        f"EXPLAIN ANALYZE WITH x AS ({COPY}) FROM x",
        f"WITH x AS ({COPY}) PIVOT x ON Count",
        f"SUMMARIZE WITH x AS ({COPY}) FROM x",
        "COPY (PIVOT (SELECT 1 AS a, 2 AS b) ON a USING sum(b)) TO 'kept.csv'",
        f"FROM query($$WITH x AS ({COPY}) FROM x$$)",
        f"FROM json_execute_serialized_sql(json_serialize_sql($$WITH x AS ({COPY}) FROM x$$))",
        "CALL enable_logging(storage = 'file', storage_path = 'log.csv')",
        "PRAGMA profile_output = 'kept.csv'",
        "PRAGMA import_database('.')",
    ],
)
def test_no_query_writes_a_file(cli, query):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert cli("sql", query).status == 2
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_every_way_of_reading_still_works():
    parlour.simulate("the_game", games=3)
    for query, count in {
        "FROM 'kept.csv'; -- mine": 1,
        "/* é */ SELECT a AS copy FROM read_csv('kept.csv') -- mine": 1,
        "PIVOT the_game_games ON game_index USING sum(cards_left)": 1,
        "DESCRIBE the_game_games": 3,
        "SUMMARIZE the_game_games": 3,
        "PRAGMA table_info('the_game_games')": 3,
        "CALL read_csv('kept.csv')": 1,
        "EXPLAIN ANALYZE FROM the_game_games": 1,
    }.items():
        assert len(rows(query)) == count, query
    assert rows("SELECT game_index FROM the_game_games ORDER BY 1 DESC") == [(2,), (1,), (0,)]


@pytest.mark.slow
@pytest.mark.parametrize("order", [signal.SIGINT, signal.SIGTERM])
def test_a_long_query_stops_when_told_to(processes, order):
    process = processes.parlour("sql", "SELECT sum(range) FROM range(1000000000000000)")
    process.says("every view is empty")
    watched = psutil.Process(process.pid)
    spent = watched.cpu_times().user
    wait_for(lambda: watched.cpu_times().user > spent + 1, what="the query to be under way")
    process.send_signal(order)
    process.ends_with(130, seconds=5)


@pytest.mark.parametrize("form", ["table", "json"])
def test_a_value_that_python_cannot_hold_gets_a_message(cli, form):
    result = cli("sql", "SELECT interval 1000000000 day", "--format", form)
    assert (result.status, "Cast it to VARCHAR" in result.err) == (2, True)
