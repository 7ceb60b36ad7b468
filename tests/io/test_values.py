import numpy as np
import pandas as pd
import pytest

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.tables.readers import read_table

EVENING = 1706725800  # 2024-01-31 18:30:00 UTC


@pytest.fixture
def column(write):
    def read(kind, cells, **options):
        path = write("key;value\n" + "".join(f"k;{cell}\n" for cell in cells))
        return read_table([path], TableOptions(**options), **{kind: {"x": "value"}})["x"].tolist()

    return read


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["1.5", "", "-2e3", "+4"], None, [1.5, np.nan, -2000, 4]),
        (["1,5", "1,234"], None, [1.5, 1.234]),
        (["0,125"], None, [0.125]),
        (["1,234.5", "2,000"], None, [1234.5, 2000]),
        (["1.234,5", "2.000"], None, [1234.5, 2000]),
        (["1\u00a0234,5"], None, [1234.5]),
        (["1,234"], ",", [1.234]),
        (["1,234"], ".", [1234]),
        (["1.234"], ",", [1234]),
    ],
)
def test_numbers(column, cells, decimal, expected):
    np.testing.assert_array_equal(column("numbers", cells, decimal=decimal), expected)


@pytest.mark.parametrize(
    ("cells", "decimal"), [(["1,234"], None), (["1,5", "2.5"], None), (["2.5"], ","), (["2,5"], ".")]
)
def test_an_unclear_decimal_mark_is_refused(column, cells, decimal):
    with pytest.raises(InputError, match="`decimal`"):
        column("numbers", cells, decimal=decimal)


@pytest.mark.parametrize("junk", ["many", "NA", "nan", "inf", "1.2.3", "#DIV/0!"])
def test_junk_is_refused_by_line(column, junk):
    with pytest.raises(InputError, match=rf"data\.csv, line 3, column 'value': '{junk}'"):
        column("numbers", ["1", junk])


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-31T18:30:00Z",
        "2024-01-31 18:30:00",
        "2024-01-31 18:30",
        "2024-01-31T19:30:00.000000000+01:00",
        "2024-01-31 18:30:00 UTC",
        "2024/01/31 18:30",
        "31/01/2024 18:30",
        "31.01.2024 18:30:00",
        "1/31/2024 6:30 PM",
        "31 Jan 2024, 18:30",
        "Wed Jan 31 18:30:00 +0000 2024",
        "Wed Jan 31 2024 19:30:00 GMT+0100",
        "Wed Jan 31 2024 13:30:00 GMT-0500 (Eastern Standard Time)",
        "31 Jan 2024 19:30 UTC+01:00",
        "January 31, 2024 at 7:30:00 PM UTC+1",
        "2024-01-31 19:30:00 GMT+1",
        "1 Feb 2024 00:00 GMT+5:30",
        "Jan 31 2024 08:30:00 (GMT-10:00)",
        f"{EVENING}",
        f"{EVENING}.0",
        f"{EVENING}000",
        f"{EVENING}000000000",
    ],
)
def test_times(column, written):
    np.testing.assert_array_equal(column("times", [written, ""]), [EVENING, np.nan])


def test_times_with_and_without_zones_may_be_mixed(column):
    assert column("times", ["2024-01-31T20:30:00+02:00", "2024-01-31 18:30:00.5"]) == [EVENING, EVENING + 0.5]


def test_typed_times(tmp_path):
    stamps = pd.to_datetime([EVENING], unit="s", utc=True)
    pd.DataFrame({"t": stamps.tz_convert("Asia/Tokyo")}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"t": stamps.tz_localize(None)}).to_excel(tmp_path / "a.xlsx", index=False)
    frame = read_table([tmp_path / "a.parquet", tmp_path / "a.xlsx"], TableOptions(), times={"t": "t"})
    assert frame["t"].tolist() == [EVENING, EVENING]


def test_day_or_month_first(column):
    february_first, january_second = 1706745600, 1704153600
    with pytest.raises(InputError, match=r"(?s)line 2.*01/02/2024.*`date_order`"):
        column("times", ["01/02/2024"])
    assert column("times", ["01/02/2024"], date_order="day-first") == [february_first]
    assert column("times", ["01/02/24"], date_order="month-first") == [january_second]
    assert column("times", ["01/02/2024", "31/01/2024 18:30"]) == [february_first, EVENING]
    with pytest.raises(InputError, match="not a time with `date_order: month-first`"):
        column("times", ["31/01/2024"], date_order="month-first")


@pytest.mark.parametrize("cells", [["45322.77"], ["20240131"], ["20240131183000"], [EVENING, EVENING * 1000]])
def test_numbers_that_may_not_be_unix_times_are_refused(column, cells):
    with pytest.raises(InputError, match="`time_unit`"):
        column("times", cells)


def test_small_numbers_are_seconds_unless_the_unit_is_set(column):
    assert column("times", [0, 1500]) == [0, 1500]
    assert column("times", [0, 45000], time_unit="ms") == [0, 45]


@pytest.mark.parametrize("junk", ["now", "18:30", "2024-13-01", "March", "31 Jan 2024 18:30 CET-1"])
def test_what_is_no_time_is_refused_by_line(column, junk):
    with pytest.raises(InputError, match=f"line 3, column 'value': '{junk}' is not a time"):
        column("times", ["2024-01-31", junk])
