import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import LEAGUE, SCORE_FORM
from support.strategies import typed_nodes
from tablelogic import Form, FormError, Table, check, realize
from tablelogic.io.records import form_of
from tablelogic.language.forms import leaves_of, texts_of
from tablelogic.language.operators import Kind

LEEDS, YORK = (f"hop {{ filter_eq {{ all_rows ; club ; {club} }} ; wins }}" for club in ("Leeds", "York"))
_LEAGUE = Table.read(LEAGUE)
EARLY = "filter_less { all_rows ; founded ; 1900 }"


@pytest.mark.parametrize(
    ("form", "sentence"),
    [
        (
            "eq { hop { argmax { filter_less { all_rows ; losses ; 9 } ; points } ; club } ; Castleford }",
            "Castleford had the most points among clubs with fewer than nine losses.",
        ),
        (SCORE_FORM, "The entry with the highest score had an attendance of 5032."),
        ("eq { hop { nth_argmax { all_rows ; date ; 2 } ; app name } ; eBay }", "eBay had the second latest date."),
        ("eq { hop { argmin { all_rows ; Rank } ; Team } ; Hull }", "Hull had the best rank."),
        ("eq { nth_min { all_rows ; time ; 22 } ; 1:30 }", "The 22nd shortest time was 1:30."),
        ("eq { count { filter_greater_eq { all_rows ; wins ; 1 } } ; 1 }", "One entry had at least one win."),
        ("all_not_eq { all_rows ; wins ; 0 }", "All entries had a number of wins other than 0."),
        ("not_eq { hop { argmax { all_rows ; wins } ; team } ; Hull }", "The team with the most wins was not Hull."),
        ("most_eq { all_rows ; Remote ; No }", 'Most entries were marked "No" for "remote".'),
        ("eq { max { all_rows ; Sales this year } ; 5 }", "The highest sales this year were 5."),
        ("eq { min { all_rows ; net position } ; -5 }", "The lowest net position was -5."),
        ("eq { hop { argmax { all_rows ; price } ; price } ; 25 }", "The highest price was 25."),
        ("eq { max { all_rows ; viewers (million) } ; 8 million }", "The highest number of viewers was 8 million."),
        ("most_eq { all_rows ; race ; Warwick Stakes }", "Most entries had Warwick Stakes as the race."),
        ("most_eq { all_rows ; state ; finished }", 'Most entries had "finished" as the state.'),
        ("most_eq { all_rows ; country ; united states }", "Most entries had united states as the country."),
        ("most_eq { all_rows ; engine ; i }", 'Most entries had "i" as the engine.'),
        ("most_eq { all_rows ; alloy ; 7075-T6 }", "Most entries had 7075-T6 as the alloy."),
        ("most_eq { all_rows ; date ; 17 }", "Most entries had a date of 17."),
        ("most_eq { all_rows ; silver ; 6 }", "Most entries had a silver count of 6."),
        ("most_less { all_rows ; Detected ; 2023-06-30 }", 'Most entries had a "detected" date before 2023-06-30.'),
        ("eq { max { all_rows ; distance } ; 9 }", "The longest distance was 9."),
        ("greater { 12 ; count { all_rows } }", "There were fewer than 12 entries."),
        ("all_not_eq { all_rows ; directed by ; Ann }", "No entry was directed by Ann."),
        ("most_not_eq { all_rows ; Home_Team ; Hull }", "Most entries did not have Hull as the home team."),
        (f"eq {{ diff {{ {LEEDS} ; {YORK} }} ; -1 }}", "Leeds had one fewer win than York."),
        (f"and {{ less {{ {LEEDS} ; {YORK} }} ; eq {{ {YORK} ; 4 }} }}", "Leeds had fewer wins than York (4)."),
        (
            f"and {{ only {{ {EARLY} }} ; eq {{ hop {{ {EARLY} ; club }} ; Hull }} }}",
            "Hull was the only club founded before 1900.",
        ),
        (
            f"and {{ eq {{ count {{ {EARLY} }} ; 3 }} ; all_greater {{ {EARLY} ; age ; 5 }} }}",
            "Three entries were founded before 1900, and all such entries had an age above 5.",
        ),
    ],
)
def test_sentences(form, sentence):
    assert realize(form) == sentence
    assert check(form, sentence).problems == ()


def test_the_table_and_the_caption_shape_the_sentence():
    form = "eq { count { filter_eq { all_rows ; region ; North } } ; 6 }"
    assert (
        realize(form, "2019 season", table=Table.read(LEAGUE))
        == "In the 2019 season, six clubs were in the North region."
    )


@pytest.mark.parametrize(
    ("caption", "opening"),
    [
        ("1963 in music", "In 1963 in music"),
        ("2011 The Dominion", "In 2011 The Dominion"),
        ("judo at the 2008 games", "In judo at the 2008 games"),
        ("list of wins at the 2008 games", "In the list of wins at the 2008 games"),
        ("senate elections, 1934", "In the senate elections, 1934"),
        ("Employee Directory", "In the Employee Directory"),
        ("Ann Lee", "For Ann Lee"),
        (", 1934", "For, 1934"),
    ],
)
def test_a_caption_gets_an_article_only_where_it_needs_one(caption, opening):
    assert realize("eq { max { all_rows ; age } ; 5 }", caption) == f"{opening}, the highest age was 5."


def test_variety_is_seeded():
    form = "most_greater { all_rows ; age ; 5 }"
    assert realize(form, seed=3) == realize(form, seed=3)
    assert len({realize(form, seed=seed) for seed in range(20)}) == 4


columns = st.sampled_from(["club", "points", "date", "rank", "time", "directed by", "", "%", "area (km²)", "count"])


@settings(max_examples=200)
@given(
    typed_nodes(Kind.CLAIM, columns, st.sampled_from(["Hull", "1995", "12.5", "-30", "May 5"])),
    st.none() | st.integers(),
)
def test_any_well_typed_form_is_said_with_all_its_values(root, seed):
    sentence = realize(Form(root), seed=seed)
    assert re.fullmatch(r"[^a-z\s][^{}_]*\.", sentence)
    assert "  " not in sentence
    assert all(value.text.lstrip("-") in sentence for _, value in leaves_of(root, Kind.VALUE))


def test_every_well_typed_dataset_form_is_said_with_its_values_and_nearly_all_pass_the_checker(corpus):
    passed = []
    for record in (record for records in corpus.values() for record in records):
        try:
            sentence = realize(form := form_of(record), record["topic"])
        except FormError:
            continue
        said = sentence.lower().replace(" ", "")
        values = [text.lower().replace(" ", "").lstrip("-+") for text in texts_of(form.root, Kind.VALUE)]
        assert all(value in said for value in values if not re.fullmatch("0*([0-9]|10)", value)), sentence
        passed.append(check(form, sentence, record["topic"]).ok if len(passed) % 5 == 0 else None)
    assert len(passed) >= 11_555
    assert passed.count(False) < 0.01 * passed.count(True)


@settings(max_examples=200)
@given(
    typed_nodes(
        Kind.CLAIM,
        st.sampled_from(["club", "wins", "region", "founded", "count"]),
        st.sampled_from(["North", "1995", "12.5", ""]),
    )
)
def test_any_form_that_fits_a_table_is_said_without_stiff_words(root):
    try:
        sentence = realize(Form(root), table=_LEAGUE)
    except FormError:
        return
    assert re.fullmatch(r"[^a-z\s][^{}_]*\.", sentence)
    assert not re.search(r"\bentr(y|ies)\b|(North|\d) as the|marked", sentence)


@pytest.mark.parametrize(
    ("form", "sentence"),
    [
        ("hop { argmax { all_rows ; mass } ; species }", "This is the species with the highest mass."),
        ("hop { filter_eq { all_rows ; mass ; 3 } ; species }", "This is the species with a mass of 3."),
        (
            "hop { argmax { group_sum { all_rows ; island ; mass } ; mass } ; island }",
            "This is the island with the highest total mass.",
        ),
        ("argmax { all_rows ; mass }", "This is the entry with the highest mass."),
        ("group_sum { all_rows ; island ; mass }", "This is the total mass for each island."),
    ],
)
def test_a_form_that_claims_nothing_says_what_it_stands_for(form, sentence):
    assert realize(form) == sentence
