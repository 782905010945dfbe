"""The strict executor and DuckDB, running `to_sql`'s queries, give the same answers."""

from collections import Counter, defaultdict
from random import Random

import pytest

from support.agreement import assert_agree
from support.random_forms import RandomForms, random_table
from tablelogic import Form, FormError, Table, execute, parse, to_sql
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.operators import OPERATORS, Kind
from tablelogic.sql.connection import connect

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def outcome(root, table, database):
    """True, False, "answered" or "refused", once both have agreed on it."""
    try:
        answer = execute(Form(root), table)
    except FormError as error:
        with pytest.raises(FormError) as refusal:
            to_sql(Form(root), table)
        assert str(refusal.value) == str(error)
        return "refused"
    assert_agree(root, StrictEvaluator(table), database.execute(to_sql(Form(root), table)).fetchall())
    return answer if isinstance(answer, bool) else "answered"


def test_random_forms_on_random_tables():
    outcomes, operators = Counter(), defaultdict(set)
    for seed in range(60):
        table = random_table(rng := Random(seed))
        forms = RandomForms(table, rng)
        with connect(table) as database:
            for kind in [Kind.CLAIM] * 20 + [Kind.VALUE, Kind.ROWS] * 2:
                root = forms.node(kind)
                outcomes[found := outcome(root, table, database)] += 1
                operators[found].update(node.operator for node in root.calls())
    assert min(outcomes[True], outcomes[False]) > 200
    assert min(outcomes["answered"], outcomes["refused"]) > 50
    assert operators[True] | operators[False] == set(OPERATORS.values())
    assert operators[True] & operators[False] >= {one for one in OPERATORS.values() if one.result is Kind.CLAIM}


def test_logic2text_validation_forms(corpus):
    outcomes = Counter()
    for record in corpus["validation"][::10]:
        table = Table(record["table_header"], record["table_cont"])
        with connect(table) as database:
            outcomes[outcome(parse(record["logic_str"]).root, table, database)] += 1
    assert outcomes[True] > 80
    assert outcomes[False] > 5
