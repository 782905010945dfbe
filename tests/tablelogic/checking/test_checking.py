import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SCORE_FORM
from support.strategies import texts, typed_nodes
from tablelogic import Form, Table, check, parse, realize
from tablelogic.checking import verdict_on
from tablelogic.io.corpora import read_corpus
from tablelogic.language.operators import Kind
from tablelogic.writing.context import stated_terms
from tablelogic.writing.guard import guarded

TOP = "eq { hop { argmax { filter_less { all_rows ; losses ; 9 } ; points } ; club } ; castleford }"
MORE = (
    "greater { hop { filter_eq { all_rows ; club ; leeds } ; wins } ; "
    "hop { filter_eq { all_rows ; club ; york } ; wins } }"
)
BOTH = (
    "and { eq { hop { filter_eq { all_rows ; club ; leeds } ; wins } ; 9 } ; "
    "eq { hop { filter_eq { all_rows ; club ; york } ; wins } ; 4 } }"
)
COUNT = "eq { count { filter_greater_eq { all_rows ; crowd ; 1200 } } ; 21 }"
NOT_HOME = "most_not_eq { all_rows ; venue ; home park }"
OLDEST = "eq { hop { nth_argmin { all_rows ; year born ; 2 } ; player } ; adam wójcik }"


@pytest.mark.parametrize(
    ("form", "sentence"),
    [
        (SCORE_FORM, "the game with the highest score drew 5,032 spectators"),
        (TOP, "Of the clubs that lost fewer than nine times, Castleford scored the most points."),
        (MORE, "Leeds won more games than York."),
        (MORE, "York had fewer wins than Leeds."),
        ("most_greater { all_rows ; area ( km square ) ; 40 }", "Most had an area (km square) of more than 40."),
        (MORE, "Compared with York, Leeds had more wins."),
        ("eq { hop { argmax { all_rows ; revenue } ; firm } ; acme }", "Acme earned more revenue than any other firm."),
        (COUNT, "Twenty-one games had crowds of 1,200 or more."),
        (COUNT, "There were 21 games with a crowd of no less than 1200."),
        (NOT_HOME, "The majority weren't played at Home Park."),
        ("eq { hop { argmax { all_rows ; power } ; name } ; 9 ad }", "The engine with the highest power was 9 ad."),
        (OLDEST, "Adam Wojcik is the 2nd oldest player."),
        ("eq { max { all_rows ; date } ; 2020-03-05 }", "The most recent game was on March 5th, 2020."),
        ("only { filter_eq { all_rows ; title ; Not the Most } }", 'Only one film is called "Not the Most".'),
    ],
)
def test_paraphrases_pass(form, sentence):
    assert check(form, sentence).problems == ()


@pytest.mark.parametrize(
    ("form", "sentence", "kind", "operator"),
    [
        (SCORE_FORM, "the highest attendance was 5032", "column", "argmax"),
        (SCORE_FORM, "the game with the lowest score had an attendance of 5032", "direction", "argmax"),
        (SCORE_FORM, "the game with the highest score had an attendance of 5023", "value", "eq"),
        (SCORE_FORM, "the game with the second highest score had an attendance of 5032", "value", "argmax"),
        (SCORE_FORM, "the game with the highest score had the highest attendance , 5032", "column", "eq"),
        (MORE, MORE, "operator", "greater"),
        (TOP, "Castleford had the most points.", "filter", "filter_less"),
        (TOP, "Castleford had the most points among clubs with more than 9 losses.", "direction", "filter_less"),
        (TOP, "Castleford had the most losses among clubs with fewer than 9 points.", "column", "filter_less"),
        (MORE, "York had more wins than Leeds.", "sides", "greater"),
        (MORE, "Compared with Leeds, York had more wins.", "sides", "greater"),
        (BOTH, "Leeds had 4 wins and York had 9 wins.", "sides", "eq"),
        (SCORE_FORM, "the game with the highest score had an attendance of 5032 million", "value", "eq"),
        ("all_greater { all_rows ; age ; 30 }", "All staff but one are older than 30.", "negation", "all_greater"),
        (MORE, "Leeds had fewer wins than York.", "direction", "greater"),
        (MORE, "Leeds had more losses than York.", "column", "greater"),
        (MORE, "Leeds did not have more wins than York.", "negation", "greater"),
        (MORE, "Leeds had 3 more wins than York.", "number", "greater"),
        (COUNT, "21 games had a crowd of more than 1200.", "direction", "filter_greater_eq"),
        (COUNT, "Over 21 games had a crowd of at least 1200.", "direction", "eq"),
        (NOT_HOME, "Most games were at Home Park.", "negation", "most_not_eq"),
        (NOT_HOME, "No game was at Home Park.", "operator", "most_not_eq"),
        (OLDEST, "Adam Wójcik is the second youngest player.", "direction", "nth_argmin"),
        ("eq { min { all_rows ; margin } ; 3 }", "The lowest margin was -3.", "value", "eq"),
    ],
)
def test_errors_are_found_and_name_their_node(form, sentence, kind, operator):
    verdict = check(form, sentence)
    problem = verdict.problems[0]
    assert not verdict.ok
    assert (problem.kind, problem.node.text) == (kind, operator)
    assert parse(form).root.at(problem.path) == problem.node


@pytest.mark.parametrize(
    ("sentence", "ok"),
    [
        ("The difference in wins between Leeds and York was -3.", True),
        ("Leeds had three fewer wins than York.", True),
        ("There was a gap between them: Leeds had three fewer wins than York.", True),
        ("The difference in wins between York and Leeds was -3.", False),
        ("The difference in wins between Leeds and York was 3.", False),
        ("The difference in draws between Leeds and York was -3.", False),
    ],
)
def test_a_difference_keeps_its_sides_and_its_sign(sentence, ok):
    assert check(f"eq {{ {MORE.replace('greater', 'diff')} ; -3 }}", sentence).ok == ok


def test_numbers_may_come_from_the_caption():
    sentence = "In season 4 of 1998, Leeds had more wins than York."
    assert check(MORE, sentence, "1998 cup (season 4)").ok
    assert len(check(MORE, sentence, "the cup").problems) == 2
    assert len(check(MORE, sentence).problems) == 1  # without a caption, a year is let through


words = st.sampled_from(
    ["most", "not", "than", "more", "5", "first", "-", "(", "a", "or", "at", "least", "hundred", "one", "+"]
)


@settings(max_examples=300)
@given(typed_nodes(Kind.CLAIM, texts | words, texts | words), st.lists(words | texts).map(" ".join))
def test_any_sentence_gets_a_verdict_about_nodes_of_the_form(root, sentence):
    for text in (sentence, realize(Form(root))):
        assert all(root.at(problem.path) == problem.node for problem in check(Form(root), text).problems)


@pytest.mark.parametrize("cell", ["<5", ">5", "65+"])
def test_a_cells_own_sign_is_no_limit(cell):
    form = f"most_eq {{ all_rows ; size ; {cell} }}"
    assert check(form, f"Most entries had a size of {cell}.").ok
    assert not check(form, f"Most entries had a size of more than {cell.strip('<>+')}.").ok


def test_the_guard_takes_the_first_good_candidate_or_the_rules():
    good, bad = "leeds had more wins than york .", "york had more wins than leeds ."
    assert guarded(parse(MORE), "", [bad, good]) == (good, "model")
    assert guarded(parse(MORE), "", [f"{good} {good} {good}", good]) == (good, "model")
    assert guarded(parse(MORE), "", [bad]) == (good, "rules")
    assert guarded(parse(MORE), "", ["York had more wins."]) == ("Leeds had more wins than york.", "rules")


def test_validation_sentences(corpus):
    def share(sentence_of):
        return sum(check(r["logic_str"], sentence_of(r), r["topic"]).ok for r in corpus["validation"]) / 1095

    assert share(lambda record: record["sent"]) >= 0.77
    assert share(lambda record: realize(record["logic_str"], record["topic"])) >= 0.99


def test_the_natural_corpus_is_accepted():
    records = read_corpus("natural", "validation")
    verdicts = [verdict_on(one["logic_str"], one["sent"], one["topic"], stated_terms(one)).ok for one in records]
    assert sum(verdicts) / len(verdicts) >= 0.92


MISJUDGED = [json.loads(line) for line in Path(__file__).with_name("misjudged.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", MISJUDGED, ids=lambda case: case["text"])
def test_sentences_that_word_matching_misjudges(case):
    needs_a_synonym = case["text"] == "Leeds outscored York."  # of goals
    assert check(case["logic_str"], case["text"]).ok == (case["truth"] == "right" and not needs_a_synonym)


def cell(name, column="wins"):
    return f"hop {{ filter_eq {{ all_rows ; club ; {name} }} ; {column} }}"


AFRICA = "eq { count { filter_eq { all_rows ; continent ; Africa } } ; 624 }"
BETWEEN = "eq { count { filter_less_eq { filter_greater_eq { all_rows ; age ; 20 } ; age ; 30 } } ; 5 }"
SECOND = "eq { hop { nth_argmax { all_rows ; sales ; 2 } ; city } ; Dallas }"
SMOKERS = "eq { count { filter_eq { all_rows ; smoker ; no } } ; 7 }"
DROP = f"round_eq {{ change {{ {cell('Leeds')} ; {cell('York')} }} ; -53% }}"
LINK = "round_eq { correlation { all_rows ; weight ; mileage } ; -0.83 }"


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        (AFRICA, "624 rows are in Africa.", "624 is the continent of Africa."),
        (BETWEEN, "Five people were aged between 20 and 30.", "Five people were aged between 30 and 20."),
        (SECOND, "Dallas ranks second in sales.", "Dallas ranks third in sales."),
        (SMOKERS, "Seven patients were not smokers.", "Seven patients were smokers."),
        ("eq { max { all_rows ; rain } ; 56 mm }", "Rain peaked at 56 mm.", "Rain peaked at 56 cm."),
        ("eq { sum { all_rows ; cost } ; $5,000 }", "Costs add up to $5,000.", "Costs add up to £5,000."),
        (DROP, "York had 53% fewer wins than Leeds.", "York had 53% more wins than Leeds."),
        (DROP, "From Leeds to York, wins fell by 53%.", "From York to Leeds, wins fell by 53%."),
        (LINK, "Heavier cars had lower mileage (r = -0.83).", "Heavier cars had higher mileage (r = -0.83)."),
        (
            LINK,
            "Weight and mileage are strongly correlated, at -0.83.",
            "Weight and mileage are weakly correlated, at -0.83.",
        ),
        (
            "eq { count { filter_eq { all_rows ; won ; 9 } } ; 2 }",
            "2 teams won exactly 9 games.",
            "9 teams won exactly 2 games.",
        ),
        ("all_eq { all_rows ; year ; 199 }", "All were from the 1990s.", "All were from the 1980s."),
        ("eq { max { all_rows ; season } ; 2011 - 12 }", "The last season was 2011-2012.", "The last was 2011-2013."),
        ("round_eq { avg { all_rows ; mean score } ; 62 }", "Mean scores averaged 62.", "Mean scores averaged 62%."),
        ("count { all_rows }", "The number of rows.", "Hello."),
        (
            "most_eq { all_rows ; opponent ; boston bruins }",
            "Most were against the Bruins.",
            "Most were at Boston Park.",
        ),
        ("most_eq { all_rows ; day ; wed }", "Most were on a Wednesday.", "Most were on a Monday."),
        ("all_greater_eq { all_rows ; seats ; 80 }", "All have 80 seats at least.", "All have 80 seats at most."),
        ("eq { max { all_rows ; swing } ; -5 kg }", "The largest swing was -5 kg.", "The largest swing was 5 kg."),
        (
            "only { filter_eq { all_rows ; team ; New York Jets } }",
            "Only one is New York.",
            "Only one is New York Giants.",
        ),
    ],
)
def test_natural_wording_passes_and_its_neighbour_fails(form, right, wrong):
    assert check(form, right).problems == ()
    assert not check(form, wrong).ok


def test_a_table_lends_its_names_units_and_flags():
    table = Table(
        ["patient", "smoker", "body_mass_kg", "height_cm"],
        [["Ann", 0, 61, 170], ["Bo", 1, 80, 182], ["Cy", 0, 75, 177]],
    )
    form = "eq { avg { filter_eq { all_rows ; smoker ; 0 } ; body_mass_kg } ; 68 }"
    sentence = "Patients who were not smokers had an average body mass of 68 kg."
    assert check(form, sentence, table=table, strict=True).problems == ()
    for right, wrong, kind in [
        ("not ", "", "negation"),
        ("kg", "lb", "value"),
        ("kg", "kg for their height", "column"),
    ]:
        assert kind in [problem.kind for problem in check(form, sentence.replace(right, wrong), table=table).problems]


@pytest.mark.parametrize(
    "addition", ["at home", "among the northern clubs", "because of injuries", "in 1998", "in every game", "only"]
)
def test_strict_allows_no_addition(addition):
    assert check(MORE, "Leeds had more wins than York.", strict=True).ok
    assert check(MORE, f"Leeds had more wins than York {addition}.").ok
    assert not check(MORE, f"Leeds had more wins than York {addition}.", strict=True).ok


def wide_form(size):
    claims = [f"greater {{ {cell(at, f'c{at}')} ; max {{ all_rows ; c{at} }} }}" for at in range(size)]
    while len(claims) > 1:
        claims = [*claims[2:], f"and {{ {claims[0]} ; {claims[1]} }}"]
    return claims[0]


@pytest.mark.parametrize("form", [TOP, COUNT, wide_form(90)], ids=["top", "count", "wide"])
@pytest.mark.parametrize("words", ["not ", "9 ", "the most points ", "fewer than 9 losses ", "c1 1 higher than most "])
def test_the_longest_sentence_is_checked_quickly(form, words):
    start = time.process_time()
    assert not check(form, words * (20_000 // len(words)), strict=True).ok
    assert time.process_time() - start < 5
