import linecache
from collections import namedtuple

import pytest

from parlour.games.compiler import disk_cache


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.base.user_cache.cache_folder", lambda: tmp_path)


def is_found_in_the_cache():
    kernel = disk_cache.cached_kernel(double, "key")
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.mark.parametrize(
    "torn",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + bytes(64) + data[len(data) // 2 + 64 :],
    ],
    ids=["empty", "halved", "with a hole"],
)
def test_a_torn_file_is_compiled_again_and_mended(tmp_path, torn):
    assert [is_found_in_the_cache(), is_found_in_the_cache()] == [False, True]
    [file] = tmp_path.rglob("*.z")
    file.write_bytes(torn(file.read_bytes()))
    assert [is_found_in_the_cache(), is_found_in_the_cache()] == [False, True]


def test_another_cpu_has_files_of_its_own(tmp_path, monkeypatch):
    is_found_in_the_cache()
    codegen = type(disk_cache.cpu_target.target_context.codegen())
    monkeypatch.setattr(codegen, "magic_tuple", lambda _: ("another", "processor", ""))
    monkeypatch.setattr(disk_cache, "_cpu_key", disk_cache._cpu_key.__wrapped__)
    is_found_in_the_cache()
    assert len({file.parent for file in tmp_path.rglob("*.z")}) == 2


@pytest.mark.parametrize("is_source_kept", [True, False], ids=["a notebook", "a prompt"])
def test_a_function_with_no_file_is_compiled_anew_once_edited(monkeypatch, is_source_kept):
    def result_of(source):
        if is_source_kept:
            monkeypatch.setitem(linecache.cache, "<cell>", (0, None, [source], "<cell>"))
        exec(compile(source, "<cell>", "exec"), names := {"__name__": __name__})
        return disk_cache.cached_kernel(names["answer"], "key")()

    assert [result_of(f"def answer(): return {number}") for number in (1, 2)] == [1, 2]


def test_tuples_of_one_name_with_other_fields_are_told_apart():
    def first(pair):
        return pair.a

    pairs = [namedtuple("Pair", fields)(1, 2.0) for fields in ("a b", "b a")]
    assert [disk_cache.cached_kernel(first, "key")(pair) for pair in pairs] == [1, 2]
