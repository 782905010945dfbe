import random
from datetime import date, timedelta

import pytest

from support import ROOT
from tablelogic import Table, TableWarning, describe, execute
from tablelogic.wording.terms import GlossaryTerms

CITIES = ["Houston", "Dallas", "Austin", "Waco"]


def table_of(columns, caption="", **options):
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption, **options)


def meaning(header, cells):
    return table_of({header: cells}, totals="keep").glossary[header]


def drawn(choices, size=60, seed=0):
    return random.Random(seed).choices(list(choices), k=size)


def amounts(size=60, seed=0):
    return random.Random(seed).sample(range(13, 1700), size)


def fractions(size=60, seed=0):
    return [amount / 8 for amount in amounts(size, seed)]


def days(size=60, step=1):
    return [date(2021, 12, 1) + timedelta(day * step) for day in range(size)]


def panel(**more):
    return {"city": [city for city in CITIES for _ in range(15)], "year": [*range(2000, 2015)] * 4, **more}


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("bill_length_mm", "bill length", "mm"),
        ("body_mass_g", "body mass", "g"),
        ("Sepal.Length", "sepal length", ""),
        ("windspeed", "wind speed", ""),
        ("temp_min", "minimum temperature", ""),
        ("duration_min", "duration", "minutes"),
        ("TempF", "temperature", "°F"),
        ("study_hours", "study time", "hours"),
        ("co2", "figure for CO2", ""),
        ("AVG_PRICE", "average price", ""),
        ("Revenue ($M)", "revenue", "$ million"),
        ("Population (m)", "population", "million"),
        ("Elevation (m)", "elevation", "m"),
        ("Crashes per billion miles", "crashes per billion miles", ""),
        ("win_pct", "win percentage", "%"),
        ("Sales_2023", "sales in 2023", ""),
        ("YearsAtCompany", "number of years at company", ""),
        ("Neighbourhood Income", "neighbourhood income", ""),
        ("Auckland", "figure for Auckland", ""),
    ],
)
def test_names_and_units(header, name, unit):
    found = meaning(header, fractions())
    assert (found.role, found.name, found.unit, found.is_clear) == ("measure", name, unit, True)


@pytest.mark.parametrize("header", ["x1", "V7", "pts_rk2", "fnlwgt", "column 3", "lifeExp", "pdi", "gdp98", "Agree"])
def test_a_cryptic_header_stays_as_it_is_written(header):
    found = meaning(header, fractions())
    assert (found.name, found.is_clear) == (f'"{header}"', False)


@pytest.mark.parametrize(
    ("headers", "caption", "name"),
    [
        (["IBM", "MSFT"], "Stock prices", "IBM"),
        (["Close", "Open"], "", "closing price"),
        (["superstar", "height"], "", "figure for superstar"),
    ],
)
def test_a_header_that_names_no_quantity_is_given_one(headers, caption, name):
    columns = {header: fractions(seed=seed) for seed, header in enumerate(headers)}
    assert table_of(columns, caption).glossary.columns[0].name == name


def test_a_panel_may_have_gaps_or_run_along_ages():
    gaps = table_of({"city": CITIES[:3] * 3 + CITIES[:2], "year": [2020 + row // 3 for row in range(11)]}).glossary
    ages = table_of({"city": CITIES * 15, "age": [20 + row // 4 for row in range(60)], "people": amounts()}).glossary
    assert (gaps.key, ages.key, ages["age"].role) == (("city", "year"), ("city", "age"), "category")


def test_fractions_are_not_said_as_percentages():
    assert meaning("win_pct", [0.25, 0.5, 0.75]).unit == ""


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("Pclass", drawn([1, 2, 3]), "category"),
        ("How happy are you with it?", drawn(range(1, 6)), "category"),
        ("sex", drawn([0, 1]), "category"),
        ("Congress", drawn(["114th", "115th"]), "category"),
        ("quantity", drawn(range(1, 6)), "measure"),
        ("goals", drawn(range(5)), "measure"),
        ("employees", [1950, 2010, 1999, 1875], "measure"),
        ("survived", drawn([0, 1]), "flag"),
        ("late", drawn(["Y", "n"]), "flag"),
        ("member", drawn(["x", ""]), "flag"),
        ("cycle", drawn([2016, 2018, 2020]), "time"),
        ("month", drawn(range(1, 13)), "time"),
        ("", range(60), "identifier"),
        ("userId", drawn(range(5000, 5040)), "identifier"),
        ("ticket", [240891, 367459, 897926], "identifier"),
        ("Fax", [4155550101, 2125550199], "identifier"),
        ("Postcode", [90210, 10001, 60614], "identifier"),
        ("flight", amounts(), "identifier"),
        ("tailnum", [f"N{number}AA" for number in amounts()], "identifier"),
        ("contact", ["a@example.org", "b@example.org"], "identifier"),
        ("lat", [39.44, 42.33], "ignore"),
        ("source", ["https://example.org/a", "https://example.org/b"], "ignore"),
        ("rainfall", ["12.5", "7", "3.1", "9", "trace"], "measure"),
        ("hisp_lat_pct", ["7.3%", "1.1%"], "measure"),
        ("notes", ["left early", "rained off"], "text"),
        ("city", CITIES, "label"),
        ("city", CITIES * 2, "category"),
    ],
)
def test_roles(header, cells, role):
    assert table_of({"n": amounts(len(cells), 1), header: cells}).glossary[header].role == role


@pytest.mark.parametrize(
    ("header", "cells", "aggregate", "counted"),
    [
        ("sales", fractions(), "sum", ""),
        ("num_births", amounts(), "sum", "births"),
        ("population", amounts(), "stock", ""),
        ("employee_count", amounts(), "stock", "employees"),
        ("median_price", amounts(), "mean", ""),
        ("deaths_per_100k", amounts(), "mean", ""),
        ("consumption", fractions(), "mean", ""),
        ("foo", amounts(), "mean", ""),
        ("rank", [1, 2, 3, 4] * 15, "none", ""),
        ("cumulative cases", amounts(), "none", "cumulative cases"),
    ],
)
def test_aggregates_in_a_panel(header, cells, aggregate, counted):
    found = table_of(panel(**{header: cells})).glossary[header]
    assert (found.aggregate, found.counted, found.lower_is_better) == (aggregate, counted, header == "rank")


def test_a_running_total_is_seen_in_its_values():
    daily = amounts()
    running = [sum(daily[: day + 1]) for day in range(60)]
    glossary = table_of({"date": days(), "visits": daily, "cases": running}).glossary
    assert (glossary["visits"].aggregate, glossary["cases"].aggregate) == ("sum", "none")
    assert glossary["cases"].derived_from == ("visits",)


def test_a_row_of_a_panel_is_not_its_group():
    glossary = table_of(panel(sales=amounts()), "Cities").glossary
    assert (glossary.rows, glossary.key, glossary.label) == ("", ("city", "year"), None)
    assert glossary.time is glossary[" YEAR"]


@pytest.mark.parametrize(
    ("columns", "caption", "rows"),
    [
        ({"Club name": CITIES, "wins": [4, 7, 1, 9]}, "", "club"),
        ({"order_id": [7, 12, 30, 31], "Customer": CITIES}, "", "order"),
        ({"date": days(), "sales": amounts()}, "", "day"),
        ({"date": days(step=7), "sales": amounts()}, "", "week"),
        ({"date": days(4, 3), "opponent": CITIES}, "", ""),
        ({"species": drawn(CITIES), "mass": amounts()}, "palmer_penguins_clean", ""),
        ({"city": drawn(CITIES), "mass": amounts()}, "cities", ""),
        ({"city": drawn(CITIES), "tip": amounts()}, "tips", ""),
        ({"city": drawn(CITIES), "mass": amounts()}, "Penguins by island", ""),
        ({"city": drawn(CITIES), "mass": amounts()}, "Results", ""),
        ({"Year": [1981, 1984, 1985, 1990], "Team": CITIES}, "", ""),
        ({"glucose": amounts()}, "diabetes", ""),
        ({"name": CITIES, "points": [4, 7, 1, 9]}, "1951 World Championships", ""),
        ({"Winner": CITIES, "prize": [4, 7, 1, 9]}, "", ""),
    ],
)
def test_the_noun_for_rows(columns, caption, rows):
    assert table_of(columns, caption).glossary.rows == rows


def test_dates_that_cannot_be_read_are_time_but_not_the_main_time():
    glossary = table_of({"date": ["01/02/2024", "03/04/2024", "05/11/2024"], "sales": [3, 9, 4]}).glossary
    assert (glossary["date"].role, glossary.time, glossary.key) == ("time", None, ())


@pytest.mark.parametrize(("header", "start"), [("Order Date", 45306), ("time", 1_700_000_000)])
def test_dates_saved_as_numbers_are_not_averaged(header, start):
    assert meaning(header, [start + amount for amount in amounts()]).role == "time"


def test_amounts_that_cannot_be_read_are_left_out_of_findings():
    table = table_of({"city": [*CITIES, "Tyler"], "rain": [12, 7, 3, 9, "trace"], "sales": [4, 8, 1, 6, 9]})
    with pytest.warns(TableWarning, match="'trace' in row 5"):
        statements = describe(table, 30)
    assert statements and not any("rain" in str(statement.form) for statement in statements)


def test_a_files_name_does_not_name_its_rows(tmp_path):
    (path := tmp_path / "flights_2013.csv").write_text("carrier,delay\nUA,3\nUA,9\nAA,4\n")
    assert Table.read(path).glossary.rows == ""


def test_derived_columns():
    when, men, women, city = days(step=20), amounts(seed=1), amounts(seed=2), drawn(CITIES)
    glossary = table_of(
        {
            "date": when,
            "year": [day.year for day in when],
            "city": city,
            "city_code": [CITIES.index(name) + 101 for name in city],
            "men": men,
            "women": women,
            "people": [a + b for a, b in zip(men, women, strict=True)],
            "rank": [sorted(men, reverse=True).index(count) + 1 for count in men],
            "band": ["few" if count < 700 else "many" for count in women],
            "noise": fractions(seed=3),
        }
    ).glossary
    assert {each.header: each.derived_from for each in glossary.columns if each.derived_from} == {
        "year": ("date",),
        "city_code": ("city",),
        "people": ("men", "women"),
        "rank": ("men",),
        "band": ("women",),
    }


def test_years_across_the_top():
    columns = {
        "Country": CITIES,
        "Indicator": ["Population"] * 4,
        "2019": [1, 0, 1, 1],
        "2020": [1999, 2004, 1987, 2001],
    }
    found = table_of(columns).glossary["2020"]
    assert (found.role, found.period, found.name, found.aggregate) == ("measure", "2020", "population in 2020", "stock")
    assert not table_of({f"Q{number}": fractions(seed=number) for number in range(1, 6)}).glossary["Q1"].period


@pytest.mark.parametrize(
    ("header", "cells", "holds", "fails"),
    [
        ("is_late", "01", "were late", "were not late"),
        ("Cancelled", "YN", "were cancelled", "were not cancelled"),
        ("Survived", "01", "survived", "did not survive"),
        ("won_primary", "YN", "won the primary", "did not win the primary"),
        ("smoker", "YN", "were smokers", "were not smokers"),
        ("status", ["Smoker", "Non-smoker"], "were smokers", "were not smokers"),
        ("has_garage", "01", "had a garage", "did not have a garage"),
        ("Do you like tea?", "YN", 'answered yes to "Do you like tea?"', 'answered no to "Do you like tea?"'),
        ("Our Revolution", "YN", 'were marked "Our Revolution"', 'were not marked "Our Revolution"'),
    ],
)
def test_how_a_flag_is_said(header, cells, holds, fails):
    found = meaning(header, drawn(cells))
    assert (found.holds, found.fails) == (holds, fails)


@pytest.mark.parametrize(
    ("header", "cells", "phrase"),
    [
        ("city", CITIES, "in {}"),
        ("state", ["open", "closed"], ""),
        ("Region", ["North", "South"], "in the {} region"),
        ("day", ["Sat", "Sun"], "on {}"),
        ("passenger_class", [1, 2, 3], "in passenger class {}"),
        ("species", ["Adelie", "Gentoo"], ""),
    ],
)
def test_how_a_category_is_said(header, cells, phrase):
    assert meaning(header, drawn(cells)).phrase == phrase


def test_values_that_stand_for_the_rest():
    parts = amounts(45)
    whole = [sum(parts[year::15]) for year in range(15)]
    assert table_of(panel(sales=parts + whole)).glossary["city"].totals == ("Waco",)
    assert table_of(panel(sales=amounts())).glossary["city"].totals == ()
    assert table_of({"sex": drawn(["Men", "Women", "Both sexes"])}).glossary["sex"].totals == ("Both sexes",)
    assert table_of({"kept": drawn(["All", "Some", "None"])}).glossary["kept"].totals == ()


@pytest.mark.parametrize(
    ("header", "cells", "highest"),
    [
        ("dep_time", ["911", "1430", "5"], "14:30"),
        ("arr_time", ["911", "1430", "5"], "14:30"),
        ("ARR", ["911", "1430", "5"], "1430"),
        ("departure_time", ["0911", "1430", "0005"], "14:30"),
        ("Opening", ["911", "1430", "5"], "1430"),
        ("Hours worked", ["7:30", "8:15"], "8 hours 15 minutes"),
        ("Lap", ["07:15", "18:40"], "18 minutes 40 seconds"),
        ("Temperature", ["2700K", "6500K"], "6500"),
        ("Viewers", ["5.2m", "7m"], "7000000"),
    ],
)
def test_a_header_settles_a_reading_before_the_glossary_is_asked_for(header, cells, highest):
    assert execute(f"eq {{ max {{ all_rows ; {header} }} ; {highest} }}", table_of({header: cells})) is True


@pytest.mark.parametrize(
    ("name", "headers"),
    [
        ("id_phone_numbers_averaged.csv", ["Mobile", "Fax", "Postcode"]),
        ("id_ticket_numbers.csv", ["", "userId", "txn", "ticket"]),
        ("id_version_3.10_equals_3.1.csv", ["Version"]),
        ("id_zip_leading_zero_lost.csv", ["ZIP", "Phone"]),
    ],
)
def test_identifiers_that_look_like_amounts(name, headers):
    columns = Table.read(ROOT / "tests/tablelogic/tables/files" / name).glossary.columns
    assert [each.header for each in columns if (each.role, each.aggregate) == ("identifier", "none")] == headers


def test_the_order_of_rows_and_columns_does_not_matter():
    columns = panel(sales=amounts(), price=fractions(seed=4), late=drawn("YN"), kind=drawn(["Web", "Shop"], seed=5))
    order = random.Random(0).sample(range(60), 60)
    shuffled = {header: [columns[header][row] for row in order] for header in reversed(columns)}
    one, other = table_of(columns).glossary, table_of(shuffled).glossary
    assert one.columns == other.columns[::-1]
    assert (set(one.key), one.time) == (set(other.key), other.time)


@pytest.mark.parametrize(
    ("cells", "role"),
    [(["US", "UK", "US/UK"], "text"), (["a", "b", "a, b"], "text"), (["Waco, TX", "Reno, NV", "Waco"], "category")],
)
def test_cells_that_list_several_values_are_no_category(cells, role):
    assert meaning("origin", drawn(cells)).role == role


def test_an_alphabetical_order_is_no_rank():
    names = [f"{letter}land" for letter in "ABCDEFGHIJKL"]
    roles = [table_of({"Rank": range(1, 13), "State": run}).glossary["rank"].role for run in (names, names[::-1])]
    assert roles == ["identifier", "measure"]


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("GDP source", ["World Bank", "IMF"], "ignore"),
        ("Source", ["A paper", "A book", "https://example.org"], "ignore"),
        ("Source", ["Wind", "Coal"], "category"),
        ("Power source", ["Wind", "Coal"], "category"),
    ],
)
def test_provenance_is_ignored(header, cells, role):
    columns = {"country": [f"Land {number}" for number in range(60)], "GDP": fractions(), header: drawn(cells)}
    assert table_of(columns).glossary[header].role == role


def test_an_impossible_zero_is_no_value():
    columns = {"blood pressure": [0, 0, *range(60, 100)], "wave height": [0, *range(41)]}
    table = table_of(columns)
    with pytest.warns(TableWarning, match="0 is read as no value"):
        assert execute("eq { min { all_rows ; blood pressure } ; 60 }", table) is True
    assert execute("eq { min { all_rows ; wave height } ; 0 }", table) is True
    stated = table_of(columns, glossary={"columns": {"blood pressure": {"read_as": "number"}}})
    assert execute("eq { min { all_rows ; blood pressure } ; 0 }", stated) is True


def test_a_flag_of_unknown_meaning_says_only_its_cell():
    found = meaning("peirce", drawn("01"))
    assert (found.holds, found.fails, found.is_clear) == ('had a 1 for "peirce"', 'had a 0 for "peirce"', False)
    assert meaning("OverTime", drawn("YN")).holds == 'were marked "OverTime"'


@pytest.mark.parametrize(
    ("headers", "caption", "name"),
    [
        (["population_00_14", "population_15_64", "population_65_99"], "", "population 00–14"),
        (["Buses: Ridership"], "", "ridership for buses"),
        (["2020", "2021"], "Birth rate per woman", "2020 figure"),
    ],
)
def test_a_name_says_no_more_than_its_header(headers, caption, name):
    columns = {header: amounts(seed=seed) for seed, header in enumerate(headers)}
    assert table_of(columns, caption).glossary.columns[0].name == name


def test_names_of_categories():
    assert meaning("Age", drawn(["18-29", "30-59", "60+"])).name == "age group"


@pytest.mark.parametrize(
    ("header", "beside", "unit"),
    [
        ("birth rate", {}, ""),
        ("earnings per share", {}, ""),
        ("Value", {"Unit": ["Percent"] * 3}, "%"),
        ("Value", {"Unit": ["kg", "lb", "kg"]}, ""),
        ("price", {"currency": ["EUR"] * 3}, "€"),
    ],
)
def test_units_that_the_table_makes_safe(header, beside, unit):
    assert table_of({header: [4.5, 61.2, 18.0], **beside}).glossary[header].unit == unit


def test_the_second_header_row_of_a_survey(tmp_path):
    (path := tmp_path / "survey.csv").write_text("Tea?,Town,Why?\nResponse,Response,Open-Ended Response\nYes,Waco,\n")
    with pytest.warns(TableWarning, match="read as one header"):
        table = Table.read(path)
    assert (list(table.header), len(table.rows)) == (["Tea?", "Town", "Why?"], 1)


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"day": ["Thur", "Fri"] * 30}, "Thursday"),
        ({"year": [2020 + row // 2 for row in range(60)], "month": [4, 5] * 30}, "April"),
        ({"month": [4, 5] * 30}, "month 4"),
    ],
)
def test_days_and_calendar_months_are_said_in_full(columns, said):
    table, header = table_of({**columns, "sales": amounts()}), [*columns][-1]
    assert GlossaryTerms(table).placed(header, str(columns[header][0])).endswith(f"n {said}")


def test_a_few_sensors_are_groups_though_known_by_an_id():
    few, many = (meaning("sensor_id", drawn(range(100, 100 + count))) for count in (3, 40))
    assert (few.role, few.name, many.role) == ("category", "sensor", "identifier")


def test_only_a_sort_of_row_stands_before_its_noun():
    columns = {"sex": drawn(["male", "female"]), "lunch": drawn(["standard", "free"], seed=1)}
    terms = GlossaryTerms(table_of(columns, glossary={"rows": "student"}))
    assert (terms.attribute("sex", "male"), terms.attribute("lunch", "standard")) == ("male", "")


def test_rows_whose_names_repeat_are_not_the_things_that_the_title_lists():
    names = [f"Hero {index % 40}" for index in range(60)]
    assert table_of({"name": names, "score": amounts()}, "characters").glossary.rows == ""


def test_three_letters_that_end_in_s_count_nothing():
    assert (meaning("mas", amounts()).counted, meaning("wins", amounts()).counted) == ("", "wins")
