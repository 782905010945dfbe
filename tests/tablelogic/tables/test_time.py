from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablelogic import FormError, InputError, Table, TableWarning, execute
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.periods import header_period
from tablelogic.tables.time_values import Grain


def table(*cells, **options):
    return Table(["x"], [[cell] for cell in cells], **options)


def settled(reading, *cells):
    return table(*cells, glossary={"columns": {"x": {"read_as": reading}}}).column("x")


def written(column):
    return [column.write(value) for value in column.values]


@pytest.mark.parametrize(
    ("cells", "grain", "english"),
    [
        (["2023 Q4", "Q1 2024", "2024-Q2", "3Q24"], Grain.QUARTER, ["Q4 2023", "Q1 2024", "Q2 2024", "Q3 2024"]),
        (["Q1", "q3"], Grain.QUARTER, ["Q1", "Q3"]),
        (["Jan", "FEBRUARY", "Sept."], Grain.MONTH, ["January", "February", "September"]),
        (["2011-12", "2012M01"], Grain.MONTH, ["December 2011", "January 2012"]),
        (["2020-W53", "2021W01"], Grain.WEEK, ["week 53 of 2020", "week 1 of 2021"]),
        (["FY20", "FY 2021"], Grain.FISCAL_YEAR, ["FY2020", "FY2021"]),
        (["1999/2000", "2010-11", "2011 - 12"], Grain.SPLIT_YEAR, ["1999/00", "2010/11", "2011/12"]),
        (["12am", "9 a.m.", "1:30 PM"], Grain.TIME_OF_DAY, ["00:00", "09:00", "13:30"]),
        (["08:15", "14:30:05"], Grain.TIME_OF_DAY, ["08:15", "14:30:05"]),
        (["2015-03-15 00:00:00", "2015-03-16"], Grain.DAY, ["15 March 2015", "16 March 2015"]),
        (["2024-03-30T00:00+01:00", "2024-04-01T00:00+02:00"], Grain.DAY, ["30 March 2024", "1 April 2024"]),
        (["2015-03-15", "15 Mar 2015 9pm"], Grain.MOMENT, ["15 March 2015 at 00:00", "15 March 2015 at 21:00"]),
        (["2024-03-01 23:30:00.25+00"], Grain.MOMENT, ["1 March 2024 at 23:30:00.25 UTC"]),
    ],
)
def test_time_is_ordered_and_written_so_that_it_reads_back(cells, grain, english):
    column = table(*cells).column("x")
    assert (column.grain, written(column)) == (grain, english)
    assert sorted(column.values) == column.values == [*map(column.read, english)]
    assert all(value.within(own) == own for value, own in zip(column.values, map(column.read, cells), strict=True))


@pytest.mark.parametrize(
    ("cells", "literal", "count"),
    [
        (["2020-03-31", "2020-04-01", "2021-01-05"], "Q1 2020", 1),
        (["2020-03-31", "2020-04-01", "2021-01-05"], "Q1", 2),
        (["2020-03-29", "2020-03-30", "2020-04-05"], "2020-W14", 2),
        (["2019-W52", "2020-W01", "2020-W53"], "2020", 2),
        (["FY2020", "FY2021"], "2021", 1),
        (["2020-03-31 11:00", "2020-04-01 11:00", "2020-04-01 12:00"], "11am", 2),
        (["2024-03-01 23:30-05:00", "2024-03-02 10:00-05:00"], "2024-03-02T04:30Z", 1),
    ],
)
def test_a_value_is_compared_on_its_own_period(cells, literal, count):
    assert execute(f"count {{ filter_eq {{ all_rows ; x ; {literal} }} }}", table(*cells)) == count


def test_a_value_may_not_be_finer_than_its_column():
    with pytest.raises(FormError, match="have no month"):
        execute("filter_eq { all_rows ; x ; March 2020 }", table("Q1 2020"))


@pytest.mark.parametrize(
    ("cells", "span"),
    [
        (["2024-02-28", "2024-02-29"], "1 day"),
        (["2024-01-01 23:50", "2024-01-02 00:10"], "20 minutes"),
        (["2024-01-01 10:00", "2024-01-03 11:00:01"], "2 days 1 hour 1 second"),
        (["2023 Q3", "2024 Q2"], "3 quarters"),
        (["Nov-23", "Jan-24"], "2 months"),
        (["2020-W52", "2021-W01"], "2 weeks"),
        (["FY19", "FY21"], "2 years"),
    ],
)
def test_differences(cells, span):
    difference = "diff { max { all_rows ; x } ; min { all_rows ; x } }"
    assert execute(difference, table(*cells)) == span
    assert execute(f"eq {{ {difference} ; {span} }}", table(*cells))


zones = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
moments = st.datetimes(datetime(1990, 1, 1), datetime(2030, 1, 1), timezones=zones).map(lambda at: at.replace(second=1))


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.tuples(moments, moments), min_size=1, max_size=3), moments)
def test_times_with_zones_compare_as_instants(rows, limit):
    both = Table(["a", "b"], [[at.isoformat() for at in row] for row in rows])
    later = f"count {{ filter_greater {{ all_rows ; a ; {limit.isoformat()} }} }}"
    assert execute(later, both) == sum(a > limit for a, _ in rows)
    firsts, seconds = zip(*rows, strict=True)
    assert execute("less { min { all_rows ; a } ; min { all_rows ; b } }", both) == (min(firsts) < min(seconds))


@pytest.mark.parametrize(
    ("cells", "reading", "values"),
    [
        (["3.10", "3.1"], ReadAs.TEXT, ["3.10", "3.1"]),
        (["7:30", "8"], ReadAs.HOURS, [27000, 28800]),
        (["08:15", "14:30"], ReadAs.MINUTES, [495, 870]),
        (["300K", "273K"], ReadAs.UNSCALED, [300, 273]),
        (["5m", "950", "2 B"], ReadAs.SCALED, [5_000_000, 950, 2_000_000_000]),
    ],
)
def test_a_reading_settles_a_column(cells, reading, values):
    column = settled(reading, *cells)
    assert column.values == values == [*map(column.read, cells)]


def test_numbers_settled_as_time():
    assert written(settled(ReadAs.TIME_OF_DAY, "911", "5", "1430")) == ["09:11", "00:05", "14:30"]
    assert settled(ReadAs.YEAR, "2001", "2017.0").grain is Grain.YEAR
    with pytest.raises(InputError, match="'x' cannot be read as 'year'"):
        settled(ReadAs.YEAR, "12")


def test_padded_minutes_and_seconds_stay_durations():
    with pytest.warns(TableWarning, match="minutes and seconds"):
        assert table("03:45", "14:10").column("x").values == [225, 850]


def test_years_before_christ_are_written_so():
    assert written(table("753 BC", "47 AD").column("x")) == ["753 BC", "47"]


def test_headers_that_are_periods():
    assert all(map(header_period, ["2019", "X2019", "2019 [YR2019]", "Jan", "Q1 2020", "2020-03", "FY21", "1/22/20"]))
    assert not any(map(header_period, ["Sales", "12", "1024", "Sales 2019", ""]))
