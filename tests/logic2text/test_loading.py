import json
import shutil
from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, T5ForConditionalGeneration

from logic2text import Logic2TextProcessor
from logic2text.loading import load_backbone, load_trained
from logic2text.training import Recipe, run
from support.models import build_tokenizer, tiny_t5_config


@pytest.fixture
def like_codet5(tmp_path):
    """Its files: a RoBERTa vocabulary with merges, and every special token as a dict."""

    def token(text):
        return {"content": text, "single_word": False, "lstrip": True, "rstrip": False, "normalized": True}

    tokenizer = build_tokenizer("roberta")
    tokenizer.backend_tokenizer.model.save(str(tmp_path))
    extra = ["<unk>", "<mask>", "<extra_id_1>", "<extra_id_0>"]
    vocabulary = tokenizer.get_vocab() | {text: len(tokenizer) + at for at, text in enumerate(extra)}
    names = {"bos": "<s>", "eos": "</s>", "unk": "<unk>", "sep": "</s>", "pad": "<pad>", "cls": "<s>", "mask": "<mask>"}
    named = {f"{name}_token": token(text) for name, text in names.items()}
    files = {
        "vocab": vocabulary,
        "added_tokens": {},
        "special_tokens_map": named | {"additional_special_tokens": list(map(token, extra[2:]))},
        "tokenizer_config": {"tokenizer_class": "RobertaTokenizer"}
        | {name: value | {"__type": "AddedToken"} for name, value in named.items()},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    T5ForConditionalGeneration(tiny_t5_config(len(vocabulary), eos_token_id=2)).save_pretrained(tmp_path)
    return str(tmp_path)


def test_codet5s_layout_opens_and_saves(like_codet5, records, tmp_path):
    with pytest.raises(TypeError):  # once this passes, `tokenizer_options` can go
        AutoTokenizer.from_pretrained(like_codet5)
    model, processor = load_backbone(like_codet5)
    assert len(processor.tokenizer) == model.config.vocab_size
    assert "<extra_id_0>" in processor.tokenizer.all_special_tokens
    features = processor(records[0])
    assert processor.decode(features["labels"]) == records[0]["sent"]
    assert Logic2TextProcessor.from_pretrained(like_codet5)(records[0]) == features
    for part in (model, processor):
        part.save_pretrained(tmp_path / "saved")
    assert load_trained(str(tmp_path / "saved"))[1](records[0]) == features


@pytest.mark.parametrize(("family", "name"), [("bart", "labels"), ("llama", "input_ids")])
def test_a_start_token_opens_the_decoders_text_unless_saved_without(backbones, records, tmp_path, family, name):
    processor = load_backbone(backbones[family])[1]
    first, *rest = processor(records[0])[name]
    assert first == processor.tokenizer.bos_token_id != rest[0]
    (file,) = processor.save_pretrained(tmp_path)
    assert Logic2TextProcessor.from_pretrained(tmp_path)(records[0])[name] == [first, *rest]
    older = {name: value for name, value in processor.to_dict().items() if name != "add_start_token"}
    (tmp_path / file).write_text(json.dumps(older))
    assert Logic2TextProcessor.from_pretrained(tmp_path)(records[0])[name] == rest


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_half_precision_checkpoint_trains_in_float32(backbones, records, tmp_path, dtype):
    shutil.copytree(backbones["llama"], tmp_path, dirs_exist_ok=True)
    AutoModelForCausalLM.from_pretrained(backbones["llama"], dtype=dtype).save_pretrained(tmp_path)
    assert run.prepare(Recipe(backbone=str(tmp_path)), records)[0].dtype == torch.float32


@pytest.mark.parametrize(("generation", "dtype"), [(7, None), (8, torch.bfloat16)], ids=["T4", "A100"])
def test_bf16_is_for_cards_that_have_it(backbones, tmp_path, monkeypatch, recwarn, generation, dtype):
    """The card is a mock, and the second of two."""
    model, processor = load_backbone(backbones["llama"])
    for part in (model, processor):
        part.save_pretrained(tmp_path)
    moves = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation or generation >= 8
    )
    monkeypatch.setattr(type(model), "to", lambda self, *where: moves.append(where) or self)
    monkeypatch.setattr("logic2text.loading.PartialState", lambda: SimpleNamespace(device="cuda:1"))
    model, _ = load_trained(str(tmp_path))
    assert moves == [("cuda:1",)]
    assert {weight.dtype for weight in model.parameters()} == {dtype or torch.float32}
    assert model.model.rotary_emb.inv_freq.dtype == torch.float32
    assert run.common_arguments(Recipe(bf16=True))["bf16"] == bool(dtype)
    assert any("emulates" in str(warning.message) for warning in recwarn) == (dtype is None)
