import itertools

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from transformers import AutoProcessor

from logic2text import DataCollatorWithStructureMask, Logic2TextProcessor
from support import SCORE_FORM
from support.models import build_tokenizer
from support.strategies import any_forms
from tablelogic import InputError

RECORD = {"topic": "a { b ; cup", "logic_str": SCORE_FORM, "sent": "it drew 5032 ."}


@pytest.fixture(scope="module", params=["t5", "gpt2", "codet5"])
def processor(request):
    return Logic2TextProcessor(build_tokenizer(request.param))


def texts_by_node(processor, features):
    groups = {}
    for token, (node, _) in zip(features["input_ids"], features["structure"], strict=True):
        groups.setdefault(node, []).append(token)
    return {node: processor.decode(tokens) for node, tokens in groups.items()}


def test_tokens_know_their_node(processor):
    texts = texts_by_node(processor, processor(RECORD))
    assert texts.pop(0).startswith("Describe the logical form: a")
    assert list(texts.values()) == ["eq", "hop", "argmax", "all_rows", "score", "attendance", "5032", "= true"]


def test_characters_of_several_bytes_stay_with_their_node():
    for kind in ("gpt2", "codet5"):
        processor = Logic2TextProcessor(build_tokenizer(kind))
        assert texts_by_node(processor, processor({"logic_str": "eq { 東京 ; ñ }"}))[2] == "東京"


@given(any_forms)
def test_the_mask_follows_the_tree(processor, form):
    """Against the rule, written over paths: same node, or operator and direct argument."""
    features = processor({"topic": "cup", "logic_str": str(form)})
    paths = [None, *(path for path, _ in form.root.walk()), ("= true", "has no parent")]
    owners = [paths[node] for node, _ in features["structure"]]
    expected = [
        a is None or b is None or a == b or (a != () and a[:-1] == b) or (b != () and b[:-1] == a)
        for a, b in itertools.product(owners, owners)
    ]
    assert DataCollatorWithStructureMask(processor)([features])["structure_mask"].flatten().tolist() == expected


def test_padding_is_masked(processor):
    batch = processor([RECORD, {"logic_str": "only { all_rows }", "sent": "one"}], return_tensors="pt")
    padding = batch["attention_mask"][1] == 0
    assert padding.any()
    assert batch["structure_mask"].dtype == torch.bool
    assert not batch["structure_mask"][1][padding].any()
    assert not batch["structure_mask"][1][:, padding].any()
    assert processor.batch_decode(batch["labels"]) == ["it drew 5032 .", "one"]


def test_dataset_map_agrees_batched_or_not(processor, records):
    dataset = Dataset.from_list(records[:5])
    assert dataset.map(processor)[:] == dataset.map(processor, batched=True)[:]


def test_a_long_form_is_an_error_that_names_the_record(processor):
    with pytest.raises(InputError, match=r"record 2 \('eq { x x.*at most 1,024"):
        processor([RECORD, {"logic_str": f"eq {{ {'x ' * 1100}; 1 }}"}])


def test_a_special_token_in_a_cell_is_text():
    processor = Logic2TextProcessor(build_tokenizer("gpt2"))
    assert processor.tokenizer.eos_token_id not in processor({"logic_str": "eq { <|endoftext|> ; 1 }"})["input_ids"]


def test_settings_are_saved(processor, tmp_path):
    plain = Logic2TextProcessor(processor.tokenizer, use_structure_mask=False, max_length=99)
    plain.save_pretrained(tmp_path)
    reloaded = AutoProcessor.from_pretrained(tmp_path)
    assert reloaded.to_dict() == plain.to_dict()
    assert reloaded(RECORD) == plain(RECORD)
    assert "structure_mask" not in reloaded(RECORD, return_tensors="pt")


def test_a_lost_structure_is_an_error(processor):
    with pytest.raises(ValueError, match="no structure"):
        DataCollatorWithStructureMask(processor)([{"input_ids": [3], "attention_mask": [1]}])


@pytest.mark.parametrize("exact_copy", [True, False])
def test_any_processor_restores_in_a_stated_style(loaded, exact_copy):
    processor = Logic2TextProcessor(loaded[1].tokenizer, exact_copy=exact_copy)
    record = {"topic": "cup", "logic_str": "all_eq { all_rows ; club ; hull }"}
    assert processor(record | {"style": "natural", "rows": "games"}) == processor(record)
    assert processor.restore("all were hull .", record) == "all were hull ."
    assert processor.restore("all were hull .", record | {"style": "natural"}) == "All were hull."
    assert processor.restore("all were hull .", record | {"style": "dataset", "topic": "Cup"}) == "all were hull ."


def test_the_glossed_input_is_saved_and_reads_batches_of_columns(loaded, tmp_path):
    with pytest.raises(ValueError, match="needs exact_copy"):
        Logic2TextProcessor(loaded[1].tokenizer, input_format="glossed")
    Logic2TextProcessor(loaded[1].tokenizer, input_format="glossed", exact_copy=True).save_pretrained(tmp_path)
    processor = Logic2TextProcessor.from_pretrained(tmp_path)
    first, second = processor({"logic_str": ["only { all_rows }"] * 2, "rows": ["games", "clubs"]})["input_ids"]
    assert first != second == processor({"logic_str": "only { all_rows }", "rows": "clubs"})["input_ids"]


def test_padding_to_a_multiple_changes_no_loss(loaded, records):
    model, processor = loaded
    plain = processor(records[:3], return_tensors="pt")
    padded = DataCollatorWithStructureMask(tokenizer=processor, pad_to_multiple_of=32)(
        list(map(processor, records[:3]))
    )
    assert [size % 32 for tensor in padded.values() for size in tensor.shape[1:]] == [0] * (len(padded) + 1)
    assert model.eval()(**padded).loss.item() == pytest.approx(model(**plain).loss.item(), abs=1e-4)
    assert processor(records[:3], padding=True)["input_ids"] == plain["input_ids"].tolist()
    with pytest.raises(ValueError, match="pad_to_multiple_of"):
        processor(records[:3], padding="max_length")
