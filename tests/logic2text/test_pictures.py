import pytest
import torch
from transformers import pipeline

import logic2text
from logic2text.pictures import _attention_by_word
from support import SCORE_FORM
from tablelogic import InputError

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
RECORD = {"topic": "cup", "logic_str": SCORE_FORM}


def test_a_words_attention_is_that_of_the_step_that_writes_it(loaded):
    model, processor = loaded
    words = _attention_by_word(model.eval(), processor, RECORD, "the xq score")
    assert [text for text, _ in words] == ["the", "xq", "score"]
    batch = processor(RECORD, return_tensors="pt")
    if model.config.is_encoder_decoder and processor.add_start_token:
        batch["decoder_input_ids"] = torch.tensor([[model.config.decoder_start_token_id, model.config.bos_token_id]])
    first = model.generate(**batch, num_beams=1, max_new_tokens=1, output_attentions=True, return_dict_in_generate=True)
    steps = first.cross_attentions if model.config.is_encoder_decoder else first.attentions
    torch.testing.assert_close(torch.tensor(words[0][1]), steps[0][-1][0, :, -1].mean(dim=0))
    assert words[1][1] != words[0][1]


def test_the_page_shows_the_tree_and_the_mask_and_keeps_text_as_text(saved, browser, tmp_path):
    write = pipeline("logic2text", model=saved)
    form = SCORE_FORM.replace("score", "<img src=x>")
    (tmp_path / "page.html").write_text(logic2text.draw(form, "<b>cup", model=write), encoding="utf-8")
    browser.get((tmp_path / "page.html").as_uri())
    assert not browser.find_elements("css selector", "img, b")
    labels = {label.text for label in browser.find_elements("css selector", "#tree text")}
    assert labels == {"eq", "hop", "argmax", "all_rows", "<img src=x>", "attendance", "5032"}
    widths = browser.execute_script(
        "return [...document.querySelectorAll('#mask rect')].map(r => r.width.baseVal.value)"
    )
    mask = write.processor({"topic": "<b>cup", "logic_str": form}, return_tensors="pt")["structure_mask"]
    assert sum((width + 1) / 15 for width in widths[1:]) == mask.sum()
    assert write.model.config._attn_implementation == "sdpa"


def test_a_word_that_the_model_did_not_write_is_refused(saved):
    with pytest.raises(InputError, match="'zebra' is not a word of the model's sentence"):
        logic2text.draw(SCORE_FORM, model=saved, word="zebra")
