import pytest

import logic2text
from logic2text.loading import load_backbone
from support import SCORE_FORM
from support.visitor import boxes, cut_off


@pytest.mark.filterwarnings("ignore:A sentence was cut off")
def test_the_tree_the_attention_and_the_mask_fit(backbones, phone, tmp_path):
    model, processor = load_backbone(backbones["t5"])
    model.generation_config.update(min_new_tokens=4, max_new_tokens=6)
    page = logic2text.draw(SCORE_FORM, "1998 Valley Cup", model=logic2text.Logic2TextPipeline(model, processor))
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    phone.get((tmp_path / "page.html").as_uri())
    assert len(boxes(phone, "#attention *")) > 20
    assert cut_off(phone, "#tree *, #attention *, #mask *") == []
