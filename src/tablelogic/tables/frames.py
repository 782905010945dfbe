"""A data frame's header and rows: pandas' by its own interface, which knows the index, and any other's by Arrow's."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError
from tablelogic.tables.dates import YEAR
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import MAX_ROWS, require_size

ROW_NUMBERS = re.compile(r"__index_level_\d+__")  # pandas' unnamed index, once stored


def is_frame(source: Any) -> bool:
    return any(hasattr(type(source), name) for name in ("__arrow_c_stream__", "reset_index", "collect", "with_format"))


def frame_grid(frame: Any) -> Grid:
    if hasattr(type(frame), "reset_index"):
        return _from_pandas(frame)
    if hasattr(type(frame), "with_format"):  # datasets
        return arrow_grid(_collect(_dataset_batches(frame)))
    if not hasattr(type(frame), "__arrow_c_stream__"):  # lazy
        frame = frame.head(MAX_ROWS + 1).collect()
    if type(frame).__module__.startswith("polars"):
        frame = _without_wide_integers(frame)
    import pyarrow

    try:
        batches = pyarrow.RecordBatchReader.from_stream(frame)
    except pyarrow.ArrowInvalid:  # a single column
        return arrow_grid(pyarrow.table({getattr(frame, "name", "") or "value": pyarrow.chunked_array(frame)}))
    return arrow_grid(_collect(pyarrow.table(batch) for batch in batches) or batches.schema.empty_table())


def arrow_grid(content: Any) -> Grid:
    import pyarrow

    name = ""
    try:
        if content.schema.pandas_metadata:  # only pandas can restore its indexes and periods
            return _from_pandas(content.to_pandas(integer_object_nulls=True, timestamp_as_object=True))
        columns = []
        for name, column in zip(content.column_names, content.columns, strict=True):
            if pyarrow.types.is_floating(column.type) and column.type.bit_width < 64:
                columns.append((name, _narrow_floats(column.to_numpy())))
            elif not (ROW_NUMBERS.fullmatch(name) and pyarrow.types.is_integer(column.type)):
                columns.append((name, column.to_pylist()))
    except InputError:
        raise
    except (OverflowError, ValueError) as error:
        place = f"the column {name!r}" if name else "a column"
        raise InputError(f"{place} cannot be read ({error}). Dates must lie in the years 1 to 9999.") from None
    return _grid(columns)


def parquet_metadata(path: Path) -> Any:
    import pyarrow
    from pyarrow import parquet

    try:
        return parquet.read_metadata(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from None


def column_needing_pandas(metadata: Any) -> str | None:
    """Return the name of a column of periods or durations, which Parquet holds as bare integers."""
    for field in metadata.schema.to_arrow_schema():
        if "duration" in str(field.type) or "pandas." in f"{field.type} {field.metadata}":
            return str(field.name)
    return None


def _without_wide_integers(frame: Any) -> Any:
    """Write Polars' 128-bit integers as text, since Arrow has no type for them."""
    frame = frame.to_frame(frame.name or "value") if hasattr(frame, "to_frame") else frame
    return frame.cast({name: str for name, kind in frame.schema.items() if str(kind).endswith("Int128")})


def _collect(parts: Iterable[Any]) -> Any:
    """Join Arrow tables, or return None if there are none. It stops at the limit, since a query may have no end."""
    import pyarrow

    kept, rows = [], 0
    for part in parts:
        kept.append(part)
        require_size(rows := rows + part.num_rows, part.num_columns)
    return pyarrow.concat_tables(kept) if kept else None


def _dataset_batches(dataset: Any) -> Iterable[Any]:
    if isinstance(dataset, dict):
        raise InputError(f"this dataset has splits ({', '.join(dataset)}). Pass one of them.")
    import pyarrow

    labels = {name: feature.names for name, feature in (dataset.features or {}).items() if hasattr(feature, "names")}
    empty = True
    for batch in dataset.with_format("arrow").iter(10_000):
        for name, names in labels.items():  # a class is stored as its number, and -1 where there is none
            classes = [None if number is None or number < 0 else names[number] for number in batch[name].to_pylist()]
            batch = batch.set_column(batch.column_names.index(name), name, pyarrow.array(classes, pyarrow.string()))
        empty = False
        yield batch
    if empty:
        yield pyarrow.table({name: [] for name in dataset.column_names or ()})


def _from_pandas(frame: Any) -> Grid:
    index, columns = frame.index, []
    has_labels = any(name is not None for name in index.names) or index.dtype.kind not in "iu"
    if frame.ndim == 1:
        has_labels = has_labels or index.tolist() != list(range(len(index)))
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    require_size(*frame.shape)
    if has_labels or (len(index) and all(YEAR.fullmatch(str(label)) for label in index)):
        for level, name in enumerate(index.names):
            labels = _pandas_cells(index.get_level_values(level))
            if name is None or name not in list(frame.columns):
                columns.append((name or ("index" if index.nlevels == 1 else f"level_{level}"), labels))
            elif labels != _pandas_cells(frame[name]):
                columns.append((f"{name} (index)", labels))
    for name, column in frame.items():
        columns.append((" ".join(map(str, name)) if isinstance(name, tuple) else name, _pandas_cells(column)))
    return _grid(columns)


def _pandas_cells(column: Any) -> list[Any]:
    # Nullable and sparse types each have their own name for the type that they store.
    dtype = column.dtype
    stored = getattr(dtype, "numpy_dtype", dtype.subtype if dtype.name.startswith("Sparse") else dtype)
    if stored.kind == "f" and stored.itemsize < 8:
        return _narrow_floats(column.to_numpy(stored, na_value=float("nan")))
    return [None if absent else cell for cell, absent in zip(column.tolist(), column.isna().tolist(), strict=True)]


def _narrow_floats(array: Any) -> list[float]:
    """Widen floats through their text. Directly, a float32's 0.1 would become 0.100000001490116."""
    return list(map(float, array.astype(str)))


def _grid(columns: list[tuple[Any, list[Any]]]) -> Grid:
    return Grid([name for name, _ in columns], list(zip(*(cells for _, cells in columns), strict=True)))
