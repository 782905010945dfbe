from logic2text_app.glossary_editor import corrected, editor
from logic2text_app.panels import Edit
from support import LEAGUE
from tablelogic import Table


def test_a_category_becomes_a_flag_and_goes_back():
    assert 'name="yes" data-column="Region"' in editor(Table.read(LEAGUE).glossary)
    flag = corrected(corrected({}, Edit("phrase", "from the {}", "Region")), Edit("yes", "North", "Region"))
    assert flag == {"columns": {"Region": {"role": "flag", "yes": "North"}}}
    assert Table.read(LEAGUE, glossary=flag).glossary["Region"].yes == "North"
    assert corrected(flag, Edit("role", "category", "Region")) == {"columns": {"Region": {"role": "category"}}}


def test_an_emptied_field_is_inferred_again():
    assert corrected({"rows": "side"}, Edit("rows", "", "")) == {}
