from dataclasses import replace
from html import escape

import pytest
from markdown_it import MarkdownIt

from tablelogic import Table, parse
from tablelogic.description import Statement
from tablelogic.description.prose import as_markdown, as_paragraph


def statement(text, kind="trend"):
    return Statement(text, parse("only { all_rows }"), kind, Table(["a"], [[1]]))


ROSE = statement("Total sales rose from 5 in 2001 to 9 in 2017, up 80%.")
PEAKED = statement("Total sales peaked at 12 in 2009, against a median of 7.", "peak")
LED = statement("Leeds had the highest total sales (40).", "leader")


def test_a_paragraph_says_a_shared_subject_once():
    assert as_paragraph([ROSE, LED, PEAKED]) == (
        "Total sales rose from 5 in 2001 to 9 in 2017, up 80%, and peaked at 12 in 2009, against a median of 7. "
        "Leeds had the highest total sales (40)."
    )


@pytest.mark.parametrize(
    "other",
    [
        statement("Total sales in Leeds peaked at 12 in 2009, against a median of 7.", "peak"),
        statement("Total sales ranged from 5 to 12, leaving out 9 rows with no sales.", "spread"),
        replace(PEAKED, source="model"),
    ],
)
def test_a_paragraph_leaves_other_sentences_whole(other):
    assert as_paragraph([ROSE, other]) == f"{ROSE.text} {other.text}"


@pytest.mark.parametrize(
    "text",
    [
        "1. FC Köln had the most points.",
        "# of goals was 3 #",
        "- won",
        "---",
        "* won",
        "> 5 was the most common answer.",
        "[a]: b",
        "~~~ and ~~a~~",
        "<b>x</b> &amp; ![a](b) `c` *d* _e_ \\* f",
        "-5 was the lowest, from $3 to $4.",
    ],
)
def test_markdown_keeps_text_as_text(text):
    html = MarkdownIt().enable("strikethrough").render("\n".join(as_markdown([statement(text)], title=text)))
    assert html == f"<h2>{escape(text)}</h2>\n<ul>\n<li>{escape(text)}</li>\n</ul>\n"


def test_two_prices_make_no_formula():
    assert as_markdown([statement("From $3 to $4.")]) == [r"- From \$3 to \$4."]
