import pytest
from transformers import AutoModelForSeq2SeqLM, pipeline

from logic2text.generation.writer import Writer
from support import SCORE_FORM
from tablelogic import InputError, realize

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
