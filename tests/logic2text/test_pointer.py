import json
import runpy
from random import Random

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoProcessor, TrainerState, pipeline

from logic2text import draw
from logic2text.loading import load_backbone, load_trained
from logic2text.training import Recipe
from logic2text_cli import main
from support import ROOT
from tablelogic import InputError

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
RECIPE = ROOT / "examples" / "recipes" / "cpu-pointer.yaml"


def record(team, column, word="highest"):
    operator = {"highest": "argmax", "lowest": "argmin"}[word]
    form = f"eq {{ hop {{ {operator} {{ all_rows ; {column} }} ; team }} ; {team} }} = true"
    return {"topic": "", "logic_str": form, "sent": f"{team} had the {word} {column} ."}


UNSEEN = [record("zzyzx", "quux"), record("<pad>", "<copy0>", "lowest"), record("são paulo", "goals")]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("pointer"), Random(0)
    rows = [record(f"t{at}", f"c{at}", rng.choice(["highest", "lowest"])) for at in range(64)]
    for name, its in {"train": rows, "validation": rows[:2]}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, its)))
    settings = {f"{name}_file": str(folder / f"{name}.jsonl") for name in ("train", "validation")}
    settings |= {"pointer_size": 32, "batch_size": 8, "steps": 60, "checkpoint_steps": 20, "max_new_tokens": 8}
    recipe = Recipe.load(RECIPE, output_dir=str(folder), learning_rate=0.02, dropout=0.0, keep_best=False, **settings)
    runpy.run_path(ROOT / "examples" / "train.py")["train"](recipe)
    return folder


def test_the_loss_falls(trained):
    state = TrainerState.load_from_json(trained / "checkpoint-60" / "trainer_state.json")
    losses = [entry["loss"] for entry in state.log_history if "loss" in entry]
    assert losses[-1] < losses[0] / 5


def test_it_copies_words_that_it_never_saw(trained, capsys):
    write = pipeline("logic2text", model=str(trained))
    assert "zzyzx" not in write.processor.tokenizer.get_vocab()
    assert [one["text"] for one in write(UNSEEN[:2], guard=False)] == [one["sent"] for one in UNSEEN[:2]]
    assert main(["generate", "--model", str(trained), "--no-guard", "--form", UNSEEN[0]["logic_str"]]) == 0
    assert "Zzyzx had the highest quux." in capsys.readouterr().out


@pytest.mark.parametrize("trust_remote_code", [None, True])
def test_only_the_inputs_own_temporary_ids_have_a_probability(trained, trust_remote_code):
    model = AutoModelForSeq2SeqLM.from_pretrained(trained, trust_remote_code=trust_remote_code)
    batch = AutoProcessor.from_pretrained(trained)(UNSEEN[0], return_tensors="pt")
    output = model(**batch)
    probabilities = output.logits[0].exp()
    torch.testing.assert_close(probabilities.sum(-1), torch.ones(len(probabilities)))
    assert probabilities[:, model.config.word_count + 2 :].max() < 1e-9 and output.loss < 0.2


def test_padding_and_the_cache_change_nothing(trained):
    model, processor = load_trained(str(trained))
    batch, alone = processor(UNSEEN, return_tensors="pt"), processor(UNSEEN[0], return_tensors="pt")
    torch.testing.assert_close(model(**batch).logits[0, :-1], model(**alone).logits[0], atol=1e-3, rtol=1e-3)
    options = {"num_beams": 3, "num_return_sequences": 3}
    assert model.generate(**batch, **options).equal(model.generate(**batch, **options, use_cache=False))


def test_what_it_cannot_do_is_refused(trained):
    with pytest.raises(InputError, match="--no-mask"):
        Recipe(backbone="pointer-generator")
    with pytest.raises(InputError, match="more steps"):
        load_backbone(str(trained), use_structure_mask=False)
    with pytest.raises(InputError, match="pointer-generator"):
        draw(UNSEEN[0]["logic_str"], model=trained)
    with pytest.raises(InputError, match="at most 512"):
        AutoProcessor.from_pretrained(trained)(record(" ".join(f"w{at}" for at in range(600)), "goals"))
    with pytest.raises(ValueError, match="Upgrade"):
        type(load_trained(str(trained))[0].config)(format_version=2)
