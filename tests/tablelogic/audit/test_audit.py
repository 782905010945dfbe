import math

import pytest

from support import LEAGUE
from tablelogic import InputError, Table, execute, parse
from tablelogic.audit.challenges import CHANGES, challenges
from tablelogic.audit.shortcuts import PairCounts, build_audit, format_audit, pairs_in

TABLE = Table.read(LEAGUE)


def records(*counted):
    return [
        {"logic_str": f"eq {{ {name} {{ all_rows ; {column} }} ; 1 }}"} for name, column, n in counted for _ in range(n)
    ]


def test_a_shortcut_is_found_and_balanced_data_has_none():
    skewed = PairCounts(records(("max", "Crowd", 20), ("min", "time", 20)))
    balanced = PairCounts(records(*((name, column, 10) for name in ("max", "min") for column in ("crowd", "time"))))
    assert skewed.significance(("max", "crowd")) == pytest.approx(80 * math.log(2))
    audit = build_audit(skewed, balanced)
    assert (audit["before"]["shortcuts"], audit["after"]["shortcuts"]) == (2, 0)
    assert audit["pairs"][0]["before"] == {"count": 20, "expected": 10, "opposite": 0}
    assert format_audit(audit, 1).splitlines()[2].replace(" ", "") == "|max|crowd|20|2.0|0|10|1.0|10|"


def test_the_training_sets_known_shortcut(corpus):
    counts = PairCounts(corpus["train"])
    assert ("argmax", "attendance") in counts.shortcuts()
    assert counts.pairs["argmax", "attendance"] >= 60 > 5 * counts.pairs["argmin", "attendance"]


def test_challenges_are_true_new_and_rare():
    forms = [
        "eq { hop { argmax { all_rows ; Points } ; Wins } ; 22 }",
        "eq { count { filter_eq { all_rows ; Region ; North } } ; 6 }",
        "eq { sum { all_rows ; Attendance } ; 1 }",
    ]
    data = [{"logic_str": form, "table_header": TABLE.header, "table_cont": TABLE.rows} for form in forms] * 6
    counts = PairCounts(data)
    made = list(challenges(data, counts, 5))
    assert {record["edit"] for record in made} == set(CHANGES)
    assert len({record["logic_str"] for record in made} | set(forms)) == len(made) + len(forms)
    for record in made:
        assert execute(record["logic_str"], TABLE) is True
        assert record["rare"] and set(record["rare"]) <= pairs_in(parse(record["logic_str"])) - counts.pairs.keys()
    assert made == list(challenges(data, counts, 5)) != list(challenges(data, counts, 5, seed=1))


def test_challenges_need_tables():
    with pytest.raises(InputError, match="need tables"):
        list(challenges(records(("max", "crowd", 1)), PairCounts([]), 1))
