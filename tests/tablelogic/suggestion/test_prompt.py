import pytest

from tablelogic import InputError
from tablelogic.suggestion.prompt import MAX_COLUMNS, MAX_SUMMARY_CHARACTERS

ROWS = range(40)
PATIENTS = {
    "patient_id": [770_001 + 13 * row for row in ROWS],
    "email": [f"person{row}@example.org" for row in ROWS],
    "notes": [f"Confidential remark number {row} about how this visit went on the day" for row in ROWS],
    "diagnosis": ["asthma", "gout"] * 20,
    "ward": ["Birch", "Cedar", "Elm", "Fir"] * 10,
    "bill": [f"${1111 + row * row}" for row in ROWS],
    "admitted": [f"2024-01-{1 + row % 20:02}" for row in ROWS],
    "discharged": [f"2024-02-{1 + row % 23:02}" for row in ROWS],
}
EMPTY = {"columns": {}}


def test_a_summary_has_figures_and_few_values_but_none_of_identifiers_or_text(chat, suggest):
    suggest(PATIENTS, EMPTY)
    assert '"bill": {"type": "number", "role": "measure", "distinct": 40, "unit": "$", "min": "$1111"' in chat.sent
    assert '"values": ["Birch", "Cedar", "Elm", "Fir"]' in chat.sent
    assert all(f'"{header}"' in chat.sent for header in PATIENTS)
    assert [word for word in ("770", "example.org", "Confidential") if word in chat.sent] == []


def test_nothing_is_sent_of_what_the_user_ignores(chat, suggest):
    ignored = {"diagnosis": {"role": "ignore"}, "discharged": {"role": "ignore"}, "ward": {"role": "identifier"}}
    glossary = {"durations": {"stay": ["admitted", "discharged"]}, "columns": ignored}
    reply = {"columns": {"diagnosis": {"role": "category"}}}
    suggested, warnings = suggest(PATIENTS, reply, glossary=glossary)
    assert [word for word in ("diagnosis", "gout", "discharged", "stay", "Birch") if word in chat.sent] == []
    assert suggested.table.glossary["diagnosis"].role == "ignore"
    assert "asked about no such column" in warnings


def test_all_values_can_be_withheld(chat, suggest):
    suggest(PATIENTS, EMPTY, send_values=False)
    assert '"ward": {"type": "text", "role": "category", "distinct": 4}' in chat.sent
    assert [cell for cells in PATIENTS.values() for cell in cells if str(cell) in chat.sent] == []


@pytest.mark.parametrize("cell", ["x", "long " * 500])
def test_the_request_for_a_wide_table_is_bounded(chat, suggest, cell):
    wide = {f"c{column}": [f"{row % 8}{cell}" for row in range(24)] for column in range(150)}
    _, warnings = suggest(wide, EMPTY)
    assert len(chat.sent) < MAX_SUMMARY_CHARACTERS + 100
    assert 10 < chat.sent.count('"type"') <= MAX_COLUMNS
    assert f"no room for {150 - chat.sent.count('distinct')} of 150 columns" in warnings


def test_a_table_whose_columns_are_all_ignored_is_not_sent(chat, suggest):
    with pytest.raises(InputError, match="ignores every column"):
        suggest({"a": [1, 5]}, EMPTY, glossary={"columns": {"a": {"role": "ignore"}}})
    assert chat.requests == []
