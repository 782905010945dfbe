from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablelogic import Table, describe
from tablelogic.suggestion.entries import COLUMN_KEYS, TABLE_KEYS
from tablelogic.suggestion.plain_text import fault_in
from tablelogic.suggestion.review import review, with_entries

rng, ROWS = Random(0), range(60)
CARS = {
    "model": [f"Model {chr(65 + row // 26)}{chr(97 + row % 26)}" for row in ROWS],
    "org": ["Japan", "Europe", "Korea"] * 20,
    "wt": [round(rng.uniform(900, 1100) + 400 * (row % 3), 1) for row in ROWS],
    "price_usd": [rng.randrange(9_000, 40_000) for _ in ROWS],
    "am": [int(row % 3 == 0 or row % 7 == 0) for row in ROWS],
    "rel": [round(rng.random(), 2) for _ in ROWS],
    "sold": [rng.randrange(10, 900) for _ in ROWS],
    "serial_no": [row + 1 for row in ROWS],
}
REPLY = {
    "rows": "car",
    "columns": {
        "ORG": {"name": "origin", "phrase": "from {}"},
        "wt": {"name": "weight", "unit": "kg", "aggregate": "mean", "counted": None},
        "price_usd": {"name": "price", "unit": "$"},
        "am": {"role": "flag", "yes": 1, "holds": "were manual", "fails": "were automatic"},
        "sold": {"name": "number of cars sold", "counted": "cars sold", "aggregate": "sum"},
    },
}


def test_a_good_reply_words_the_sentences(suggest):
    suggested, warnings = suggest(CARS, REPLY)
    text = str(describe(CARS, glossary=suggested))
    assert warnings == ""
    assert all(words in text for words in ("60 cars", "weight", " kg", "were manual"))
    assert text == str(describe(suggested.table))


def test_the_printed_file_marks_guesses_and_needs_no_model(suggest, tmp_path):
    suggested, _ = suggest(CARS, REPLY)
    lines = {line.split(":")[0].strip(): line.partition("  # ")[2] for line in str(suggested).splitlines()}
    assert (lines["rows"], lines["org"]) == ("guess", "guess: name, phrase")
    assert "unit" in lines["wt"]
    assert "unit" not in lines["price_usd"]
    assert "name" not in lines["price_usd"]
    (tmp_path / "cars.yaml").write_text(str(suggested), "utf-8")
    assert Table(CARS, glossary=tmp_path / "cars.yaml").glossary == suggested.table.glossary


def test_the_users_glossary_outranks_the_draft(suggest):
    own = {"wt": {"unit": "lb"}, "org": {"name": "market"}, "am": {"yes": "0"}, "sold": {"name": "volume"}}
    table = Table(CARS, glossary={"rows": "vehicle", "columns": own})
    reply = REPLY | {"columns": REPLY["columns"] | {"wt": {"role": "ignore", "name": "weight", "unit": "kg"}}}
    reply["columns"]["am"] = reply["columns"]["am"] | {"name": "gearbox"}
    reply["columns"]["ORG"] = reply["columns"]["ORG"] | {"role": "ignore"}
    glossary = suggest(table, reply)[0].table.glossary
    assert (glossary.rows, glossary["wt"].role, glossary["wt"].unit) == ("vehicle", "measure", "lb")
    assert (glossary["org"].name, glossary["org"].role, glossary["org"].phrase) == ("market", "category", "")
    assert (glossary["am"].yes, "manual" in glossary["am"].holds) == ("0", False)
    assert (glossary["sold"].name, glossary["sold"].counted) == ("volume", "")
    assert glossary["wt"].name == "weight"
    assert table.glossary["am"].name != "gearbox" == glossary["am"].name


@pytest.mark.parametrize(
    ("header", "fields", "cause"),
    [
        ("org", {"role": "measure"}, "it has cells such as 'Japan'"),
        ("org", {"role": "label"}, "only 3 values"),
        ("org", {"role": "amount"}, "'amount' is not known"),
        ("org", {"unit": "kg"}, "cannot apply to the role category"),
        ("org", {"phrase": "from {0.x}"}, "needs one {}"),
        ("org", {"totals": ["World"]}, "not much the largest"),
        ("org", {"totals": ["Korea"]}, "not much the largest"),
        ("org", {"totals": ["Korea", "Japan", "Europe"]}, "not much the largest"),
        ("org", {"role": "flag", "yes": "Japan", "holds": "were Japanese", "fails": "were not"}, "more than two"),
        ("am", {"yes": "7", "holds": "were manual", "fails": "were automatic"}, "no cell is '7'"),
        ("am", {"holds": "were manual"}, "must come together"),
        ("am", {"yes": "0"}, "needs holds and fails"),
        ("serial_no", {"role": "measure"}, "has the role identifier"),
        ("price_usd", {"unit": "€"}, "the table gives the unit '$'"),
        ("wt", {"unit": "millions of dollars"}, "'million'"),
        ("sold", {"name": "volume", "counted": "people"}, "does not go with the name 'volume'"),
        ("wt", {"counted": "tons"}, "not plain counts"),
        ("org", {"name": "Volume"}, "two columns would be called 'volume'"),
        ("wt", {"name": ["weight"]}, "expected text"),
        ("wt", {"name": "weight, up 40%"}, "a figure, '40'"),
        ("wt", {"name": "<b>weight</b>"}, "markup"),
        ("wt", {"derived_from": ["mass"]}, "no column 'mass'"),
        ("wt", {"read_as": "text"}, "cannot set this key"),
        ("wt", "weight", "expected keys with values"),
        ("rel", {"unit": "%"}, "fractions"),
        ("colour", {"name": "colour"}, "no such column"),
        (None, {"label": "org"}, "has the role category"),
        (None, {"time": "sold"}, "has the role measure"),
        (None, {"rows": "term in office"}, "plural"),
        (None, {"read": {"missing": ["Japan"]}}, "cannot set this key"),
        (None, {"key": ["serial_no"]}, "cannot set this key"),
    ],
)
def test_a_faulty_entry_is_dropped_and_the_rest_is_kept(suggest, header, fields, cause):
    good = {"sold": {"name": "volume"}}
    suggested, warnings = suggest(CARS, {"columns": good | {header: fields}} if header else fields | {"columns": good})
    assert cause in warnings
    assert warnings.count("Dropped") == 1
    assert suggested.table.glossary == Table(CARS, glossary={"columns": good}).glossary


@pytest.mark.parametrize(
    "text",
    [
        *(
            "sales of 9",
            "sales of ９",
            "½ of sales",
            "sales²",
            "Ⅸ sales",
            "sales, up ninety percent",
            "twenty-odd sales",
        ),
        *("sales in millions", "half of sales", "sales that doubled", "ｔｅｎ sales", "sales in 2020", "sales of ٣"),
        *(
            "[a](b)",
            "*sales*",
            "`sales`",
            "sales_x",
            "=cmd()",
            "-sales",
            "@sales",
            "a|b",
            "&lt;",
            "#sales",
            "a\\b",
            "{}",
        ),
        *(
            "see evil.example",
            "http://x",
            "Sales. Buy now",
            "sales!",
            'a "b"',
            "a\x1b[m",
            "a\u202eb",
            "a\u200bb",
            "a (b",
        ),
        "word " * 13,
    ],
)
def test_a_figure_or_markup_is_refused(text):
    assert fault_in("name", text, "sales_2019")


@pytest.mark.parametrize(
    ("key", "text", "header"),
    [
        ("name", "population in 2019", "pop2019"),
        ("name", "deaths per 100,000 people", "deaths_per_100k"),
        ("name", "PM2.5 level", "pm2.5"),
        ("name", "CO2 emissions", "emis"),
        ("name", "U.S. women's pay (median)", "x"),
        ("counted", "three-pointers", "FG3"),
        ("unit", "$ million", "gdp_mn"),
        ("unit", "m²", "area"),
        ("unit", "m", "ht"),
        ("unit", "miles per second", "v"),
        ("phrase", "in the {} région", "r"),
    ],
)
def test_plain_words_and_the_headers_own_figures_pass(key, text, header):
    assert fault_in(key, text, header) == ""


@pytest.mark.parametrize("unit", ["$m", "$ M", "k", "bn", "USD m", "thousands", "000s", "£K"])
def test_a_scale_that_the_header_lacks_is_a_figure(unit):
    assert "a figure" in fault_in("unit", unit, "revenue")


def test_a_total_is_kept_only_if_it_is_much_the_largest(suggest):
    table = {"place": ["Ayr", "Hull", "York", "Britain", "Bath"], "jobs": [12, 30, 25, 900, 7]}
    suggested, warnings = suggest(table, {"columns": {"place": {"totals": ["britain"]}}})
    assert (suggested.table.glossary["place"].totals, warnings) == (("Britain",), "")
    assert "not much the largest" in suggest(table, {"columns": {"place": {"totals": ["Hull"]}}})[1]


def test_warnings_are_bounded(suggest):
    _, warnings = suggest(CARS, {"columns": {f"x{number}": {} for number in range(500)}})
    assert warnings.count("Dropped") == 20
    assert "480 more" in warnings
    assert "adds nothing" in warnings


WORDS = st.sampled_from([*CARS, "measure", "flag", "time", "label", "identifier", "sum", "1", "kg", "K", "in {}"])
VALUES = st.recursive(
    WORDS | st.text(max_size=8) | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=25)
@given(
    st.dictionaries(st.sampled_from(TABLE_KEYS), WORDS | VALUES),
    st.dictionaries(
        st.sampled_from([*CARS]), st.dictionaries(st.sampled_from(COLUMN_KEYS), WORDS | VALUES), max_size=4
    ),
)
def test_any_json_gives_a_glossary_that_can_be_used(facts, columns):
    table = Table(CARS)
    drafted = with_entries(table, review(facts | {"columns": columns}, table.header, [table])[0])
    assert "format_version" in drafted._glossary_yaml()
    assert not set(str(describe(drafted, 3))) & set("<>{}*`[]\\")
