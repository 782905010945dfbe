import copy
import json
import platform
from itertools import chain
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import T5ForConditionalGeneration

from logic2text.generation.exact import stock_generate
from logic2text.generation.writer import Writer
from logic2text.loading import load_backbone, load_trained
from logic2text.runtimes import int8
from logic2text.runtimes.fast import beam_search
from logic2text.runtimes.indexed_attention import IndexedAttention
from logic2text.runtimes.t5_runtime import T5Decoding, T5Runtime, largest
from support.models import build_tokenizer, tiny_t5_config

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
needs_int8 = pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="int8 needs an x86 CPU")


@pytest.fixture(scope="module", params=["relu", "gated-gelu"])
def t5(request, tmp_path_factory):
    """Random weights that end sentences at many lengths, with an output layer of their own."""
    torch.manual_seed(0)
    folder, tokenizer = tmp_path_factory.mktemp("t5"), build_tokenizer("t5")
    config = tiny_t5_config(
        len(tokenizer), feed_forward_proj=request.param, tie_word_embeddings=request.param == "relu"
    )
    stock = T5ForConditionalGeneration(config)
    for name, weight in stock.named_parameters():
        if "layer_norm" in name or "relative_attention_bias" in name:
            weight.data += 0.3 * torch.randn_like(weight)
    head = torch.randn(len(tokenizer), 16) * (4 if request.param == "relu" else 1)
    head[tokenizer.eos_token_id] *= 2
    stock.lm_head.weight = torch.nn.Parameter(head)
    stock.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return load_backbone(str(folder), input_format="compact")


def forms(records):
    return [{"topic": record["topic"], "logic_str": record["logic_str"]} for record in records]


@torch.inference_mode()
def in_floats(model, batch, beams, steps):
    return beam_search(T5Decoding(T5Runtime(model, int8=False), batch, beams, steps), end_token=1)


def tokens_of(found):
    return [[hypothesis.tokens for hypothesis in beams] for beams in found]


@pytest.mark.parametrize("beams", [1, 2, 3])
def test_without_int8_the_fast_path_finds_the_stock_beams_and_their_probabilities(t5, records, beams):
    model, processor = t5
    batch = processor(forms(records), return_tensors="pt")
    expected = stock_generate(model, batch, 1, True, num_beams=beams, num_return_sequences=beams, max_new_tokens=60)
    assert len({len(best.tokens) for best, *_ in expected}) > 2
    found = in_floats(model, batch, beams, 60)
    assert tokens_of(found) == tokens_of(expected)
    for ours, theirs in zip(chain(*found), chain(*expected), strict=True):
        assert ours.log_probabilities == pytest.approx(theirs.log_probabilities, abs=1e-3)


@pytest.mark.parametrize(
    ("exact", "settings", "pool"),
    [(False, {}, fmean), (True, {}, fmean), (False, {"confidence_pooling": "sum"}, sum)],
)
def test_only_the_guard_leaves_out_sentences_below_the_saved_confidence(saved, records, exact, settings, pool):
    model, processor = load_trained(saved)
    writer, asked = Writer(model, processor, exact), forms(records[:8])
    beams = writer.propose(asked)
    assert writer.propose(asked, confident_only=True) == beams
    found = writer.search([processor.encode(record) for record in asked], scored=True)
    best = sorted(max(pool(one.log_probabilities) for one in hypotheses) for hypotheses in found)
    stored = json.loads((path := Path(saved, "processor_config.json")).read_text())
    del stored["confidence_pooling"]  # which older files lack
    path.write_text(json.dumps(stored | settings | {"min_confidence": (best[2] + best[3]) / 2}))
    writer = Writer(*load_trained(saved), exact)
    assert writer.propose(asked) == beams
    assert writer.propose(asked, confident_only=True).count([]) == 3


def test_a_stored_vocabulary_blocks_no_word(t5, records):
    model, processor = t5
    limited, options = copy.copy(processor), {"max_new_tokens": 9}
    limited.output_vocabulary = [1, 20]
    assert Writer(model, limited).propose(records, **options) == Writer(model, processor).propose(records, **options)


@pytest.mark.parametrize("how", ["optimizer", "data", "adapter"])
def test_a_writer_follows_its_models_weights(t5, records, how):
    model, processor = copy.deepcopy(t5[0]), t5[1]
    writer, options = Writer(model, processor), {"max_new_tokens": 9}
    before = writer.propose(records[:8], **options)
    if how == "optimizer":
        model(**processor(records[:8], return_tensors="pt")).loss.backward()
        torch.optim.AdamW(model.parameters(), lr=0.3, fused=True).step()
    elif how == "data":
        model.decoder.block[0].layer[0].SelfAttention.o.weight.data.normal_(std=3)
    else:
        get_peft_model(model, LoraConfig(r=2, lora_alpha=64, target_modules=["o"], init_lora_weights=False))
    assert before != writer.propose(records[:8], **options) == Writer(model, processor).propose(records[:8], **options)


def test_the_vocabulary_is_what_sentences_do_not_copy(t5):
    processor = type(t5[1])(t5[1].tokenizer)
    record = {"logic_str": "only { all_rows }", "topic": "harbour", "sent": "harbour runners"}
    processor.fit_output_vocabulary([record] * 2000)
    assert processor.decode(processor.output_vocabulary) == "runners"
    processor.fit_output_vocabulary([record])
    assert processor.output_vocabulary is None


@pytest.fixture(params=["this CPU", "no VNNI"])
def any_cpu(request, monkeypatch):
    if request.param == "no VNNI":
        monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


@needs_int8
def test_int8_is_close_and_cannot_overflow(any_cpu):
    assert int8.is_supported(torch.device("cpu"))
    torch.manual_seed(0)
    for rows, weight in ((torch.randn(5, 64), torch.randn(32, 64)), (torch.ones(5, 64), torch.ones(32, 64))):
        rows[0] *= 1000
        exact = rows @ weight.T
        assert ((int8.Int8Linear(weight)(rows) - exact).norm(dim=1) < 0.02 * exact.norm(dim=1)).all()


@needs_int8
def test_a_relu_layer_in_int8_is_close_and_may_be_silent():
    torch.manual_seed(0)
    hidden, gain, widen, narrow = torch.randn(5, 64), torch.rand(64), torch.randn(96, 64), torch.randn(64, 96)
    widen[:, 0], hidden[0] = -widen[:, 0].abs() - 1, torch.eye(64)[0]  # this row wakes no unit
    added = (torch.nn.functional.rms_norm(hidden, [64], gain) @ widen.T).relu() @ narrow.T
    result = hidden.clone()
    int8.Int8ReluLayer(widen, gain, narrow)(result)
    assert result[0].equal(hidden[0])
    assert ((result - hidden - added)[1:].norm(dim=1) < 0.03 * added[1:].norm(dim=1)).all()


@needs_int8
def test_a_gated_layer_in_int8_is_close(any_cpu):
    torch.manual_seed(0)
    hidden, gain, narrow = torch.randn(5, 64) * torch.logspace(-1, 2, 5)[:, None], torch.rand(64), torch.randn(64, 96)
    gate, value = torch.randn(2, 96, 64) / 4
    normed = torch.nn.functional.rms_norm(hidden, [64], gain)
    added = (torch.nn.functional.gelu(normed @ gate.T, approximate="tanh") * (normed @ value.T)) @ narrow.T
    result = hidden.clone()
    int8.Int8GatedGeluLayer(gate, value, gain, narrow)(result)
    assert ((result - hidden - added).norm(dim=1) < 0.04 * added.norm(dim=1)).all()


@pytest.mark.parametrize("width", [3, 128, 1001, 1280, 4800])
def test_the_largest_values_are_those_of_topk(width):
    torch.manual_seed(0)
    rows = torch.randn(6, width)
    rows[0] = torch.arange(width)  # all in one block
    assert largest(rows, 8).sort().values.equal(rows.topk(min(8, width)).indices.sort().values)


def test_no_batch_is_left_with_a_few_records(t5):
    features = {at: {"input_ids": [0] * 20} for at in range(130)}
    assert list(map(len, Writer(*t5)._batches(features))) == [44, 43, 43]


@needs_int8
@torch.inference_mode()
def test_int8_gives_nearly_the_same_probabilities(t5, records, any_cpu):
    model, processor = t5
    batch = processor(forms(records), return_tensors="pt")
    decodings = [T5Decoding(T5Runtime(model, in_int8), batch, 2, 9) for in_int8 in (True, False)]

    def probabilities(decoding, tokens):
        found = decoding.log_probabilities(tokens.expand(len(records), 2))[:, 0].exp()
        choices = torch.arange(found.shape[1]).expand_as(found)
        return torch.zeros(len(found), model.config.vocab_size).scatter(
            1, decoding.tokens_of(0 * choices, choices), found
        )

    has_vnni = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni")))  # or weights have only 7 bits
    for tokens in torch.tensor([[0, 0], [21, 22], [23, 24]]):
        rounded, exact = (probabilities(each, tokens) for each in decodings)
        assert (rounded - exact).abs().sum(dim=-1).mean() < (0.1 if has_vnni else 0.15)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])  # only the first takes the sparse kernel
def test_picked_attention_is_masked_attention(dtype):
    torch.manual_seed(0)
    query, keys, values = torch.randn(3, 7, 8, dtype=dtype)
    picks, bias = torch.rand(7, 7).argsort()[:, :3].sort().values, torch.tensor([0.5, -torch.inf, -1], dtype=dtype)
    mask = torch.full((7, 7), -torch.inf, dtype=dtype).scatter(1, picks, bias.expand(7, 3))
    expected = (query @ keys.T + mask).softmax(dim=-1) @ values
    torch.testing.assert_close(IndexedAttention(picks, bias, 7)(query, keys, values), expected)


def test_bf16_runs(t5, records):
    model, processor = t5
    halved = type(model).from_pretrained(model.name_or_path, dtype=torch.bfloat16)
    batch = processor(forms(records), return_tensors="pt")
    first_tokens = [tokens_of(in_floats(each, batch, 1, 1)) for each in (model, halved)]
    assert sum(ours == theirs for ours, theirs in zip(*first_tokens, strict=True)) >= 35


def test_settings_that_the_fast_path_lacks_take_the_exact_one(backbones):
    model, processor = load_backbone(backbones["t5"])
    assert not Writer(model, processor).exact
    model.generation_config.no_repeat_ngram_size = 2
    assert Writer(model, processor).exact


@pytest.mark.parametrize("beams", [1, 2])
@pytest.mark.parametrize("family", ["gpt2", "llama", "mistral", "qwen2"])
def test_a_decoders_fast_path_finds_the_stock_beams(backbones, records, family, beams):
    model, processor = load_backbone(backbones[family])
    model.lm_head.weight.data[processor.tokenizer.eos_token_id] *= -2
    features = [processor.encode(record, with_sentence=False) for record in records[:20]]
    writer, options = Writer(model, processor), {"num_beams": beams, "max_new_tokens": 60}
    assert not writer.exact
    assert writer.beams(features, **options) == writer.beams(features, exact=True, **options)


def test_batches_on_several_threads_come_back_in_order(t5, records):
    writer, threads = Writer(*t5), torch.get_num_threads()
    writer.model.generation_config.max_new_tokens = 5
    alone = writer.sentences(records)
    torch.set_num_threads(2)
    try:
        assert writer.sentences(records * 4) == alone * 4
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(threads)


@needs_int8
@pytest.mark.parametrize("fault", ["missing", "changed", "inexact"])
def test_generation_goes_on_in_floats_if_the_int8_kernels_fail(t5, records, monkeypatch, fault):
    real = torch.ops.onednn.qlinear_pointwise
    kernel = {"changed": lambda *given: real(*given[:-1]), "inexact": lambda *given: real(*given) * 1.2}.get(fault)
    overloads = SimpleNamespace(default=kernel)
    kernels = SimpleNamespace(qlinear_prepack=torch.ops.onednn.qlinear_prepack, qlinear_pointwise=overloads)
    monkeypatch.setattr(torch.ops, "onednn", kernels if kernel else SimpleNamespace())
    assert not int8.is_supported(torch.device("cpu"))
    assert Writer(*t5).propose(records[:4], max_new_tokens=9) == Writer(*t5, True).propose(
        records[:4], max_new_tokens=9
    )
