"""Parquet, and the Arrow files in which the datasets library keeps a corpus."""

from collections.abc import Iterator
from typing import IO

import pyarrow
import pyarrow.parquet

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.rows import Row
from summarizers.errors import InputError

_BATCH = 8  # rows; kept small, since a text that is stored once can expand into any number of rows


def unpacked_size(stream: IO[bytes]) -> int:
    """Return the uncompressed size that the Parquet metadata declares. It counts a repeated text once."""
    try:
        metadata = pyarrow.parquet.read_metadata(stream)
    except (pyarrow.ArrowException, OSError):
        return 0  # reading it will say what is wrong
    return sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))


def columnar_rows(stream: IO[bytes], name: str, columns: Columns, *, parquet: bool) -> Iterator[Row]:
    try:
        if parquet:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            header = tuple(file.schema_arrow.names)
            batches = file.iter_batches(_BATCH, columns=list(filter(columns.reads, header)), use_threads=False)
        else:
            batches = pyarrow.ipc.open_stream(stream)
            header = tuple(batches.schema.names)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, start=1):
            yield Row(f"{name}, row {number}", header, [record.get(column) for column in header])
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError):
        raise InputError(f"{name} is damaged, cut short, or not {'Parquet' if parquet else 'Arrow'}.") from None
