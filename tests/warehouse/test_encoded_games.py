"""Games that workers have encoded are stored without being decoded, and read like any others."""

import json
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from stored import result_files

from parlour.base import EncodedGames
from parlour.warehouse import GamesKind, Workspace
from parlour.warehouse.files import Writer, games_kept, kept_games, merge_files, prune_files, thrift
from parlour.warehouse.files.parquet import read_file

KIND, LARGE = GamesKind("the_game"), 2**16
SPANS = {"a": [range(5), range(5, 5 + LARGE), range(10**6, 10**6 + 2**18 + 7)], "b": [range(LARGE)]}
CHECK = """
    SELECT config_id, count(*), count(DISTINCT game_index), bool_and(score = game_index * 7 % 99)
    FROM read_parquet($files) WHERE game_index != 3 GROUP BY ALL ORDER BY ALL
"""
WHOLE = [("a", LARGE + 2**18 + 11, LARGE + 2**18 + 11, True), ("b", LARGE - 1, LARGE - 1, True)]


def piece(config_id, span, game="the_game", column="score"):
    return EncodedGames.of(
        game, config_id, {span: {column: np.arange(span.start, span.stop) * 7 % 99}}
    )


@pytest.fixture
def writer(tmp_path):
    workspace = Workspace(tmp_path / "results", pytest.fail)
    workspace.create()
    writer = Writer(workspace)
    for config_id, spans in SPANS.items():
        for span in reversed(spans):
            writer.add_games(piece(config_id, span))
    return writer


def files(writer):
    return [str(file) for file in result_files(writer.workspace.root, KIND.name)]


def checked(writer):
    return duckdb.execute(CHECK, {"files": files(writer)}).fetchall()


def test_large_pieces_are_copied_into_one_file_and_small_ones_share_a_row_group(writer):
    writer.add_games(piece("c", range(3, 4)))
    writer.flush()
    [file] = map(Path, files(writer))
    footer = pq.read_metadata(file)
    sizes = [footer.row_group(n).num_rows for n in range(footer.num_row_groups)]
    assert sizes == [6, LARGE, 2**18, 7, LARGE]
    sent = piece("b", range(LARGE)).parquet
    assert sent[4 : -8 - int.from_bytes(sent[-8:-4], "little")] in file.read_bytes()
    assert checked(writer) == WHOLE
    assert pq.read_table(file, page_checksum_verification=True) == read_file(file, KIND.KEY)
    held = {"a": [range(5 + LARGE), SPANS["a"][2]], "b": SPANS["b"], "c": [range(3, 4)]}
    assert games_kept(writer.workspace, [KIND]) == held


def test_such_a_file_is_merged_and_pruned_like_any_other(writer):
    writer.flush()
    writer.add_games(piece("b", range(LARGE)))
    writer.flush()
    merge_files(writer.workspace)
    assert checked(writer) == WHOLE
    prune_files(writer.workspace, ["a"], games_only=True)
    assert checked(writer) == WHOLE[1:]


def test_other_games_and_other_columns_get_files_of_their_own(writer):
    writer.add_games(piece("c", range(LARGE), game="spoof"))
    writer.add_games(piece("d", range(LARGE), column="turns"))
    writer.flush()
    assert sorted(pq.read_schema(file).names[2] for file in files(writer)) == ["score", "turns"]
    assert games_kept(writer.workspace, [GamesKind("spoof")]) == {"c": [range(LARGE)]}


def test_a_flush_that_failed_midway_stores_no_game_twice(writer, monkeypatch):
    def add_one_file(*arguments):
        if files(writer):
            raise OSError("the disk is full")
        add_file(*arguments)

    add_file = kept_games.add_file
    monkeypatch.setattr(kept_games, "_FULL", LARGE)
    with monkeypatch.context() as full_disk:
        full_disk.setattr(kept_games, "add_file", add_one_file)
        with pytest.raises(OSError, match="full"):
            writer.flush()
    writer.flush()
    assert (len(files(writer)), checked(writer)) == (3, WHOLE)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["1.2", "1.5"])
def test_older_releases_of_duckdb_read_it(writer, release):
    writer.flush()
    [folder] = Path(sys.prefix, "old-duckdb").glob(f"{release}.*")
    query = CHECK.replace("$files", str(files(writer)))
    client = f"import duckdb, json; print(json.dumps(duckdb.sql({query!r}).fetchall()))"
    command, settings = [sys.executable, "-c", client], os.environ | {"PYTHONPATH": str(folder)}
    assert json.loads(subprocess.check_output(command, env=settings)) == list(map(list, WHOLE))


def fields(structs):
    values = {
        thrift.BYTE: st.binary(min_size=1, max_size=1),
        thrift.I32: st.integers(-(2**31), 2**31 - 1),
        thrift.I64: st.integers(-(2**63), 2**63 - 1),
        thrift.DOUBLE: st.binary(min_size=8, max_size=8),
        thrift.BINARY: st.binary(max_size=200),
        thrift.STRUCT: structs,
    }
    lists = (
        st.builds(thrift.Items, st.just(n), st.lists(own, max_size=20)) for n, own in values.items()
    )
    values |= {thrift.TRUE: st.none(), thrift.FALSE: st.none(), thrift.LIST: st.one_of(*lists)}
    field = st.one_of(*(st.builds(thrift.Field, st.just(n), own) for n, own in values.items()))
    return st.dictionaries(st.integers(1, 40), field, max_size=5)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(fields(fields(st.just({}))))
def test_any_struct_reads_as_it_was_written_and_is_refused_if_cut_short(struct):
    written = thrift.struct_bytes(struct)
    assert thrift.read_struct(BytesIO(written)) == struct
    with pytest.raises(ValueError, match="cut short"):
        thrift.read_struct(BytesIO(written[:-1]))


def test_a_footer_of_arrows_is_written_again_to_the_byte():
    table = pa.table({f"column {n}": [n - 9.5, None] for n in range(20)} | {"text": ["a", "b"]})
    pq.write_table(table, file := BytesIO(), row_group_size=1)
    whole = file.getvalue()
    footer = whole[-8 - int.from_bytes(whole[-8:-4], "little") : -8]
    assert thrift.struct_bytes(thrift.read_struct(BytesIO(footer))) == footer
