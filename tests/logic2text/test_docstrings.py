"""The examples in the plugin's docstrings run, on a tiny backbone."""

import doctest
import inspect
from pathlib import Path

import pytest

import logic2text
from logic2text import training
from logic2text.loading import load_backbone

PUBLIC = [
    *(getattr(logic2text, name) for name in logic2text.__all__ if name != "DEFAULT_MODEL"),
    logic2text.Logic2TextPipeline,
    training.CounterfactualDataset,
    training.Recipe,
    training.run.fit,
]
# The other models are used just as T5 is.
WITH_EXAMPLES = [each for each in PUBLIC if not each.__name__.startswith("StructureMasked") or "T5" in each.__name__]


@pytest.mark.filterwarnings("ignore:A sentence was cut off")
@pytest.mark.parametrize("public", WITH_EXAMPLES, ids=lambda each: each.__name__)
def test_the_example_runs(public, backbones, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, processor = load_backbone(backbones["t5"])
    model.generation_config.max_new_tokens = 4
    for part in model, processor:
        part.save_pretrained("outputs/model")
    text = public.__doc__.replace("google-t5/t5-small", Path(backbones["t5"]).as_posix())
    example = doctest.DocTestParser().get_doctest(text, dict(vars(inspect.getmodule(public))), public.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
