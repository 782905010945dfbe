import math

import pytest
import torch

from logic2text.generation.writer import Writer
from logic2text.loading import emulates_bf16, load_backbone, load_trained
from logic2text.training import Recipe, run
from support import FAMILIES

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU and `make gpu-check`"),
    pytest.mark.filterwarnings("ignore:A sentence was cut off"),
    pytest.mark.parametrize("family", FAMILIES),
]


def test_a_masked_batch_has_the_cpus_loss(backbones, records, family):
    model, processor = load_backbone(backbones[family], dropout=0.0)
    batch = processor(records[:8], return_tensors="pt")
    expected = model(**batch).loss.item()
    batch = {name: tensor.cuda() for name, tensor in batch.items()}
    assert model.cuda()(**batch).loss.item() == pytest.approx(expected, rel=1e-4)
    assert model.bfloat16()(**batch).loss.item() == pytest.approx(expected, rel=0.02)


def test_the_fast_path_finds_the_stock_beams(backbones, records, family):
    model, processor = load_backbone(backbones[family])
    model.get_output_embeddings().weight.data[processor.tokenizer.eos_token_id] *= -2
    features = [processor.encode(record, with_sentence=False) for record in records[:20]]
    writer = Writer(model.cuda().eval(), processor)
    assert writer.beams(features, max_new_tokens=60) == writer.beams(features, exact=True, max_new_tokens=60)


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_a_model_trained_in_bf16_loads_there_and_writes(backbones, records, tmp_path, family, lora_rank):
    settings = {"steps": 2, "max_new_tokens": 6, "bf16": True, "lora_rank": lora_rank}
    run.fit(Recipe(backbone=backbones[family], output_dir=str(tmp_path), **settings), records, records[:2])
    model, processor = load_trained(str(tmp_path))
    assert (model.device.type, model.dtype) == ("cuda", torch.float32 if emulates_bf16() else torch.bfloat16)
    batch = processor(records[:8], return_tensors="pt")
    assert math.isfinite(model(**{name: tensor.cuda() for name, tensor in batch.items()}).loss.item())
    assert len(Writer(model, processor).sentences(records)) == len(records)
