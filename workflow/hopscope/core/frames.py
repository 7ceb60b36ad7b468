"""Other libraries' tables as pandas', through Arrow's interchange."""

from typing import Any

import pandas as pd
import pyarrow as pa


def as_pandas(value: Any) -> Any:
    """A table of pyarrow, polars or the like as a DataFrame, a column as a Series, and all else as it is."""
    is_arrow = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
    if not is_arrow or isinstance(value, pd.DataFrame | pd.Series):
        return value
    # As floats, which is what pandas makes of integers beside a blank, long ids would be rounded.
    exact = {"integer_object_nulls": True, "date_as_object": False}
    if hasattr(value, "get_columns"):
        return pd.DataFrame({column.name: as_pandas(column) for column in value.get_columns()})
    if hasattr(value, "schema") or hasattr(value, "columns"):
        table = pa.table(value)
        fields = [field.with_type(_without_views(field.type)) for field in table.schema]
        return table.cast(pa.schema(fields, table.schema.metadata)).to_pandas(**exact)
    try:
        column = pa.chunked_array(value) if hasattr(value, "__arrow_c_stream__") else pa.array(value)
        series = column.cast(_without_views(column.type)).to_pandas(**exact)
    except pa.ArrowException:  # a type that Arrow or pandas lacks, such as polars' Int128
        series = pd.Series(value.to_list() if hasattr(value, "to_list") else value.to_pylist(), dtype=object)
    return series.rename(getattr(value, "name", None) or None)


def _without_views(kind: pa.DataType) -> pa.DataType:
    """The type with plain text in place of polars' views, which pandas cannot take inside lists."""
    if pa.types.is_large_list(kind) or pa.types.is_list(kind):
        return pa.large_list(_without_views(kind.value_type))
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _without_views(kind.value_type), kind.ordered)
    return pa.large_string() if pa.types.is_string_view(kind) else kind
