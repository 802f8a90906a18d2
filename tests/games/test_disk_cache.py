import pytest

from parlour.games.compiler import disk_cache


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "cache_folder", lambda: tmp_path)


def is_found_in_the_cache():
    kernel = disk_cache.cached_kernel(double, "key")
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "torn",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + bytes(64) + data[len(data) // 2 + 64 :],
    ],
    ids=["empty", "halved", "with a hole"],
)
def test_a_torn_file_is_compiled_again_and_mended(tmp_path, ending, torn):
    assert [is_found_in_the_cache(), is_found_in_the_cache()] == [False, True]
    [file] = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(torn(file.read_bytes()))
    assert [is_found_in_the_cache(), is_found_in_the_cache()] == [False, True]


def test_another_cpu_has_files_of_its_own(tmp_path, monkeypatch):
    is_found_in_the_cache()
    codegen = type(disk_cache.cpu_target.target_context.codegen())
    monkeypatch.setattr(codegen, "magic_tuple", lambda _: ("another", "processor", ""))
    monkeypatch.setattr(disk_cache, "_cpu_key", disk_cache._cpu_key.__wrapped__)
    is_found_in_the_cache()
    assert len({file.parent for file in tmp_path.rglob("*.nbi")}) == 2
