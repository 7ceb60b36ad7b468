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
    if hasattr(value, "schema") or hasattr(value, "columns"):
        return pa.table(value).to_pandas(**exact)
    column = pa.chunked_array(value) if hasattr(value, "__arrow_c_stream__") else pa.array(value)
    return column.to_pandas(**exact).rename(getattr(value, "name", None) or None)
