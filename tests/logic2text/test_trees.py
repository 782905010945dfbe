import json
import re
import runpy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoProcessor

from logic2text import (
    DataCollatorWithStructureMask,
    Logic2TextProcessor,
    StructureMaskedT5ForConditionalGeneration,
    tree_structure,
)
from logic2text.structure_mask import build_structure_mask
from logic2text.trees import with_punctuation_as_nodes
from support import ROOT, SCORE_FORM
from support.models import build_tokenizer
from tablelogic import InputError, parse
from tablelogic.language.compact import compact_pieces

T5_TOKENIZER = build_tokenizer("t5")


def seen_by(pieces, text):
    allowed = build_structure_mask(torch.tensor([[[piece.node, piece.parent] for piece in pieces]]))[0]
    row = allowed[[piece.text.strip() for piece in pieces].index(text)]
    return "".join(piece.text for piece, is_seen in zip(pieces, row, strict=True) if is_seen).strip()


def test_the_strict_rule_is_the_papers_example_with_the_appendixs_parent():
    pieces = parse("hop { argmax { all_rows ; attendance } ; date }").pieces()
    assert seen_by(pieces, "argmax") == "hop { argmax { all_rows ; attendance } ; }"
    strict = with_punctuation_as_nodes(pieces)
    assert seen_by(strict, "argmax") == "hop argmax { all_rows ; attendance }"
    assert seen_by(strict, "hop") == "hop { argmax ; date }"
    assert seen_by(strict, "date") == "hop date"


def test_the_strict_rule_on_the_compact_input_keeps_the_caption_open():
    strict = with_punctuation_as_nodes(compact_pieces(parse(SCORE_FORM), "cup"))
    assert seen_by(strict, "get") == "cup; equal get with highest attendance;"


def test_the_rule_is_saved_with_the_processor(records, tmp_path):
    released, strict = (Logic2TextProcessor(build_tokenizer("t5"), mask_rule=rule) for rule in ("released", "strict"))
    strict.save_pretrained(tmp_path)
    loose, tight = (each(records, return_tensors="pt") for each in (released, AutoProcessor.from_pretrained(tmp_path)))
    assert torch.equal(loose["input_ids"], tight["input_ids"])
    assert (tight["structure_mask"] <= loose["structure_mask"]).all()
    assert tight["structure_mask"].sum() < 0.9 * loose["structure_mask"].sum()
    with pytest.raises(ValueError, match="released, strict"):
        Logic2TextProcessor(build_tokenizer("t5"), mask_rule="paper")


def test_any_tree_goes_through_the_collator_and_the_model(loaded):
    model, tokenizer = loaded[0], loaded[1].tokenizer
    text, spans = "say the score or team", [(4, 21), (8, 13), (17, 21)]
    features = tokenizer(text) | {"structure": tree_structure(tokenizer, text, spans, [None, 0, 0])}
    texts = {}
    for token, owner in zip(features["input_ids"], features["structure"], strict=True):
        texts.setdefault(tuple(owner), []).append(token)
    assert {owner: tokenizer.decode(ids, skip_special_tokens=True).split() for owner, ids in texts.items()} == {
        (0, 0): ["say"],
        (1, 0): ["the", "or"],
        (2, 1): ["score"],
        (3, 1): ["team"],
    }
    batch = DataCollatorWithStructureMask(tokenizer)([features | {"labels": features["input_ids"]}])
    opened = batch | {"structure_mask": torch.ones_like(batch["structure_mask"])}
    assert not torch.equal(model(**batch).logits, model(**opened).logits)


@st.composite
def graphs(draw):
    size = draw(st.integers(2, 5))
    return [
        draw(st.lists(st.sampled_from([other for other in range(size) if other != node]), max_size=3))
        for node in range(size)
    ]


@given(st.lists(graphs(), min_size=1, max_size=3))
def test_a_node_sees_each_of_its_parents_in_a_batch_of_any_graphs(batch):
    features = []
    for parents in batch:
        text, spans = " ".join(["the"] * len(parents)), [(4 * at, 4 * at + 3) for at in range(len(parents))]
        features.append({**T5_TOKENIZER(text), "structure": tree_structure(T5_TOKENIZER, text, spans, parents)})
    masks = DataCollatorWithStructureMask(T5_TOKENIZER)(features)["structure_mask"]
    for parents, mask in zip(batch, masks, strict=True):
        nodes = range(len(parents))
        assert mask[: len(nodes), : len(nodes)].tolist() == [
            [a == b or a in parents[b] or b in parents[a] for b in nodes] for a in nodes
        ]


def test_a_column_in_sql_hangs_under_its_clause_and_its_table():
    query_graph = runpy.run_path(str(ROOT / "examples" / "sql_to_text.py"))["query_graph"]
    text, spans, parents = query_graph('SELECT T1.name FROM clubs AS T1 WHERE T1.name = "Hull"')
    nodes = [text[start:end] for start, end in spans]
    assert sorted((node, [nodes[at] for at in its]) for node, its in zip(nodes, parents, strict=True))[-5:] == [
        (text, []),
        ("t1.name", [text, "clubs as t1"]),
        ("t1.name", ["t1.name = 'hull'", "clubs as t1"]),
        ("t1.name = 'hull'", ["where t1.name = 'hull'"]),
        ("where t1.name = 'hull'", [text]),
    ]


@pytest.mark.parametrize("flag", ["--mask", "--no-mask"])
def test_the_sql_example_goes_from_data_to_a_score_and_a_card_that_works(
    backbones, tmp_path, monkeypatch, capsys, flag
):
    for split in "train", "test":
        (tmp_path / f"{split}.sql").write_text("SELECT count(*) FROM clubs\nSELECT T1.a FROM b AS T1 WHERE T1.a > 3\n")
        (tmp_path / f"{split}.en").write_text("How many clubs are there?\nWhich are above 3?\n")
    main = runpy.run_path(str(ROOT / "examples" / "sql_to_text.py"))["main"]
    # A model that copies its input shows whether each prediction is paired with its own query.
    monkeypatch.setattr(StructureMaskedT5ForConditionalGeneration, "generate", lambda _, input_ids, **__: input_ids)
    main([str(tmp_path), flag, "--steps=1", f"--backbone={backbones['t5']}", f"--output-dir={tmp_path / 'model'}"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1]).keys() == {"BLEU", "chrF"}
    rows = map(json.loads, (tmp_path / "model" / "predictions.jsonl").read_text("utf-8").splitlines())
    assert [("count" in row["query"], "count" in row["text"]) for row in rows] == [(True, True), (False, False)]
    monkeypatch.undo()
    monkeypatch.chdir(tmp_path / "model")
    monkeypatch.syspath_prepend(tmp_path / "model")
    (call,) = re.findall("```python(.*?)```", (tmp_path / "model" / "README.md").read_text("utf-8"), re.DOTALL)
    exec(call, names := {})
    assert ("structure_mask" in names["batch"]) == names["model"].config.use_structure_mask == (flag == "--mask")


def test_a_tree_that_the_trainer_dropped_gets_a_warning():
    tokenizer = build_tokenizer("t5")
    with pytest.warns(UserWarning, match="has no structure"):
        assert "input_ids" in DataCollatorWithStructureMask(tokenizer)([tokenizer("score")])


@pytest.mark.parametrize(
    ("spans", "parents", "message"),
    [([(0, 1)], [], "1 spans and 0 parents"), ([(0, 9)], [-1], "has 3 characters"), ([(0, 1)], [0], "another node")],
)
def test_bad_trees(spans, parents, message):
    with pytest.raises(InputError, match=message):
        tree_structure(build_tokenizer("t5"), "a b", spans, parents)


@pytest.mark.parametrize("opening", ["import logic2text\n", "from logic2text import Data"], ids=["training", "sql"])
def test_the_examples_in_the_docs_run_in_silence(opening, backbones, tmp_path, monkeypatch, capfd, recwarn):
    monkeypatch.chdir(tmp_path)
    (example, *_) = re.findall(f"```python\n({opening}.*?)```", (ROOT / "docs/models.md").read_text("utf-8"), re.DOTALL)
    exec(example.replace("google-t5/t5-small", backbones["t5"]).partition("\ndata = ")[0], {})
    assert not recwarn.list and not any(capfd.readouterr())
