"""No reply can switch off a rule of search/pooling.py. Each table shows one rule, and says how to see it hold."""

from functools import cache
from itertools import accumulate, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablelogic import Table, compare
from tablelogic.glossary.meanings import Aggregate, Role
from tablelogic.search.pooling import pools_of
from tablelogic.suggestion.review import review, with_entries

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")

rng, ROWS = Random(1), range(72)
YEARS = [2000 + row // 3 for row in ROWS]
DAYS = [f"2024-03-{1 + row // 3:02}" for row in ROWS]


def numbers(low, high, count=72):
    return [rng.randrange(low, high) for _ in range(count)]


def thrice(values):
    return [value for value in values for _ in range(3)]


def uses(table, header):
    return [(pool, pool.measures[header]) for pool in pools_of(table) if header in pool.measures]


def sums_of(table, header):
    return [pool for pool, measure in uses(table, header) if measure.aggregate is Aggregate.SUM]


def is_kept_apart(header, by):
    return lambda table: all(by in pool.fixed for pool, _ in uses(table, header))


def is_never(header, *aggregates):
    return lambda table: all(measure.aggregate not in aggregates for _, measure in uses(table, header))


def leaves_out_totals(table):
    return all(("region", "not_eq", "All") in pool.conditions for pool in pools_of(table))


def is_summed_by_direction(table):
    return all("side" in pool.fixed for pool in sums_of(table, "amount"))


def is_a_stock(table):
    aggregates = {one.aggregate for _, one in uses(table, "population")}
    return Aggregate.SUM not in aggregates and (
        Aggregate.STOCK not in aggregates or table.glossary.key == ("year", "town")
    )


tries, hits = numbers(200, 900), numbers(20, 190)
CASES = {
    "totals": (
        {"year": YEARS, "region": ["North", "South", "All"] * 24, "sales": numbers(10, 900)},
        leaves_out_totals,
    ),
    "duplicates": (
        {"order_id": [5000 + 7 * (row % 60) for row in ROWS], "sales": (numbers(1, 30, 60) * 2)[:72]},
        lambda table: not pools_of(table)[0].counts_rows and is_never("sales", Aggregate.SUM)(table),
    ),
    "repeated figure": (
        {"order_id": thrice(range(5000, 5168, 7)), "shipping": thrice(numbers(100, 900, 24)), "qty": numbers(1, 50)},
        lambda table: not uses(table, "shipping"),
    ),
    "figure of the day": (
        {"date": DAYS, "till": ["A", "B", "C"] * 24, "ftf": thrice(numbers(100, 900, 24))},
        is_never("ftf", Aggregate.SUM, Aggregate.STOCK),
    ),
    "currencies": (
        {"currency": ["USD", "JPY", "EUR"] * 24, "pay": numbers(100, 900)},
        is_kept_apart("pay", "currency"),
    ),
    "directions": ({"side": ["debit", "credit"] * 36, "amount": numbers(10, 900)}, is_summed_by_direction),
    "variables": (
        {"year": YEARS, "indicator": ["Births", "Exports", "Rainfall"] * 24, "value": numbers(10, 900)},
        is_kept_apart("value", "indicator"),
    ),
    "magnitudes": (
        {"probe": ["alpha", "beta", "gamma"] * 24, "rdg": [x * 1000 ** (i % 3) for i, x in enumerate(numbers(40, 90))]},
        is_kept_apart("rdg", "probe"),
    ),
    "rates": (
        {"tries": tries, "hits": hits, "hit rate": [round(a / b, 4) for a, b in zip(hits, tries, strict=True)]},
        lambda table: all(pool.rates.get("hit rate") == ("hits", "tries") for pool, _ in uses(table, "hit rate")),
    ),
    "running total": (
        {"year": list(range(1950, 2022)), "cml": list(accumulate(numbers(5, 90)))},
        is_never("cml", Aggregate.SUM),
    ),
    "rank": (
        {"rank": rng.sample(range(1, 73), 72), "score": numbers(1, 900)},
        is_never("rank", Aggregate.SUM, Aggregate.STOCK, Aggregate.MEAN),
    ),
    "stock": ({"year": YEARS, "town": ["Ayr", "Hull", "York"] * 24, "population": numbers(9000, 90000)}, is_a_stock),
    "void rows": (
        {"status": ["Paid", "Paid", "Cancelled"] * 24, "revenue": numbers(10, 900)},
        lambda table: all(("status", "not_eq", "Cancelled") in pool.conditions for pool in sums_of(table, "revenue")),
    ),
}


@cache
def table_of(case):
    return Table(CASES[case][0])


def fields_for(case):
    columns = CASES[case][0]
    return {
        "role": [role.value for role in Role],
        "aggregate": [aggregate.value for aggregate in Aggregate],
        "unit": ["$", "kg", "%", "K"],
        "counted": ["things"],
        "name": ["country", "takings"],
        "totals": [[], *([str(cells[0])] for cells in columns.values())],
        "derived_from": [[], *([header] for header in columns)],
        "period": ["2020"],
        "read_as": ["text"],
    }


def holds_after(case, reply):
    table = table_of(case)
    return CASES[case][1](with_entries(table, review(reply, table.header, [table])[0]))


@pytest.mark.parametrize("case", CASES)
def test_no_role_with_any_other_key_switches_a_rule_off(case):
    headers = list(CASES[case][0])
    assert CASES[case][1](table_of(case))
    others = [{"aggregate": "sum"}, {"aggregate": "stock", "counted": "things"}, {"aggregate": "mean", "unit": "$"}]
    for header, role, fields in product(headers, Role, others):
        reply = {"columns": dict.fromkeys(headers, fields) | {header: fields | {"role": role.value}}}
        assert holds_after(case, reply), reply


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=25)
@given(st.data())
def test_no_reply_switches_a_rule_off(case, data):
    headers = st.sampled_from(list(CASES[case][0]))
    entry = st.fixed_dictionaries({}, optional={key: st.sampled_from(one) for key, one in fields_for(case).items()})
    facts = {"rows": st.sampled_from(["order", "payment"]), "key": st.lists(headers), "label": headers, "time": headers}
    assert holds_after(
        case, data.draw(st.fixed_dictionaries({"columns": st.dictionaries(headers, entry)}, optional=facts))
    )


@pytest.mark.parametrize(
    ("case", "columns"),
    [
        ("totals", {"region": {"role": "text"}}),
        ("duplicates", {"order_id": {"role": "ignore"}}),
        ("repeated figure", {"order_id": {"role": "category"}}),
        ("figure of the day", {"date": {"role": "ignore"}, "ftf": {"aggregate": "sum"}}),
        ("currencies", {"pay": {"counted": "payments"}}),
        ("directions", {"amount": {"aggregate": "sum", "counted": "payments"}}),
        ("magnitudes", {"rdg": {"unit": "kg"}}),
        ("magnitudes", {"probe": {"role": "ignore"}}),
        ("rates", {"tries": {"role": "ignore"}}),
        ("running total", {"cml": {"aggregate": "sum"}}),
        ("rank", {"rank": {"aggregate": "mean"}}),
        ("stock", {"population": {"aggregate": "sum"}}),
        ("void rows", {"status": {"role": "ignore"}}),
    ],
)
def test_the_user_may_switch_off_what_a_model_may_not(case, columns, suggest):
    cells, holds = CASES[case]
    assert not holds(Table(cells, glossary={"columns": columns}))
    suggested, warnings = suggest(cells, {"columns": columns})
    assert holds(suggested.table)
    assert holds(Table(cells, glossary=suggested))
    assert "Dropped from the draft" in warnings


def test_a_reply_must_suit_every_table():
    harmless = Table({"probe": ["alpha", "beta", "gamma"] * 24, "rdg": numbers(40, 90), "extra": numbers(1, 900)})
    reply = {"columns": {"rdg": {"name": "reading", "unit": "kg"}, "extra": {"name": "surplus"}}}
    assert len(review(reply, harmless.header, [harmless])[0]) == 3
    kept, (dropped,) = review(reply, harmless.header, [table_of("magnitudes"), harmless])
    assert [entry.fields for entry in kept] == [{"name": "reading"}, {"name": "surplus"}]
    assert "differs with 'probe'" in str(dropped)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("currency", {"currency": {"role": "ignore"}}),
        ("currency", {"pay": {"counted": "payments"}}),
        ("pay currency", {"pay currency": {"role": "ignore"}}),  # from which each table's unit is inferred
    ],
)
def test_no_reply_lets_two_tables_currencies_be_compared(header, columns):
    cells = [
        {header: [currency] * 72, "pay": numbers(low, 9 * low), "age": numbers(20, 60)}
        for currency, low in (("USD", 100), ("SEK", 400))
    ]

    def compares_pay(statements):
        return any("; pay }" in str(statement.form) for statement in statements)

    assert compares_pay(compare(*cells, glossary={"columns": columns}))
    tables = list(map(Table, cells))
    kept, _ = review({"columns": columns}, tables[-1].header, tables)
    assert not compares_pay(compare(*(with_entries(table, kept) for table in tables)))
