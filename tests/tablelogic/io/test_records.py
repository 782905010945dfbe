import json

import pytest

from tablelogic import InputError
from tablelogic.io.records import read_records

FORM = "only { filter_eq { all_rows ; club ; Peña, B } }"
RECORD = {"topic": "1998", "logic_str": FORM}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps([RECORD])),
        ("a.json", json.dumps({"Topic": 1998, "LOGIC_STR": FORM})),
        ("a.jsonl", f"\ufeff\n{json.dumps(RECORD)}\r\n\n"),
        ("a.csv", f'topic,logic_str\n1998,"{FORM}"\n'),
        ("a.CSV", f'My forms\n\nTopic; Logic Str\r\n;\r\n1998;"{FORM}"\r\n'),
        ("a.tsv", f"logic_str\ttopic\n{FORM}\t1998\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_records(tmp_path / name) == [RECORD]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"logic_str": "only { all_rows }"}\n{"logic_str": "only {"}', "line 2: .*never closed"),
        ("a.jsonl", b'\n{"logic_str": }', "line 2, column 15"),
        ("a.jsonl", b'{"form": "x"}', "'logic_str' is missing"),
        ("a.jsonl", b'{"logic_str": "cuont { all_rows }"}', "Did you mean 'count'"),
        ("a.json", b"{}\n{}", "named .jsonl"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", b'[\n{"logic_str": "only { all_rows }"}\n]', "name it .json"),
        ("a.json", b"[]", "no records"),
        ("a.csv", b"topic;logic_str\na;hop { all_rows ; b }", "line 2 has 3 cells"),
        ("a.csv", b"topic,form\na,b", "no header row has a column named 'logic_str'"),
        ("a.csv", "logic_str\neq { é ; é }".encode("cp1252"), "--encoding"),
    ],
    ids=range(11),
)
def test_bad_files_say_where_and_why(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_records(tmp_path / name)
