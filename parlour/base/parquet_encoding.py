"""Encodes tables as Parquet, in the same way on workers and in the warehouse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from parlour.base.spans import total, union


def write_parquet(table: pa.Table, sink: Path | pa.NativeFile) -> None:
    counters = [name for name in table.column_names if name == "game_index"]
    pq.write_table(
        table,
        sink,
        compression="zstd",
        row_group_size=2**18,
        write_page_checksum=True,
        write_page_index=False,  # With one, row groups could not be moved to another file.
        use_dictionary=not counters or [n for n in table.column_names if n not in counters],
        column_encoding=dict.fromkeys(counters, "DELTA_BINARY_PACKED") or None,
    )


@dataclass(frozen=True, eq=False)
class EncodedGames:
    """Some games of one configuration, a row each, as a worker sends them to be stored."""

    game: str
    config_id: str
    spans: Sequence[range]
    """The games' numbers."""
    schema: pa.Schema
    parquet: bytes

    @classmethod
    def of(
        cls,
        game: str,
        config_id: str,
        blocks: Mapping[range, Mapping[str, NDArray[np.int64]]],
    ) -> Self:
        """Encodes blocks of games in the order of their numbers. Each has its values by column."""
        spans = sorted(blocks, key=lambda span: span.start)
        ids = pa.DictionaryArray.from_arrays(np.zeros(total(spans), np.int32), [config_id])
        numbers = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        names = blocks[spans[0]]
        columns = {name: np.concatenate([blocks[span][name] for span in spans]) for name in names}
        table = pa.table({"config_id": ids, "game_index": numbers, **columns})
        write_parquet(table, sink := pa.BufferOutputStream())
        return cls(str(game), config_id, union(spans), table.schema, sink.getvalue().to_pybytes())

    @property
    def count(self) -> int:
        return total(self.spans)

    def decoded(self) -> pa.Table:
        return pq.ParquetFile(pa.BufferReader(self.parquet)).read(use_threads=False)
