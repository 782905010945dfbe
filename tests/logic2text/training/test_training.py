import copy
import json
import math
import os
import runpy
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import pytest
import torch
from datasets import Dataset
from huggingface_hub import ModelCard
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, Seq2SeqTrainer, Seq2SeqTrainingArguments, Trainer, pipeline

from logic2text import DataCollatorWithStructureMask
from logic2text.generation.writer import Writer
from logic2text.loading import load_backbone, load_trained
from logic2text.training import CounterfactualDataset, Recipe, run
from logic2text.training.limited_vocabulary import LimitedVocabularyCallback
from support import ROOT, SAMPLE
from tablelogic import InputError
from tablelogic.io.corpora import read_corpus
from tablelogic.io.records import read_records

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
RECIPES = ROOT / "examples" / "recipes"


def trainer_for(model, processor, dataset, folder, kind=Trainer, **settings):
    defaults = {
        "max_steps": 1,
        "optim": "sgd",
        "learning_rate": 0.1,
        "max_grad_norm": 0,
        "use_cpu": True,
        "save_strategy": "no",
    }
    arguments = Seq2SeqTrainingArguments(
        folder, train_sampling_strategy="sequential", disable_tqdm=True, **defaults | settings
    )
    return kind(model, arguments, DataCollatorWithStructureMask(processor), dataset, processing_class=processor)


@pytest.mark.parametrize(
    "settings",
    [{"per_device_train_batch_size": 2, "gradient_accumulation_steps": 4}, {"activation_checkpointing": True}],
    ids=["accumulation", "checkpointing"],
)
def test_a_step_is_the_same_however_it_is_computed(loaded, records, tmp_path, settings):
    model, processor = loaded
    dataset = Dataset.from_list(records[:2] * 4).map(processor)
    by_hand = copy.deepcopy(model)
    by_hand(**processor(records[:2], return_tensors="pt")).loss.backward()
    trainer_for(model, processor, dataset, tmp_path, **settings).train()
    for trained, before in zip(model.parameters(), by_hand.parameters(), strict=True):
        torch.testing.assert_close(trained, before - 0.1 * before.grad, atol=1e-5, rtol=1e-4)


def test_predict_with_generate_equals_generating_from_the_forms(loaded, records, tmp_path):
    model, processor = loaded
    trainer = trainer_for(model, processor, None, tmp_path, Seq2SeqTrainer, predict_with_generate=True)
    output = trainer.predict(Dataset.from_list(records[:10]).map(processor))
    assert processor.batch_decode(output.predictions) == Writer(model, processor, exact=True).sentences(records[:10])


def test_the_trainers_default_length_raises_no_warning(loaded, records, tmp_path, caplog):
    model, processor = loaded
    trainer = trainer_for(model, processor, None, tmp_path, Seq2SeqTrainer, predict_with_generate=True)
    trainer.predict([processor(record) for record in records[:10]])
    assert "max_length" not in caplog.text


def test_the_trainer_gets_fresh_counterfactuals_each_epoch(loaded, records, tmp_path):
    model, processor = loaded
    seen = []
    model.register_forward_pre_hook(
        lambda _, __, batch: seen.extend(processor.batch_decode(batch["labels"])), with_kwargs=True
    )
    dataset = CounterfactualDataset(records[:8], processor, "random", math.inf)
    trainer_for(model, processor, dataset, tmp_path, max_steps=2).train()
    assert len(set(seen)) == 16


def test_lora_keeps_the_mask_and_its_adapter_loads(backbone, records, tmp_path):
    recipe = Recipe(backbone=backbone, lora_rank=2, max_new_tokens=3, output_dir=str(tmp_path))
    model, processor, _ = run.prepare(recipe, records)
    batch = processor(records[:2], return_tensors="pt")
    untrained = model(**batch).logits
    trainer_for(
        model, processor, CounterfactualDataset(records, processor), tmp_path, bf16=True, activation_checkpointing=True
    ).train()
    trained = model.eval()(**batch).logits
    assert not torch.allclose(trained, untrained, atol=1e-2)
    first_step = {"max_new_tokens": 1, "return_dict_in_generate": True, "output_logits": True}
    opened = {**batch, "structure_mask": torch.ones_like(batch["structure_mask"])}
    assert not torch.equal(
        model.generate(**batch, **first_step).logits[0], model.generate(**opened, **first_step).logits[0]
    )
    run.save_and_report(model, processor, {"test": records[:2]}, recipe)
    merged, adapter = (load_trained(str(folder))[0](**batch).logits for folder in (tmp_path, tmp_path / "adapter"))
    torch.testing.assert_close(merged, adapter, atol=1e-4, rtol=1e-4)
    write = pipeline("logic2text", model=str(tmp_path / "adapter"))
    torch.testing.assert_close(write.model(**batch).logits, adapter)
    assert write.model.generation_config.max_new_tokens == 3


def test_a_run_goes_on_from_an_adapter_made_with_its_settings(backbones, records, tmp_path):
    recipe = Recipe(backbone=backbones["t5"], lora_rank=2, output_dir=str(tmp_path))
    model, processor, dataset = run.prepare(recipe, records)
    trainer_for(model, processor, dataset, tmp_path).train()
    batch = processor(records[:2], return_tensors="pt")
    trained = run.save(model, processor, recipe)(**batch).logits

    closing = replace(recipe, adapter=str(tmp_path / "adapter"))
    resumed = run.prepare(closing, records)[0]
    torch.testing.assert_close(resumed.eval()(**batch).logits, trained, atol=1e-4, rtol=1e-4)
    assert {"lora_" in name for name, weight in resumed.named_parameters() if weight.requires_grad} == {True}
    with pytest.raises(InputError, match="Set lora_rank: 2, mask: True"):
        run.prepare(replace(closing, lora_rank=4, mask=False), records)
    with pytest.raises(InputError, match="is not an adapter"):
        run.prepare(replace(closing, adapter=str(tmp_path)), records)


def test_recipes(tmp_path):
    assert Recipe.load(RECIPES / "cpu.yaml") == Recipe.from_command_line([])
    assert len({repr(Recipe.load(path)) for path in RECIPES.iterdir()}) == len(list(RECIPES.iterdir()))
    paper = Recipe.from_command_line(["--recipe", str(RECIPES / "paper.yaml"), "--no-mask", "--ratio", "5"])
    assert (paper.backbone, paper.learning_rate, paper.batch_size) == ("Salesforce/codet5-base", 3e-4, 2)
    assert (paper.mask, paper.ratio) == (False, 5)
    paper.save(tmp_path / "saved.yaml")
    assert Recipe.load(tmp_path / "saved.yaml") == paper


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ([], "strict"),
        (["--mask-rule=released"], "released"),
        (["--input-format=compact"], "released"),
        ([f"--recipe={RECIPES / 'short.yaml'}"], "released"),
        ([f"--recipe={RECIPES / 'default.yaml'}"], "released"),
    ],
)
def test_the_script_defaults_to_the_strict_rule_and_a_recipe_file_keeps_its_meaning(flags, rule):
    assert Recipe.from_command_line(flags).mask_rule == rule


@pytest.mark.parametrize(
    ("test_file", "dataset", "split"),
    [("mine.jsonl", "mine", "test"), ("lcd", "lcd", "test"), ("validation", "logic2text", "validation")],
)
def test_the_card_has_the_reports_scores_in_its_model_index(backbones, records, tmp_path, test_file, dataset, split):
    recipe = Recipe(backbone=backbones["t5"], test_file=test_file, max_new_tokens=3, output_dir=str(tmp_path))
    run.save_and_report(*run.prepare(recipe, records)[:2], {"test": records[:2]}, recipe)
    scores = json.loads((tmp_path / "report.json").read_text())["results"]["test"]["system"]
    results = ModelCard.load(tmp_path / "README.md").data.eval_results
    assert {one.metric_type: one.metric_value for one in results} == {
        name: round(one["score"], 2) for name, one in scores.items()
    }
    assert {(one.dataset_type, one.dataset_split) for one in results} == {(dataset, split)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stpes: 3", "Did you mean 'steps'"),
        ("steps: many", "whole number"),
        ("ratio: -1", "at least 0"),
        ("format_version: 2", "Upgrade"),
        ("a: [", "YAML"),
        ("edits: {heder: 1}", "Did you mean 'header'"),
    ],
)
def test_bad_recipes(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        Recipe.load(tmp_path / "recipe.yaml")


def test_resuming_skips_a_cut_checkpoint_and_refuses_another_recipe(tmp_path):
    recipe = Recipe(output_dir=str(tmp_path))
    assert run.checkpoint_to_resume(recipe) is None
    for step, state in ((2, '{"global_step": 2}'), (4, '{"global_st')):
        (tmp_path / f"checkpoint-{step}").mkdir()
        (tmp_path / f"checkpoint-{step}" / "trainer_state.json").write_text(state)
    assert run.checkpoint_to_resume(recipe) == str(tmp_path / "checkpoint-2")
    with pytest.raises(InputError, match="another seed"):
        run.checkpoint_to_resume(replace(recipe, seed=1))


def script(backbone, folder, *flags):
    files = [
        f"--{name}-file={SAMPLE / file}.jsonl"
        for name, file in (("train", "train"), ("validation", "validation"), ("test", "train"))
    ]
    return [
        str(ROOT / "examples" / "train.py"),
        f"--backbone={backbone}",
        f"--output-dir={folder}",
        "--max-new-tokens=5",
        *files,
        *flags,
    ]


def test_a_killed_run_resumes_with_nothing_lost(backbones, tmp_path):
    def command(name):
        return [
            sys.executable,
            *script(backbones["t5"], tmp_path / name, "--steps=24", "--checkpoint-steps=3", "--dropout=0.1"),
        ]

    with subprocess.Popen(command("whole")) as whole, subprocess.Popen(command("killed")) as killed:
        while killed.poll() is None and not (tmp_path / "killed" / "checkpoint-9").exists():
            time.sleep(0.01)
        killed.kill()
        killed.wait()
        assert not (tmp_path / "killed" / "checkpoint-24").exists()
        subprocess.run(command("killed"), check=True)
    assert whole.returncode == 0
    for weights in ("model.safetensors", "checkpoint-24/model.safetensors"):
        torch.testing.assert_close(
            load_file(tmp_path / "killed" / weights), load_file(tmp_path / "whole" / weights), atol=0, rtol=0
        )


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_predict_as_one_does(backbones, tmp_path):
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
        "--num_machines=1",
    ]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={20_000 + os.getpid() % 10_000}"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*launch, *script(backbones["gpt2"], tmp_path, "--steps=2")], env=environment, check=True)
    assert (tmp_path / "checkpoint-2" / "rng_state_1.pth").exists()
    predictions = [
        json.loads(line)["text"] for line in (tmp_path / "predictions.jsonl").read_text("utf-8").splitlines()
    ]
    assert predictions == Writer(*load_trained(str(tmp_path)), exact=True).sentences(
        read_records(SAMPLE / "train.jsonl")
    )


@pytest.mark.parametrize("by_sentence", [False, True])
def test_grouping_keeps_every_example_and_cuts_padding(loaded, records, by_sentence):
    processor, many = loaded[1], (records * 8)[:-1]
    examples = list(CounterfactualDataset(many, processor, ratio=0, batch_size=4, group_by_sentence=by_sentence))
    assert sorted(example["input_ids"] for example in examples) == sorted(processor(many)["input_ids"])
    lengths = [len(example["labels" if by_sentence else "input_ids"]) for example in examples]
    assert sum(4 * max(lengths[at : at + 4]) for at in range(0, len(lengths), 4)) < 1.12 * sum(lengths)


@pytest.mark.parametrize("lora", [False, True])
def test_label_smoothing_smooths_the_models_own_loss(loaded, records, tmp_path, lora):
    model, processor = loaded
    batch = processor(records[:8], return_tensors="pt")
    logits, labels = model(**batch).logits, batch["labels"]
    if not model.config.is_encoder_decoder:
        logits, labels = logits[:, :-1], labels[:, 1:]
    expected = torch.nn.functional.cross_entropy(logits.transpose(1, 2), labels, label_smoothing=0.1).item()
    model = get_peft_model(model, LoraConfig()) if lora else model
    examples, settings = [processor(record) for record in records[:8]], {"predict_with_generate": True}
    trainer = trainer_for(model, processor, examples, tmp_path, Seq2SeqTrainer, label_smoothing_factor=0.1, **settings)
    assert trainer.train().training_loss == pytest.approx(expected, rel=1e-4)
    assert len(trainer.predict(examples).predictions) == 8


@pytest.mark.parametrize("lora", [False, True])
def test_a_limited_vocabulary_gives_the_loss_among_its_tokens_and_leaves_the_model_as_it_was(
    backbones, records, tmp_path, lora
):
    model, processor = load_backbone(backbones["t5"], dropout=0.0)
    model = get_peft_model(model, LoraConfig(task_type="SEQ_2_SEQ_LM")) if lora else model
    vocabulary, examples = list(range(30, 60)), [processor(record) for record in records]
    settings = {"max_steps": 20, "per_device_train_batch_size": 2, "learning_rate": 0, "logging_steps": 1}
    trainer = trainer_for(model, processor, examples, tmp_path, **settings)
    trainer.add_callback(LimitedVocabularyCallback(vocabulary))
    trainer.train()
    limited = 0
    for step, logged in enumerate(trainer.state.log_history[:20]):
        batch = processor(records[2 * step : 2 * step + 2], return_tensors="pt")
        output = model.train()(**batch)
        if logged["loss"] != pytest.approx(output.loss.item(), abs=1e-3):
            limited += 1
            kept = torch.tensor([*vocabulary, *batch["input_ids"].flatten(), *batch["labels"].flatten()])
            logits = output.logits.masked_fill(~torch.isin(torch.arange(model.config.vocab_size), kept), -torch.inf)
            expected = torch.nn.functional.cross_entropy(logits.flatten(0, 1), batch["labels"].flatten())
            assert logged["loss"] == pytest.approx(expected.item(), abs=1e-3)
        assert logged["grad_norm"] > 0
    assert 10 < limited < 20


def test_the_trainer_refuses_a_stock_model(backbones, records, tmp_path):
    processor, stock = load_backbone(backbones["llama"])[1], AutoModelForCausalLM.from_pretrained(backbones["llama"])
    with pytest.raises(ValueError, match=r"cannot take the mask.*llama"):
        trainer_for(stock, processor, Dataset.from_list(records).map(processor), tmp_path).train()


@pytest.mark.parametrize("settings", [{"keep_best": False}, {"lora_rank": 2, "bf16": True}], ids=["full", "lora"])
def test_a_finished_run_takes_no_further_step_unless_it_is_given_more(backbones, tmp_path, settings):
    train = runpy.run_path(str(ROOT / "examples" / "train.py"))["train"]
    recipe = replace(Recipe.from_command_line(script(backbones["bart"], tmp_path, "--steps=2")[1:]), **settings)

    def trained(steps):
        train(replace(recipe, steps=steps, checkpoint_steps=1, schedule="constant"))
        last = max(path.name for path in tmp_path.glob("checkpoint-*"))
        return last, (tmp_path / "model.safetensors").read_bytes(), (tmp_path / "predictions.jsonl").read_bytes()

    first = trained(2)
    assert first[0] == "checkpoint-2" and trained(2) == first
    assert trained(3)[0] == "checkpoint-3" and Recipe.load(tmp_path / "recipe.yaml").steps == 3
    with pytest.raises(InputError, match="another steps"):
        trained(2)


def test_a_diverged_model_is_not_saved(backbones, records, tmp_path):
    recipe = Recipe(backbone=backbones["t5"], output_dir=str(tmp_path))
    model, processor, _ = run.prepare(recipe, records)
    model.lm_head.weight.data[0, 0] = math.nan
    with pytest.raises(InputError, match="diverged"):
        run.save(model, processor, recipe)
    assert not list(tmp_path.iterdir())


def test_a_recipe_reads_its_own_field_names_and_records_its_analytic_operators(backbones, tmp_path):
    file = tmp_path / "mine.jsonl"
    file.write_text(json.dumps({"form": "eq { median { all_rows ; age } ; 4 }", "text": "the median age is 4 ."}))
    files = {"train_file": str(file), "validation_file": str(file)}
    recipe = Recipe(backbone=backbones["t5"], mask_rule="strict", fields="logic_str=form, sent=text", **files)
    model, processor, _ = run.prepare(recipe, run.training_records(recipe)[0])
    assert Writer(model, processor).analytic_operators == ["median"] and processor.mask_rule == "strict"
    with pytest.raises(InputError, match="must read like"):
        run.training_records(replace(recipe, fields="form"))


def test_a_compact_adapter_goes_on_with_the_glossed_input_and_the_natural_corpus(
    backbones, records, tmp_path, monkeypatch
):
    natural, read = read_corpus("natural", "train")[::200], Recipe.read
    monkeypatch.setattr(Recipe, "read", lambda self, split: natural if split == "natural-train" else read(self, split))
    first = Recipe(
        backbone=backbones["t5"], lora_rank=2, input_format="compact", exact_copy=True, output_dir=str(tmp_path)
    )
    run.save(*run.prepare(first, records)[:2], first)
    changes = {"input_format": "glossed", "edits": "none,value,noun", "natural_share": 0.5}
    recipe = replace(first, adapter=str(tmp_path / "adapter"), output_dir=str(tmp_path / "next"), **changes)
    model, processor, dataset = run.prepare(recipe, records)
    styles = {processor.decode(dataset[index]["input_ids"]).replace(" ", "")[:7] for index in range(len(dataset))}
    assert styles == {"natural", "dataset"}
    trainer_for(model, processor, dataset, tmp_path / "next").train()
    run.save(model, processor, recipe)

    saved = load_trained(str(tmp_path / "next" / "adapter"))[1]
    assert saved.reads_context and "share" in saved.analytic_operators
    assert saved.training_data == run.prepare(recipe, records)[1].training_data
    other_edits = run.prepare(replace(recipe, edits="none"), records)[1].training_data
    assert [other_edits[part] == saved.training_data[part] for part in ("records", "edits")] == [True, False]
    assert run.prepare(recipe, records[1:])[1].training_data["records"] != saved.training_data["records"]


def test_a_lean_verbatim_run_leaves_an_adapter_that_writes(backbones, records, tmp_path):
    settings = {"lora_rank": 2, "bf16": True, "lean": True, "keep_best": False, "steps": 2, "checkpoint_steps": 1}
    recipe = Recipe(backbone=backbones["bart"], input_format="verbatim", output_dir=str(tmp_path), **settings)
    run.fit(recipe, records, records[:2])
    model, processor = load_trained(str(tmp_path / "adapter"))
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}
    weights = load_file(tmp_path / "adapter" / "adapter_model.safetensors")
    assert all(weight.any() for name, weight in weights.items() if "lora_B" in name)
    assert len(Writer(model, processor).sentences(records[:2])) == 2


def test_the_corpus_is_repeated_by_kind_and_origin():
    recipe = Recipe(edits="none", natural_share=0.5)
    plain, repeated = (
        Counter((record["origin"], record["kind"]) for record in each.natural_records())
        for each in (recipe, replace(recipe, natural_repeats="trend=2, repair=3, composed=0"))
    )
    keys = [("describe", "rate"), ("describe", "trend"), ("repair", "trend"), ("composed", "diff")]
    assert [repeated[key] / plain[key] for key in keys] == [1, 2, 6, 0]
    for written, message in ("trends=2", "kinds and origins are"), ("trend=0.5", "must read like"):
        with pytest.raises(InputError, match=message):
            replace(recipe, natural_repeats=written).natural_records()


def test_a_linear_schedule_may_end_above_zero(tmp_path):
    recipe = Recipe(learning_rate=0.5, final_learning_rate=0.1, warmup=0, steps=4, output_dir=str(tmp_path))
    trainer = Seq2SeqTrainer(
        torch.nn.Linear(1, 1), replace(run.training_arguments(recipe), eval_strategy="no", load_best_model_at_end=False)
    )
    trainer.create_optimizer_and_scheduler(recipe.steps)
    assert [0.5 * trainer.lr_scheduler.lr_lambdas[0](step) for step in (0, 2, 4)] == pytest.approx([0.5, 0.3, 0.1])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"natural_share": 0.5}, "needs edits"),
        ({"natural_share": 2, "edits": "none"}, "at most 1"),
        ({"input_format": "glossed"}, "needs exact_copy"),
        ({"input_format": "verbatim", "exact_copy": True}, "none of exact_copy"),
        ({"grounded": True}, "grounded needs edits"),
        ({"lean": True, "bf16": True, "lora_rank": 2}, "keep_best: false"),
        ({"final_learning_rate": 1e-4, "schedule": "cosine"}, "needs the linear schedule"),
    ],
)
def test_settings_that_need_others_say_so(settings, message):
    with pytest.raises(InputError, match=message):
        Recipe(**settings)
