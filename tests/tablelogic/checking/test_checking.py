import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SCORE_FORM
from support.strategies import texts, typed_nodes
from tablelogic import Form, check, parse, realize
from tablelogic.language.operators import Kind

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
        for problem in check(Form(root), text, strict=True).problems:
            assert root.at(problem.path) == problem.node
            assert problem.span is None or 0 <= problem.span[0] < problem.span[1] <= len(text)


@pytest.mark.parametrize(
    ("form", "sentence", "marked"),
    [
        (SCORE_FORM, "The game with the Lowest score had an attendance of 5032.", ["Lowest"]),
        (SCORE_FORM, "The game with the second-highest score had an attendance of 5032.", ["second-highest", "second"]),
        (SCORE_FORM, "The game with the highest score had an attendance of 5,023.", [None, "5,023"]),
        (SCORE_FORM, "Straße ﬁve's game with the lowest score had an attendance of 5032.", ["lowest", "ﬁve"]),
        (TOP, "Castleford had the most points.", [None]),
        (TOP, "Castleford had the most points among clubs with over 9 losses.", ["over"]),
        (MORE, "Leeds had fewer wins than York.", ["fewer"]),
        (MORE, "Leeds didn't have more wins than York.", ["n't"]),
        (MORE, "Leeds had twenty-one more wins than York.", ["twenty-one"]),
        (MORE.replace("greater", "less").replace("wins", "score"), "Leeds outscored York.", ["outscored"]),
        (COUNT, "21 games had a crowd of at most 1200.", ["at most"]),
        (NOT_HOME, "All games were away from Home Park.", ["All", "Home Park"]),
        ("eq { avg { all_rows ; wins } ; 9 }", "The total number of wins was 9.", ["total"]),
    ],
)
def test_a_problem_marks_the_wrong_words(form, sentence, marked):
    problems = check(form, sentence).problems
    assert [problem.span and sentence[slice(*problem.span)] for problem in problems] == marked


def test_a_strict_check_marks_a_foreign_word():
    (problem,) = check(MORE, "Leeds had more wins than York in winter.", strict=True).problems
    assert problem.to_dict()["span"] == [33, 39]


@pytest.mark.parametrize("cell", ["<5", ">5", "65+"])
def test_a_cells_own_sign_is_no_limit(cell):
    form = f"most_eq {{ all_rows ; size ; {cell} }}"
    assert check(form, f"Most entries had a size of {cell}.").ok
    assert not check(form, f"Most entries had a size of more than {cell.strip('<>+')}.").ok


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        ("eq { count { all_rows } ; }", "The number of entries was an empty value.", "Bananas are missing."),
        ("eq { hop { argmax { all_rows ; score } ; coach } ; }", "The top score had a blank coach.", "The top score."),
        ("most_eq { all_rows ; coach ; - }", "Most clubs had - as the coach.", "Most clubs had a coach."),
        ("most_eq { all_rows ; coach ; - }", "Most clubs had no coach.", "Most bananas."),
    ],
)
def test_a_blank_literal_must_be_said_too(form, right, wrong):
    assert [check(form, sentence).ok for sentence in (right, wrong, "Bananas.")] == [True, False, False]


@given(typed_nodes(Kind.CLAIM, st.sampled_from(["wins", "-", "?"]), st.sampled_from(["", "-", "?", "5", "Leeds"])))
def test_no_claim_is_said_by_an_unrelated_word(root):
    assert not check(Form(root), "Bananas").ok
