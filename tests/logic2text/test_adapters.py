"""PEFT, used as its own documentation shows."""

import copy
import io

import pytest
import torch
from peft import (
    AutoPeftModelForCausalLM,
    AutoPeftModelForSeq2SeqLM,
    LoraConfig,
    PeftModel,
    PrefixTuningConfig,
    PromptTuningConfig,
    get_peft_model,
)
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, Trainer, TrainingArguments, pipeline

from logic2text import DataCollatorWithStructureMask
from logic2text.loading import load_trained
from logic2text.training import Recipe, run

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off", "ignore:fan_in_fan_out", "ignore:Position ids")
CLOSE = {"atol": 2e-4, "rtol": 1e-4}


def task_of(model):
    return "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"


def trained_and_saved(model, processor, config, records, folder):
    model = get_peft_model(model, config)
    arguments = TrainingArguments(folder, max_steps=1, learning_rate=0.1, use_cpu=True, disable_tqdm=True)
    examples = [processor(record) for record in records[:8]]
    trainer = Trainer(model, arguments, DataCollatorWithStructureMask(processor), examples, processing_class=processor)
    trainer.train()
    trainer.save_model()
    return model.eval()


def test_every_loader_keeps_the_mask_or_fails(loaded, backbone, records, tmp_path):
    base, processor = loaded
    folder, batch, config = (
        str(tmp_path),
        processor(records[:2], return_tensors="pt"),
        LoraConfig(task_type=task_of(base)),
    )
    expected = trained_and_saved(base, processor, config, records, folder)(**batch).logits
    assert config.task_type == task_of(base)
    auto, auto_peft = (
        (AutoModelForSeq2SeqLM, AutoPeftModelForSeq2SeqLM)
        if base.config.is_encoder_decoder
        else (AutoModelForCausalLM, AutoPeftModelForCausalLM)
    )
    for stock in auto_peft.from_pretrained(folder), PeftModel.from_pretrained(auto.from_pretrained(backbone), folder):
        with pytest.raises(ValueError, match="would ignore it"):
            stock(**batch)
    for model in (
        auto.from_pretrained(folder),
        AutoModel.from_pretrained(folder),
        type(base).from_pretrained(folder),
        PeftModel.from_pretrained(type(base).from_pretrained(backbone), folder),
        pipeline("logic2text", model=folder).model,
        pipeline("logic2text", model=AutoModel.from_pretrained(folder)).model,
        load_trained(folder)[0],
    ):
        assert_close(model(**batch).logits, expected, **CLOSE)


@pytest.mark.parametrize("kind", [LoraConfig, PromptTuningConfig])
def test_an_adapter_without_our_files_opens_as_a_stock_model_that_refuses_the_batch(loaded, records, tmp_path, kind):
    base, processor = loaded
    settings = {"num_virtual_tokens": 2} if kind is PromptTuningConfig else {}
    get_peft_model(base, kind(task_type=task_of(base), **settings)).save_pretrained(tmp_path)
    loaders = [AutoPeftModelForSeq2SeqLM if base.config.is_encoder_decoder else AutoPeftModelForCausalLM]
    if kind is LoraConfig:
        loaders.append(AutoModelForSeq2SeqLM if base.config.is_encoder_decoder else AutoModelForCausalLM)
    for loader in loaders:
        with pytest.raises(ValueError, match="would ignore it"):
            loader.from_pretrained(tmp_path)(**processor(records[:2], return_tensors="pt"))


def test_a_recipes_adapter_names_the_masked_class_to_peft(backbones, records, tmp_path):
    recipe = Recipe(backbone=backbones["t5"], lora_rank=2, output_dir=str(tmp_path))
    model, processor, _ = run.prepare(recipe, records)
    batch = processor(records[:2], return_tensors="pt")
    expected = run.save(model, processor, recipe)(**batch).logits
    opened = AutoPeftModelForSeq2SeqLM.from_pretrained(tmp_path / "adapter", import_allowlist=["logic2text"])
    assert_close(opened(**batch).logits, expected, **CLOSE)
    merged, loading_info = AutoModel.from_pretrained(tmp_path / "adapter", output_loading_info=True)
    assert type(merged) is type(opened.get_base_model()) and not loading_info["missing_keys"]


def test_a_batch_is_still_refused_after_it_is_copied_stored_or_loaded_by_a_worker(loaded, records):
    model, processor = loaded
    stock, collate = torch.nn.Embedding(1000, 2), DataCollatorWithStructureMask(processor)
    (batch,) = torch.utils.data.DataLoader([processor(records[0])], collate_fn=collate, num_workers=1)
    torch.save(batch, file := io.BytesIO())
    for each in batch, copy.deepcopy(batch), torch.load(io.BytesIO(file.getvalue())):
        with pytest.raises(ValueError, match="would ignore it"):
            stock(each["input_ids"])
        assert (
            type(model(**each).logits) is type(model.generate(**each)) is type(each["input_ids"] == 0) is torch.Tensor
        )


def test_an_adapter_on_a_merged_adapter_keeps_both(loaded, records, tmp_path):
    model, processor = loaded
    batch = processor(records[:2], return_tensors="pt")
    for folder in (str(tmp_path / "first"), str(tmp_path / "second")):
        expected = trained_and_saved(model, processor, LoraConfig(), records, folder)(**batch).logits
        model = AutoModel.from_pretrained(folder)
        assert_close(model(**batch).logits, expected, **CLOSE)
        assert model.get_input_embeddings().weight.requires_grad


def test_an_adapter_added_through_transformers_keeps_the_mask(loaded, records, tmp_path):
    model, processor = loaded
    model.add_adapter(LoraConfig(task_type=task_of(model), init_lora_weights=False))
    for part in (model, processor):
        part.save_pretrained(tmp_path)
    batch = processor(records[0], return_tensors="pt")
    assert_close(AutoModel.from_pretrained(tmp_path)(**batch).logits, model.eval()(**batch).logits, **CLOSE)


def test_an_adapter_saved_alone_needs_only_its_processor(loaded, records, tmp_path):
    model, processor = loaded
    model = get_peft_model(model, LoraConfig(task_type=task_of(model), init_lora_weights=False)).eval()
    model.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match=r"has no processor_config\.json"):
        pipeline("logic2text", model=str(tmp_path))
    batch = processor(records[0], return_tensors="pt")
    opened = pipeline("logic2text", model=str(tmp_path), processor=processor).model
    assert_close(opened(**batch).logits, model(**batch).logits, **CLOSE)


@pytest.mark.parametrize("kind", [PromptTuningConfig, PrefixTuningConfig])
def test_virtual_tokens_stand_before_the_mask_and_see_everything(loaded, records, tmp_path, kind):
    base, processor = loaded
    model = trained_and_saved(base, processor, kind(task_type=task_of(base), num_virtual_tokens=3), records, tmp_path)
    base.set_attn_implementation("eager")
    base.get_encoder().set_attn_implementation("eager")
    batch = processor(records[0], return_tensors="pt")
    output, allowed = model(**batch, output_attentions=True), batch["structure_mask"][0]
    if not base.config.is_encoder_decoder:
        allowed = allowed.tril()
    seen = (output.encoder_attentions if base.config.is_encoder_decoder else output.attentions)[0][0, 0] > 0
    assert torch.equal(seen[-len(allowed) :, -len(allowed) :], allowed) and seen[-len(allowed) :, : -len(allowed)].all()

    # Generation agrees with the training pass, token by token.
    forms = {name: records[0][name] for name in ("topic", "logic_str")}
    prompt = processor(forms, return_tensors="pt")
    for use_cache in (True, False) if kind is PromptTuningConfig else (True,):
        options = {"num_beams": 1, "return_dict_in_generate": True, "output_logits": True, "use_cache": use_cache}
        generated = model.generate(**prompt, **options)
        if base.config.is_encoder_decoder:
            forced = model(**prompt, decoder_input_ids=generated.sequences[:, :-1]).logits
        else:
            tokens = generated.sequences[:, :-1]
            more = tokens.shape[1] - prompt["input_ids"].shape[1]
            mask = torch.nn.functional.pad(prompt["structure_mask"], (0, more, 0, more), value=True)
            forced = model(input_ids=tokens, attention_mask=torch.ones_like(tokens), structure_mask=mask).logits
        assert_close(torch.stack(generated.logits, dim=1), forced[:, -len(generated.logits) :], **CLOSE)

    write = pipeline("logic2text", model=str(tmp_path), guard=False, max_new_tokens=6)
    assert write(forms) == pipeline("logic2text", model=model, processor=processor, guard=False)(forms)
