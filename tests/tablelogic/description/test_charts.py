from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import DELIVERIES, LEAGUE
from tablelogic import Table, claims, describe, parse
from tablelogic.description.charts import CHARTS, chart_of
from tablelogic.description.charts.axes import axis_over
from tablelogic.description.charts.shapes import MOST_POINTS
from tablelogic.execution.strict import StrictEvaluator


def chart(form, table):
    root, evaluator = parse(form).root, StrictEvaluator(table)
    assert evaluator.evaluate(root) is True
    return chart_of(root, evaluator)


def both(*parts):
    return parts[0] if len(parts) == 1 else f"and {{ {parts[0]} ; {both(*parts[1:])} }}"


def peak_of(column, value, place, where, median):
    return both(
        f"eq {{ max {{ all_rows ; {column} }} ; {value} }}",
        f"eq {{ hop {{ argmax {{ all_rows ; {column} }} ; {place} }} ; {where} }}",
        f"eq {{ median {{ all_rows ; {column} }} ; {median} }}",
    )


def test_every_kind_of_claim_has_an_entry():
    assert set(CHARTS) == {*claims._FINDINGS, *claims._KINDS}


def test_bars_start_at_zero_and_mark_the_named_group():
    table = Table(["City", "Profit"], [["Leeds", 20], ["York", 10], ["Leeds", 10], ["Hull", -10], ["York", 0]])
    groups = "group_sum { all_rows ; City ; Profit }"
    name, figure = f"hop {{ argmax {{ {groups} ; Profit }} ; City }}", f"max {{ {groups} ; Profit }}"
    drawn = chart(both(f"eq {{ {name} ; Leeds }}", f"eq {{ {figure} ; 30 }}"), table)
    assert [(item.label, item.text, item.is_marked, span.start, span.length) for item, span in drawn.bars] == [
        ("Leeds", "30", True, 25, 75),
        ("York", "10", False, 25, 25),
        ("Hull", "-10", False, 0, 25),
    ]


def test_a_rate_is_a_part_of_the_whole():
    table = Table(["Order", "Late"], [[f"A{row}", "no" if row else "yes"] for row in range(4)])
    share = "share { count { filter_eq { all_rows ; Late ; yes } } ; count { all_rows } }"
    ((item, span),) = chart(f"eq {{ {share} ; 25% }}", table).bars
    assert (item.text, span.start, span.length) == ("25%", 0, 25)


def test_a_line_is_to_scale_in_time_and_says_when_it_leaves_out_zero():
    table = Table(["Year", "Sales"], [[2010, 104], [2000, 100], [2001, 102], [2008, 108]])
    drawn = chart(peak_of("Sales", 108, "Year", 2008, 103), table)
    assert drawn.path == [(0, 0), (10, 25), (80, 100), (100, 50)]
    assert [callout[:3] for callout in drawn.callouts] == [("108 (2008)", 80, 100)]
    assert drawn.levels == [(0, 100, 37.5)]
    assert "does not start at zero" in drawn.note


def test_a_shift_shows_each_average_over_its_own_years():
    table = Table(["Year", "Sales"], [[2000, 1], [2001, 3], [2002, 10], [2003, 6], [2004, 8]])
    before, after = (f"avg {{ filter_{test} {{ all_rows ; Year ; 2002 }} ; Sales }}" for test in ("less", "greater_eq"))
    drawn = chart(both(f"eq {{ {before} ; 2 }}", f"eq {{ {after} ; 8 }}", f"less {{ {before} ; {after} }}"), table)
    assert drawn.levels == [(0, 50, 20), (50, 50, 80)]


def test_a_long_line_is_thinned_but_keeps_its_extremes():
    rows = [[1000 + step, {321: 100, 654: 0}.get(step, 50)] for step in range(1000)]
    drawn = chart(peak_of("Sales", 100, "Year", 1321, 50), Table(["Year", "Sales"], rows))
    assert len(drawn.path) <= MOST_POINTS + 2
    assert {up for _, up in drawn.path} == {0, 50, 100}


def test_a_histogram_counts_every_row():
    table = Table(["Price"], [[price] for price in [*range(50), 0, 1, 2, 3, 100]])
    drawn = chart("and { eq { min { all_rows ; Price } ; 0 } ; eq { max { all_rows ; Price } ; 100 } }", table)
    assert sum(column.height for column in drawn.columns) * int(drawn.y_ticks[-1].text) == 100 * 55
    assert {callout.text: callout.x for callout in drawn.callouts} == {"lowest 0": 0, "highest 100": 100}


def test_a_scatter_says_that_it_is_a_sample():
    table = Table(["Price", "Weight"], [[row, 2 * row] for row in range(1000)])
    drawn = chart("eq { correlation { all_rows ; Price ; Weight } ; 1 }", table)
    assert len(drawn.dots) == MOST_POINTS
    assert all(across == up for across, up in drawn.dots)
    assert f"of which {MOST_POINTS} are drawn" in drawn.note


@pytest.mark.parametrize("path", [DELIVERIES, LEAGUE])
def test_the_first_statements_of_the_examples_have_charts(path):
    evaluator = StrictEvaluator(table := Table.read(path))
    assert all(chart_of(statement.form.root, evaluator).alternative for statement in describe(table, 6))


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5),
    st.integers(-320, 320) | st.integers(-3, 3),
    st.sampled_from([None, str]),
)
def test_an_axis_holds_its_amounts_and_has_few_distinct_ticks(digits, exponent, write_duration):
    amounts = [Decimal(one).scaleb(exponent) for one in digits]
    axis = axis_over(amounts, write_duration)
    assert all(0 <= axis.place(amount) <= 100 for amount in amounts)
    assert len({tick.text for tick in axis.ticks}) == len(axis.ticks) <= 6
