"""The cores and memory that this process may use, which in a container are not the host's."""

_LEAST_FOR_A_WORKER = 600_000_000


def cores() -> int:
    from dask.system import cpu_count

    return int(cpu_count())


def memory_here() -> int:
    from distributed.system import memory_limit

    return int(memory_limit())


def local_workers(asked: int | None) -> int:
    """How many workers to start: unless told, one for each core that there is the memory for."""
    return asked or max(1, min(cores(), memory_here() // _LEAST_FOR_A_WORKER))


def usable_share() -> float:
    """The share of its memory at which Dask pauses a worker."""
    import dask
    import distributed  # noqa: F401  It gives the setting its default.

    return float(dask.config.get("distributed.worker.memory.pause") or 1)
