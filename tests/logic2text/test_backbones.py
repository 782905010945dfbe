"""Families that users register. The built-in ones take the contract in test_models.py."""

import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoProcessor, pipeline

from logic2text import register_backbone
from logic2text.loading import load_backbone
from logic2text.training import Recipe, run
from support import SCORE_FORM
from support.models import save_backbone
from tablelogic import InputError

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
IN_A_NEW_PROCESS = """
import sys
from logic2text_cli import main
assert main(["generate", "--no-guard", "--form", sys.argv[1], "--model", sys.argv[2]]) == 0
"""


@pytest.fixture(scope="module")
def mixtral(tmp_path_factory):
    """Its weights are renamed and joined as they load."""
    register_backbone("mixtral", feed_forward=[".no_such_module"])
    return save_backbone("mixtral", tmp_path_factory.mktemp("mixtral"))


def test_a_registered_family_is_the_stock_model_with_a_mask(mixtral, records):
    model, processor = load_backbone(mixtral)
    assert type(model) is register_backbone("mixtral") is pickle.loads(pickle.dumps(type(model)))
    batch = processor(records[0], return_tensors="pt")
    expected = AutoModelForCausalLM.from_pretrained(mixtral)(batch["input_ids"].as_subclass(torch.Tensor)).logits
    torch.testing.assert_close(model(**{**batch, "structure_mask": batch["structure_mask"] | True}).logits, expected)
    assert not torch.allclose(model(**batch).logits, expected, atol=1e-3)


def test_it_trains_and_works_in_the_auto_classes_the_pipeline_and_the_commands(mixtral, records, tmp_path):
    recipe = Recipe(backbone=mixtral, steps=1, max_new_tokens=3, output_dir=str(tmp_path))
    model, _ = run.fit(recipe, records, records[:1])
    batch = AutoProcessor.from_pretrained(tmp_path)(records[0], return_tensors="pt")
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path)(**batch).logits, model(**batch).logits)
    text = pipeline("logic2text", model=str(tmp_path))(SCORE_FORM, guard=False)["text"]
    printed = subprocess.check_output([sys.executable, "-c", IN_A_NEW_PROCESS, SCORE_FORM, tmp_path], encoding="utf-8")
    assert printed.strip() == text != ""
    with pytest.raises(InputError, match="no_such_module"):
        run.prepare(replace(recipe, freeze_feed_forward=True), records)


@pytest.mark.parametrize(
    ("model_type", "reason"),
    [
        ("mamba", "linear_attention"),
        ("qwen3_next", "linear_attention"),
        ("bloom", "attention is of its own kind"),
        ("longt5", "attention is of its own kind"),
        ("gemma3", "several models"),
        ("vit", "does not generate text"),
        ("qwen_3", "no model type 'qwen_3'"),
    ],
)
def test_a_family_that_cannot_take_the_mask_is_refused_with_the_reason(model_type, reason):
    with pytest.raises(ValueError, match=reason):
        register_backbone(model_type)


def test_a_layer_that_the_mask_cannot_reach_is_refused():
    model_class = register_backbone("lfm2")
    sizes = {
        "vocab_size": 9,
        "hidden_size": 8,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "intermediate_size": 8,
    }
    config = AutoConfig.for_model(
        "structure_masked_lfm2", num_hidden_layers=2, layer_types=["conv", "full_attention"], **sizes
    )
    with pytest.raises(ValueError, match="'conv' layers"):
        model_class(config)
