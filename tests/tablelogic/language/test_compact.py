import re

from hypothesis import given, settings
from hypothesis import strategies as st

from support import SCORE_FORM
from support.strategies import texts, typed_nodes
from tablelogic import Form, parse
from tablelogic.language.compact import OPERATOR_WORDS, REFERENCES, compact_pieces
from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Kind

NAMES = {words: OPERATORS[name].name for name, words in OPERATOR_WORDS.items()}


def compact(form, caption=""):
    return "".join(piece.text for piece in compact_pieces(form, caption))


def expand(text):
    """The inverse of `compact`, whose existence shows that no two forms share an input."""
    ended = {kind: [] for kind in Kind}

    def closed_text():
        nonlocal text
        match = re.match(r"((?:\\[{};\\]|[^;])*);", text)
        text = text[match.end() :]
        return re.sub(r"\\([{};\\])", r"\1", match[1])

    def take(choices):
        nonlocal text
        found = max((words for words in choices if f"{text} ".startswith(f" {words} ")), key=len, default=None)
        text = text[len(found) + 1 :] if found else text
        return found

    def read(kind):
        if word := take(REFERENCES.get(kind, ())):
            return ended[kind][-1 - REFERENCES[kind].index(word)]
        if words := take([words for words, name in NAMES.items() if OPERATORS[name].result is kind]):
            operator = OPERATORS[NAMES[words]]
            members = int(take(map(str, range(1, 99)))) if operator.name == "filter_in" else 1
            node = Node(operator.name, tuple(map(read, operator.parameters_for(len(operator.fields) - 1 + members))))
            ended[kind].append(node)
            return node
        return Node("all_rows" if kind is Kind.ROWS else closed_text()[1:].removeprefix('"'))

    return closed_text(), read(Kind.CLAIM), text


def test_by_hand():
    assert compact(parse(SCORE_FORM), "cup") == "cup; equal get with highest score; attendance; 5032;"
    rows = "filter_less { all_rows ; total ; 3 }"
    form = parse(f"and {{ only {{ {rows} }} ; eq {{ hop {{ {rows} ; club }} ; york }} }}")
    assert compact(form) == '; and only where less "total; 3; equal get those club; york;'
    assert compact(parse("count { all_rows ; x }")) == "; count { all_rows ; x }"


tricky = texts | st.lists(
    st.sampled_from([*NAMES, "those", "latter", "least", "most", '"', "all_rows"]), max_size=2
).map(" ".join)


@settings(max_examples=500)
@given(typed_nodes(Kind.CLAIM, tricky, tricky), tricky)
def test_the_form_and_caption_can_be_read_back(root, caption):
    for claim in (root, Node("and", (root, root))):
        assert expand(compact(Form(claim), caption)) == (caption, claim, "")


def test_dataset_forms_can_be_read_back(corpus):
    for record in corpus["validation"]:
        form = parse(record["logic_str"])
        assert expand(compact(form))[1] == form.root
