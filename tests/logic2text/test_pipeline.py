import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, GenerationConfig, TextIteratorStreamer, pipeline
from transformers.pipelines.pt_utils import KeyDataset

from logic2text.generation.writer import Writer
from logic2text.loading import load_backbone
from support import LEAGUE, SCORE_FORM
from tablelogic import InputError, Table, realize
from tablelogic.english.words import space_out

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")


@pytest.mark.parametrize("batch_size", [1, 2])
def test_the_pipeline_writes_what_the_model_generates(loaded, saved, records, batch_size):
    outputs = pipeline("logic2text", model=saved)(records[:5], batch_size=batch_size, guard=False)
    assert outputs == [{"text": text, "source": "model"} for text in Writer(*loaded).sentences(records[:5])]


def test_the_guard_replaces_an_untrained_models_sentence(saved):
    write = pipeline("logic2text", model=saved)
    assert write(SCORE_FORM, caption="1998 cup") == {"text": realize(SCORE_FORM, "1998 cup"), "source": "rules"}
    assert len(write(SCORE_FORM, num_return_sequences=2)) == 2
    assert write([]) == []


def test_the_pipeline_proposes_beams_or_an_error_for_each_record(loaded, saved, records):
    beams, error = pipeline("logic2text", model=saved, num_beams=3).propose([records[0], {"logic_str": "nope { a }"}])
    assert beams == Writer(*loaded).propose(records[:1], num_beams=3)[0] and len(beams) == 3
    assert isinstance(error, InputError)


def test_a_saved_pipeline_loads(saved, tmp_path):
    write = pipeline("logic2text", model=saved, guard=False)
    write.save_pretrained(tmp_path / "again")
    assert pipeline("logic2text", model=str(tmp_path / "again"))(SCORE_FORM, guard=False) == write(SCORE_FORM)


def test_a_model_that_would_ignore_the_mask_is_refused(backbones, loaded):
    with pytest.raises(TypeError, match="ignore the structure mask"):
        pipeline("logic2text", model=AutoModelForSeq2SeqLM.from_pretrained(backbones["t5"]), processor=loaded[1])


def test_it_takes_a_dataset_in_any_of_its_shapes(saved, records):
    write, data = pipeline("logic2text", model=saved, guard=False), Dataset.from_list(records[:3])
    expected = write(records[:3])
    for inputs in (data, data[:], data.to_iterable_dataset(), tuple(data), data.to_pandas()):
        assert list(write(inputs)) == expected
    assert write(data["logic_str"]) == list(write(KeyDataset(data, "logic_str"))) == write(list(data["logic_str"]))


def test_generations_own_options_are_obeyed(loaded, saved):
    write = pipeline("logic2text", model=saved, guard=False)
    short = write(SCORE_FORM, max_new_tokens=2, num_beams=3, num_return_sequences=3)
    assert short[0] != write(SCORE_FORM)
    config = GenerationConfig(max_new_tokens=2, num_beams=3, num_return_sequences=3)
    assert write(SCORE_FORM, generation_config=config) == short
    assert pipeline("logic2text", model=saved, generation_config=config)(SCORE_FORM) == short
    taken = 1 if loaded[0].config.is_encoder_decoder else len(loaded[1]({"logic_str": SCORE_FORM})["input_ids"])
    assert write(SCORE_FORM, max_length=taken + 2, num_beams=3, num_return_sequences=3) == short
    assert write(SCORE_FORM, return_dict_in_generate=True, output_scores=True) == write(SCORE_FORM, exact=True)


@pytest.mark.parametrize("guard", [True, False])
def test_a_style_and_a_table_are_keywords(backbones, guard):
    model, processor = load_backbone(backbones["t5"], input_format="glossed", exact_copy=True)
    model.generation_config.max_new_tokens, seen = 3, []
    write = pipeline("logic2text", model=model, processor=processor, exact=True, guard=guard)
    model.get_encoder().register_forward_pre_hook(
        lambda _, __, batch: seen.append(batch["input_ids"]), with_kwargs=True
    )
    form = "most_greater { all_rows ; Wins ; 5 }"
    text = write(form, table=LEAGUE, style="dataset")["text"]
    told = {"logic_str": form, "rows": "clubs", "style": "dataset"}
    assert seen[0].tolist() == [processor(told)["input_ids"]] != [processor({"logic_str": form})["input_ids"]]
    assert not guard or text == space_out(realize(form, table=Table.read(LEAGUE)))
    with pytest.raises(ValueError, match="natural, dataset"):
        write(form, style="formal")


def test_sampling_and_streaming_do_without_the_saved_beams(loaded, saved):
    model, processor = loaded
    model.generation_config.max_length, streamer = 20, TextIteratorStreamer(processor.tokenizer)
    batch, before = processor({"logic_str": SCORE_FORM}, return_tensors="pt"), model.generation_config.to_dict()
    assert model.eval().generate(**batch, streamer=streamer).equal(model.generate(**batch, num_beams=1))
    assert model.generation_config.to_dict() == before
    assert len(pipeline("logic2text", model=saved)(SCORE_FORM, do_sample=True, num_return_sequences=5)) == 5


@pytest.mark.parametrize("is_adapter", [False, True])
@pytest.mark.parametrize("offloaded", ["some", "all"])
def test_weights_that_a_device_map_offloads_write_the_same(loaded, records, tmp_path, is_adapter, offloaded):
    model, processor = loaded
    memory = {"cpu": int(model.get_memory_footprint() * 0.95) if offloaded == "some" else 1}
    if is_adapter:
        model = get_peft_model(model, LoraConfig(init_lora_weights=False, target_modules="all-linear"))
    for part in model, processor:
        part.save_pretrained(tmp_path)
    options = {"model": str(tmp_path), "guard": False, "max_new_tokens": 5}
    write = pipeline(
        "logic2text",
        device_map="auto",
        model_kwargs={"offload_folder": tmp_path / "disk", "max_memory": memory},
        **options,
    )
    assert any(weight.is_meta for weight in write.model.parameters())
    whole, batch = pipeline("logic2text", exact=True, **options), processor(records[0], return_tensors="pt")
    assert write(records[:3]) == whole(records[:3])
    torch.testing.assert_close(write.model(**batch).logits, whole.model(**batch).logits, atol=1e-4, rtol=1e-4)
