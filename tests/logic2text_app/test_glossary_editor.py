from logic2text_app.glossary_editor import as_glossary, read_corrected, render_editor
from logic2text_app.inputs import Edit
from support import LEAGUE
from tablelogic import Table


def correction(column, name, value):
    return Edit(kind="correction", subject=column, name=name, value=value)


def read(glossary):
    return Table.read(LEAGUE, glossary=glossary)


def test_a_category_becomes_a_flag_and_goes_back():
    assert 'data-key="Region:yes"' in render_editor(read({}).glossary, "", [], "", "league.yaml")
    edits = [correction("Region", "phrase", "from the {}"), correction("Region", "yes", "North")]
    assert as_glossary(edits) == {"columns": {"Region": {"role": "flag", "yes": "North"}}}
    assert read(as_glossary(edits)).glossary["Region"].yes == "North"
    edits.append(correction("Region", "role", "category"))
    assert as_glossary(edits) == {"columns": {"Region": {"role": "category"}}}


def test_an_emptied_field_is_inferred_again():
    assert "rows" not in as_glossary([correction("", "rows", "side"), correction("", "rows", "")])


def test_each_correction_that_fits_is_made_and_each_other_is_refused_in_a_visitors_words():
    edits = [
        correction("Wins", "counted", "victories"),
        correction("Region", "role", "flag"),
        correction("Points", "counted", "marks"),
        correction("Region", "phrase", "from the north"),
        correction("On another sheet", "name", "costs"),
        correction("Another sheet", "rows", "invoice"),
    ]
    table, refusals = read_corrected(read, edits, sheet="")
    glossary = table.glossary
    assert (glossary["Wins"].counted, glossary["Points"].counted, glossary.rows) == ("victories", "marks", "club")
    assert refusals == [
        (edits[1], "say which cell means yes."),
        (edits[3], 'it needs one {} for the value, such as "in the {} region".'),
    ]
