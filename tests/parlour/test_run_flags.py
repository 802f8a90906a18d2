"""Every command that makes a block, and its function, is told alike where to do the work."""

from pathlib import Path

import pytest
from prefect_api import ask

import parlour

CALLS = {
    "simulate": (["shut_the_box"], {"games": 20}),
    "solve": (["kuhn_poker"], {"iterations": 10}),
    "compare": (["shut_the_box", "greedy", "random"], {"games": 20}),
    "tournament": (["shut_the_box", "greedy", "random"], {"games": 20}),
    "tune": (["the_game", "simple"], {"strategy.reach": "1..2", "games": 20}),
    "train": (["liars_dice"], {"dice": 1, "games": 100}),
    "exploit": (["kuhn_poker", "random"], {}),
    "playtest": (["kuhn_poker"], {"strategy": "random", "games": 20}),
    "card": (["shut_the_box"], {"games": 20}),
}
QUICK = ("simulate", "compare", "card")
MISTAKES = [
    ({"workers": 0}, "workers must be"),
    ({"scheduler": "nonsense"}, "tcp://HOST:PORT"),
    ({"cluster": "absent.toml"}, "absent.toml: cannot be read"),
    ({"cluster": "absent.toml", "workers": 1}, "only one of cluster, workers and scheduler"),
    ({"wait_for_workers": "soon"}, "wait_for_workers"),
]


@pytest.mark.parametrize(
    "name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in CALLS]
)
@pytest.mark.usefixtures("no_report")
def test_the_flags_say_where_the_work_is_done(cli, workspace, servers, shared_dask, name):
    words, keys = CALLS[name]
    output = {"output": "card.txt"} if name == "card" else {}

    def command(**flags):
        typed = (f"--{flag.replace('_', '-')}={v}" for flag, v in (flags | output).items())
        return cli(name, *words, *(f"{key}={value}" for key, value in keys.items()), *typed)

    def function(**flags):
        return getattr(parlour, name)(*words, **keys, **output, **flags)

    def flow_runs():
        return ask(servers.api_url, "flow_runs/count")

    for flags, said in MISTAKES:
        result = command(**flags)
        assert (result.status, said in result.err) == (2, True), result.err
        with pytest.raises(parlour.BadInput, match=said):
            function(**flags)
    assert not workspace.exists()

    before, named = flow_runs(), {"scheduler": shared_dask.scheduler_address}
    assert command(**named, wait_for_workers="1m").status == 0
    on_the_cluster = function(**named)
    assert flow_runs() == before + 2
    if name not in ("tune", "train"):  # DASK_SCHEDULER_ADDRESS is set, and is not for these.
        in_threads = function(workspace="other")
        assert flow_runs() == before + 2
        if output:
            assert in_threads == on_the_cluster == Path("card.txt")
            assert "Shut the Box. Rules of thumb" in in_threads.read_text()
        else:
            assert list(in_threads) == list(on_the_cluster)
            assert len(in_threads) == len(on_the_cluster) > 0
