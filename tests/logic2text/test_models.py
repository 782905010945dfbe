"""One contract, run over every family and both attention implementations."""

import json
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    T5ForConditionalGeneration,
    pipeline,
)

from logic2text import StructureMaskedT5ForConditionalGeneration
from logic2text.loading import load_backbone
from logic2text.training import Recipe, run
from support import FAMILIES
from support.models import tiny_t5_config
from tablelogic import InputError

CLOSE = {"atol": 2e-4, "rtol": 1e-4}


@pytest.fixture(params=FAMILIES)
def backbone(request, backbones):
    return backbones[request.param]


@pytest.fixture(params=["eager", "sdpa"])
def model(request, loaded, backbone):
    if request.param == "sdpa" and not loaded[0]._supports_sdpa:
        pytest.skip("the stock model has eager attention only")
    return type(loaded[0]).from_pretrained(backbone, attn_implementation=request.param).eval()


@pytest.fixture
def processor(loaded):
    return loaded[1]


@pytest.fixture
def prompts(records):
    return [
        {"topic": record["topic"], "logic_str": record["logic_str"]} for record in (records[0], records[7], records[10])
    ]


def auto_class(model):
    return AutoModelForSeq2SeqLM if model.config.is_encoder_decoder else AutoModelForCausalLM


def scores(model, batch, **options):
    output = model.generate(
        **batch, max_new_tokens=4, min_new_tokens=4, return_dict_in_generate=True, output_logits=True, **options
    )
    return torch.stack(output.logits, dim=1)


def opened(batch):
    return {**batch, "structure_mask": torch.ones_like(batch["structure_mask"])}


def test_an_open_mask_equals_the_stock_model(model, processor, backbone, records, prompts):
    stock = auto_class(model).from_pretrained(backbone).eval()
    batch = processor(records[0], return_tensors="pt")
    plain = {name: batch[name].as_subclass(torch.Tensor) for name in ("input_ids", "attention_mask", "labels")}
    assert_close(model(**opened(batch)).logits, stock(**plain).logits, **CLOSE)
    batch = processor(prompts, return_tensors="pt")
    plain = {name: batch[name].as_subclass(torch.Tensor) for name in ("input_ids", "attention_mask")}
    assert_close(scores(model, opened(batch), num_beams=2), scores(stock, plain, num_beams=2), **CLOSE)


def test_a_masked_pair_gets_zero_attention(model, processor, records):
    model.set_attn_implementation("eager")
    batch = processor(records[0], return_tensors="pt")
    allowed = batch["structure_mask"][0]
    if model.config.is_encoder_decoder:
        layers = model.get_encoder()(
            batch["input_ids"], structure_mask=batch["structure_mask"], output_attentions=True
        ).attentions
    else:
        layers, allowed = model(**batch, output_attentions=True).attentions, allowed.tril()
    assert len(layers) == 2
    for attention in layers:
        assert torch.equal(attention[0] > 0, allowed.expand(2, -1, -1))


@pytest.mark.parametrize("beams", [1, 2])
def test_the_mask_changes_what_generate_computes(model, processor, prompts, beams):
    batch = processor(prompts, return_tensors="pt")
    masked = scores(model, batch, num_beams=beams)
    assert (masked - scores(model, opened(batch), num_beams=beams)).abs().max() > 1e-3
    assert_close(masked, scores(model, batch, num_beams=beams, use_cache=False), **CLOSE)


@pytest.mark.parametrize("count", [1, 3], ids=["unpadded", "padded"])
def test_a_static_cache_keeps_the_mask(model, processor, prompts, count):
    batch = processor(prompts[:count], return_tensors="pt")
    assert_close(scores(model, batch), scores(model, batch, cache_implementation="static"), **CLOSE)


def test_no_token_sees_the_future(model, processor, records):
    batch = processor(records[0], return_tensors="pt")
    name = "labels" if model.config.is_encoder_decoder else "input_ids"
    changed = batch[name].clone()
    changed[:, 10:] = 5
    for inputs in (batch, opened(batch)):
        before, after = model(**inputs).logits, model(**{**inputs, name: changed}).logits
        assert torch.equal(before[:, :10], after[:, :10])
        assert not torch.equal(before, after)


def test_a_padded_batch_equals_its_examples_alone(model, processor, records, prompts):
    examples = [records[0], records[7], records[10]]
    together = model(**processor(examples, return_tensors="pt")).logits
    generated = scores(model, processor(prompts, return_tensors="pt"))
    for row, example in enumerate(examples):
        alone = model(**processor(example, return_tensors="pt")).logits[0]
        real = together[row, : len(alone)] if model.config.is_encoder_decoder else together[row, -len(alone) :]
        assert_close(real, alone, **CLOSE)
        assert_close(generated[row], scores(model, processor(prompts[row], return_tensors="pt"))[0], **CLOSE)


def test_structure_stands_for_its_mask(model, processor, records):
    compact = {name: torch.tensor([values]) for name, values in processor(records[0]).items()}
    assert torch.equal(model(**compact).logits, model(**processor(records[0], return_tensors="pt")).logits)


def test_generating_from_a_training_batch_never_reads_the_sentence(model, processor, records, prompts):
    with_sentences = processor([records[0], records[7], records[10]], return_tensors="pt")
    assert_close(scores(model, with_sentences), scores(model, processor(prompts, return_tensors="pt")), **CLOSE)


def test_bf16(model, processor, records):
    batch = processor(records[:2], return_tensors="pt")
    exact = model(**batch).loss
    with torch.autocast("cpu", torch.bfloat16):
        assert_close(model(**batch).loss, exact, atol=0.1, rtol=0)
    assert_close(model.to(torch.bfloat16)(**batch).loss.float(), exact, atol=0.1, rtol=0)


def test_a_missing_mask_warns_and_a_wrong_one_fails(model, processor, prompts):
    batch = dict(processor(prompts, return_tensors="pt"))
    mask = batch.pop("structure_mask")
    with pytest.warns(UserWarning, match="without `structure_mask`"):
        model.generate(**batch, max_new_tokens=1)
    with pytest.raises(ValueError, match="boolean tensor"):
        model.generate(**batch, structure_mask=mask.float(), max_new_tokens=1)


def test_save_and_load_change_nothing(loaded, saved, records):
    model, processor = loaded
    batch = processor(records[:2], return_tensors="pt")
    for auto in (AutoModel, auto_class(model)):
        reloaded = auto.from_pretrained(saved)
        assert type(reloaded) is type(model)
        assert torch.equal(reloaded(**batch).logits, model(**batch).logits)
    assert type(model).__name__ in Path(saved, "README.md").read_text("utf-8")


def test_a_newer_format_is_refused(saved):
    path = Path(saved, "config.json")
    config = json.loads(path.read_text())
    assert config["format_version"] == 1
    path.write_text(json.dumps(config | {"format_version": 2}))
    with pytest.raises(ValueError, match="Upgrade logic2text"):
        AutoModel.from_pretrained(saved)


def test_an_untied_output_layer_survives_as_in_flan_t5(tmp_path):
    stock = T5ForConditionalGeneration(
        tiny_t5_config(50, tie_word_embeddings=False, feed_forward_proj="gated-gelu")
    ).eval()
    stock.lm_head.weight = torch.nn.Parameter(torch.randn(50, 16))
    stock.save_pretrained(tmp_path / "stock")
    StructureMaskedT5ForConditionalGeneration.from_pretrained(
        tmp_path / "stock", use_structure_mask=False
    ).save_pretrained(tmp_path / "ours")
    batch = {"input_ids": torch.tensor([[4, 5, 1]]), "labels": torch.tensor([[6, 1]])}
    assert_close(AutoModel.from_pretrained(tmp_path / "ours")(**batch).logits, stock(**batch).logits)


def test_a_family_that_we_lack_is_refused_by_name(backbones, tmp_path):
    AutoConfig.for_model("gemma").save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"'gemma' has no structure-masked class.*bart, llama.*register_backbone"):
        load_backbone(str(tmp_path))
    with pytest.raises(ValueError, match="the model type 'llama', and this class takes 't5'"):
        StructureMaskedT5ForConditionalGeneration.from_pretrained(backbones["llama"])


def test_a_stock_model_refuses_our_batch(loaded, backbone, records, prompts):
    stock, processor = auto_class(loaded[0]).from_pretrained(backbone), loaded[1]
    with pytest.raises(ValueError, match="structure_mask"):
        stock.generate(**processor(prompts, return_tensors="pt"))
    batch = processor(records[:2], return_tensors="pt").to("cpu")
    for inputs in batch, {name: batch[name][:1].clone() for name in ("input_ids", "labels")}:
        with pytest.raises(ValueError, match="a stock one that would ignore it"):
            stock(**inputs)


def test_it_trains_with_a_recipe_and_writes_in_the_pipeline(backbone, records, tmp_path):
    settings = {"steps": 1, "max_new_tokens": 3, "lora_rank": 2, "freeze_feed_forward": True, "dropout": 0.25}
    model, processor = run.fit(
        Recipe(backbone=backbone, output_dir=str(tmp_path), **settings), records[:8], records[:1]
    )
    batch = processor(records[0], return_tensors="pt")
    assert not torch.equal(model.train()(**batch).logits, model.eval()(**batch).logits)
    write = pipeline("logic2text", model=str(tmp_path / "adapter"))
    assert_close(write.model(**batch).logits, model(**batch).logits, **CLOSE)
    with pytest.warns(UserWarning, match="cut off"):
        assert write(records[0], guard=False, min_new_tokens=3)["source"] == "model"


def test_attention_that_cannot_take_the_mask_is_refused(loaded, backbone):
    with pytest.raises(ValueError, match="flex_attention"):
        type(loaded[0]).from_pretrained(backbone, attn_implementation="flex_attention")


@pytest.mark.parametrize("family", ["mistral", "t5gemma"])
def test_an_input_must_fit_a_sliding_window(backbones, records, family):
    model, processor = load_backbone(backbones[family])
    assert processor.max_length == {"mistral": 256, "t5gemma": 200}[family]
    model.get_encoder().config.sliding_window = 8
    with pytest.raises(ValueError, match="sliding window of 8"):
        model(**processor(records[0], return_tensors="pt"))


def test_a_static_cache_may_be_longer_than_the_sliding_window(backbones, prompts):
    model, processor = load_backbone(backbones["gemma3_text"])
    batch, options = processor(prompts[0], return_tensors="pt"), {"min_new_tokens": 200, "max_new_tokens": 200}
    assert model.generate(**batch, **options, num_beams=1, cache_implementation="static").equal(
        model.generate(**batch, **options, num_beams=1)
    )
