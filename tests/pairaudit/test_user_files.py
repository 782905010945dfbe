import json
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairaudit.examples import Cluster, Example, examples_of, family_keys
from pairaudit.fields import Columns
from pairaudit.sets import PARTS, SetName
from pairaudit.sources import UNPAIRED
from pairaudit.user_files import read_clusters
from support.servers import serving
from tablelogic import InputError

PAIRS = [[("a good film", "pos"), ("a bad film", "neg")], [("dull, slow plot", "neg"), ("gripping, slow plot", "pos")]]
TURNS = "text,label\na good film,pos\na bad film,neg\n"


def read(tmp_path, name, text, **columns):
    (tmp_path / name).write_text(text, encoding="utf-8")
    clusters = read_clusters(tmp_path / name, Columns(**columns))
    return [[(*example.texts, example.label) for example in cluster.members] for cluster in clusters]


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        (
            "numbered.csv",
            "Pair ID|text|label\n" + "\n".join(f"{n}|{'|'.join(row)}" for n, row in enumerate(PAIRS[0] + PAIRS[1])),
            {},
        ),
        (
            "bare.tsv",
            "Label\noriginal_text\toriginal_label\ttext\tlabel\n" + "\n".join("\t".join(a + b) for a, b in PAIRS),
            {},
        ),
        ("turns.csv", TURNS + '"dull, slow plot",neg\n"gripping, slow plot",pos\n', {}),
        (
            "saved.csv",
            "\ufeffReviews\n\nTEXT;Label\na good film;ＰＯＳ\na bad film;Neg.\n;\ndull, slow plot;neg\n"
            "gripping, slow plot;pos",
            {},
        ),
        (
            "ids.tsv",
            "Pair ID\tsentiment\ttext\n7\tpos\ta good film\nx\tneg\tdull, slow plot\n7\tneg\ta bad film\n"
            "x\tpos\tgripping, slow plot\n",
            {},
        ),
        (
            "flags.csv",
            "g|body|y|is_seed\n1|a bad film|neg|no\n1|a good film|pos|yes\n2|dull, slow plot|neg|1.0\n"
            "2|gripping, slow plot|pos|0\n",
            {"texts": ["Body"], "label": "y", "pair_id": "g"},
        ),
        (
            "wide.jsonl",
            "\n".join(
                json.dumps(dict(zip(("seed", "seed_label", "revision", "revision_label"), a + b, strict=True)))
                for a, b in PAIRS
            ),
            {},
        ),
        (
            "named.tsv",
            "a\tb\tc\td\n" + "\n".join("\t".join(a + b) for a, b in PAIRS),
            {"texts": ["a"], "label": "b", "revised_texts": ["c"], "revised_label": "d"},
        ),
    ],
)
def test_every_layout_gives_the_same_pairs(tmp_path, name, text, columns):
    assert read(tmp_path, name, text, **columns) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TURNS + "a dull plot,neg\n", "line 4 has no partner"),
        (TURNS + "slow,neg\nwhat a cast,pos\nwhat a poor cast,neg\n", "line 4 has no partner: the next two"),
        ("text,label\n" + "".join(f"w{number},pos\n" for number in range(8)), "line 3 is unlike the row before"),
        ("text,label,pair_id\nx,pos,1\ny,neg,2\nz,neg,1\n", "line 3 has no partner"),
        ("text,label,pair_id\nx,pos,1\ny,neg,1\nz,neg,\n", "line 4: 'pair_id' is empty"),
        ("text,label,pair_id,is_seed\nx,pos,1,1\ny,neg,1,1\n", "line 2: this pair has 2 seeds"),
        ("text,label,is_seed\nx,pos,0\ny,neg,1\n", "line 2 has no partner. Add its seed"),
        ("text,label\na good film,pos\na bad film,-\n", "line 3: '-' means that the example has no label"),
        ("text,label\na good film,pos\na bad film,N/A\n", "line 3: 'label' has no label"),
        (
            "text,label,counterfactual,flipped\nIt was good,pos,It was bad,neg\nIt was fun,pos,It was dull,neg\n",
            "has counterfactual beside",
        ),
        ("text,label,b,c\nIt was good,pos,It was bad,neg\nIt was fun,pos,It was dull,neg\n", "has b beside"),
        ("text,label\na good film,pos\n,neg\n", "line 3: 'text' is empty"),
        ("body,label\nx,pos\n", r"name one or two text columns \(--text\). The columns are body, label"),
        ("text,stars\nx,1\n", r"name the label's column \(--label\)"),
        ("text,revised_text,label\nx,y,pos\n", "needs a revised label"),
        ("text,label\n", "has no rows"),
        ("text,label,text_b,label_b\nx,pos,y,neg\n", "has text_b, label_b beside text, label"),
        ("question,sentence,label\nq,x,pos\nr,x,neg\n", "has question beside"),
        ("text,label,pair_id\n" + "".join(f"x,pos,{key}\n" for key in "11aA45"), "line 4 has no partner"),
        ("text,label\nx,0\nx,1\nx,2\nx,-1\n", "line 5: beside 0, 1 and 2, -1 means no label"),
    ],
)
def test_bad_files_name_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "bad.csv", text)


def test_plus_and_minus_are_labels(tmp_path):
    assert read(tmp_path, "a.csv", "text,label\nit is good,+\nit is bad,-\n") == [
        [("it is good", "+"), ("it is bad", "-")]
    ]


def test_a_repeated_header_is_no_pair(tmp_path):
    part = "\ufefftext,label,revised_text,revised_label\na good film,pos,a bad film,neg\n"
    assert (
        read(
            tmp_path,
            "joined.csv",
            part + part.upper().replace("A GOOD FILM", "a good film").replace("A BAD FILM", "a bad film"),
        )
        == [PAIRS[0]] * 2
    )


def test_unread_revisions_get_a_warning_where_an_id_joins_the_rows(tmp_path):
    with pytest.warns(UserWarning, match="'b' looks like revisions"):
        text = "pair,a,y,b\n1,it is good,pos,it is bad\n1,it is dull,neg,it is fun\n"
        read(tmp_path, "a.csv", text, texts=["a"], label="y")


def test_a_half_mapped_file_is_not_read_as_rows_that_take_turns(tmp_path):
    with pytest.raises(InputError, match="'b' looks like revisions"):
        read(tmp_path, "a.csv", "a,y,b\nit is good,pos,it is bad\nit is fun,pos,it is dull\n", texts=["a"], label="y")


def test_a_text_stays_as_typed_and_is_not_taken_for_the_header(tmp_path):
    rows = [("pictures, text, and 10² m", "1"), ("pictures, text, and ½ m", "0")]
    assert read(tmp_path, "a.tsv", "\n".join(map("\t".join, [("text", "label"), *rows]))) == [rows]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=12))
def test_a_lineage_is_all_that_shared_examples_connect(links):
    keys = family_keys([Cluster(Example((str(a),), "x"), (Example((str(b),), "y"),)) for a, b in links])
    for link, key in zip(links, keys, strict=True):
        reached = set(link)
        for _ in links:
            reached |= {end for other in links if reached & set(other) for end in other}
        assert [other == key for other in keys] == [other[0] in reached for other in links]


def test_a_split_keeps_a_seed_with_all_its_revisions(tmp_path):
    rows = [f"film {n} is good,pos\nfilm {n} is {word},neg\n" for word in ("bad", "dull") for n in range(200)]
    (tmp_path / "a:b.csv").write_text("text,label\n" + "".join(rows))
    parts = [examples_of(SetName.parse(f"{tmp_path}/a:b.csv:{part}").load()) for part in PARTS]
    films = [{example.texts[0].split()[1] for example in part} for part in parts]
    assert sum(map(len, parts)) == 800 and sum(map(len, films)) == 200 and 140 < len(films[0]) < 180


def test_a_seed_counts_once_for_each_label_it_has(tmp_path):
    rows = "a film,pos\na bad film,neg\na film,pos\na dull film,neg\na film,neg\na fine film,pos\n"
    (tmp_path / "mine.csv").write_text("text,label\n" + rows)
    assert [seed.label for seed, _ in SetName.parse(f"{tmp_path}/mine.csv:seeds").load()] == ["pos", "neg"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mnli:train", "has no parts"),
        ("snli:tset", "Did you mean 'test'"),
        ("snil", "not one of the sets"),
        ("boolq:train", "there is no boolq:train"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(InputError, match=message):
        SetName.parse(name).load()


def test_hans_comes_from_its_authors_file(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    (tmp_path / "set.txt").write_text(
        "gold_label\tsentence1_parse\tsentence1\tsentence2\tpairID\nnon-entailment\t(S)\tA saw B .\tB saw A .\tex0\n"
    )
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        monkeypatch.setitem(UNPAIRED, "hans", UNPAIRED["hans"]._replace(url=f"{url}/set.txt"))
        ((seed, _),) = SetName("hans").load(tmp_path)
    assert (seed.texts, seed.label) == (("A saw B .", "B saw A ."), "non-entailment")


def test_the_hubs_class_numbers_become_names(monkeypatch, tmp_path):
    import datasets

    columns = {"premise": ["p"] * 3, "hypothesis": ["not a", "not b", "c"], "label": [0, 1, -1]}
    rows = datasets.Dataset.from_dict(columns)
    rows = rows.cast_column("label", datasets.ClassLabel(names=["entailment", "contradiction"]))
    monkeypatch.setattr(datasets, "load_dataset", lambda *_, **__: rows)
    assert [seed.label for seed, _ in SetName("mnli").load(tmp_path)] == ["entailment", "contradiction"]
    assert [seed.texts for seed, _ in SetName.parse("mnli:negated").load(tmp_path)] == [("p", "not a")]


@pytest.mark.parametrize(
    ("name", "size"),
    [("snli", 8330), ("snli-typed:train:insert", 1400), ("boolq:test", 1120), ("mnli", 9815), ("multirc", 50)],
)
def test_the_public_sets(data_dir, name, size):
    assert len(examples_of(SetName.parse(name).load(data_dir))) == size
