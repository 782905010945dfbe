import pytest

from tablelogic import Table
from tablelogic.writing import write

PLANTS = Table(
    ["Plant", "Opened", "Revenue ($)", "Output (MW)", "Load (%)", "NHS staff", "Shift"],
    [
        ["Alder*", "2002-06-28", 1302, 3, 91.5, 12, "Average"],
        ["Birch", "2004-01-15", 2002, 4395, 86.5, 30, "Night"],
        ["Cedar", "2009-11-03", 877, 20, 70, 18, "Night"],
    ],
    glossary={"columns": {"NHS staff": {"name": "NHS staff"}}},
)
REVENUE = "eq { hop { filter_eq { all_rows ; Plant ; Alder* } ; Revenue ($) } ; 1302 }"
OUTPUT = "eq { max { all_rows ; Output (MW) } ; 4395 }"
GAP = (
    "eq { diff { hop { filter_eq { all_rows ; Plant ; Birch } ; Load (%) } ; "
    "hop { filter_eq { all_rows ; Plant ; Cedar } ; Load (%) } } ; 16.5 }"
)


def written(form, sentence, **fields):
    class Model:
        def propose(self, records, confident_only):
            return [[sentence]]

    return write([{"logic_str": form, **fields}], Model(), guard=False, table=PLANTS)[0].text


@pytest.mark.parametrize(
    ("form", "copied", "expected"),
    [
        (REVENUE, "Alder* had revenue of 1302.", "Alder had revenue of $1,302."),
        (REVENUE, "Revenue was 1,302 at Alder*.", "Revenue was $1,302 at Alder."),
        (REVENUE, "Alder* took $1302.", "Alder took $1,302."),
        (REVENUE, "Alder* took 1302 dollars.", "Alder took 1,302 dollars."),
        (OUTPUT, "Output peaked at 4395.", "Output peaked at 4,395 MW."),
        (OUTPUT, "Output peaked at 4395 MW.", "Output peaked at 4,395 MW."),
        ("only { filter_less { all_rows ; Opened ; 2004-01-15 } }", "By 2004-01-15, one.", "By 15 January 2004, one."),
        ("eq { sum { all_rows ; NHS staff } ; 60 }", "60 nhs staff.", "60 NHS staff."),
    ],
)
def test_names_and_figures_are_written_as_the_rules_write_them(form, copied, expected):
    assert written(form, copied) == expected
    assert written(form, expected) == expected


@pytest.mark.parametrize(
    ("form", "sentence"),
    [
        ("eq { nth_max { all_rows ; Output (MW) ; 3 } ; 3 }", "Number 3, by output, had 3."),
        ("eq { count { filter_eq { all_rows ; Output (MW) ; 1 } } ; 1 }", "Of output 1, there was 1."),
        ("eq { avg { filter_eq { all_rows ; Shift ; Average } ; Output (MW) } ; 3 }", "The average was 3 MW."),
        (GAP, "Birch led Cedar in load by 16.5."),
    ],
)
def test_what_may_mean_something_else_is_left(form, sentence):
    assert written(form, sentence) == sentence


def test_the_datasets_style_is_left():
    assert written(OUTPUT, "output peaked at 4395 .", style="dataset") == "output peaked at 4395 ."
