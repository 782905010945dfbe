import os
import subprocess
import sys

import torch
from safetensors.torch import load_file, save_file

from logic2text.loading import load_backbone, load_trained
from support.servers import hub_handler, serving

PUSH = """
import sys, logic2text, transformers
for family in ("t5", "gpt2"):
    transformers.AutoModel.from_pretrained(f"{sys.argv[1]}/{family}").push_to_hub(f"team/{family}")
"""
LOAD_WITHOUT_THE_PACKAGE = """
import sys
sys.modules["logic2text"] = sys.modules["tablelogic"] = None
from safetensors.torch import load_file, save_file
from transformers import AutoModel
for folder in sys.argv[1:]:
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    batch = load_file(f"{folder}.batch")
    tokens = model.generate(**batch, max_new_tokens=3).contiguous()
    save_file({"logits": model(**batch).logits, "tokens": tokens}, f"{folder}.output")
"""


def test_what_is_pushed_loads_with_and_without_the_package(backbones, records, tmp_path):
    expected = {}
    for family, backbone in backbones.items():
        model, processor = load_backbone(backbone)
        model.save_pretrained(tmp_path / family)
        processor.save_pretrained(tmp_path / family)
        batch = dict(processor(records[:2], return_tensors="pt"))
        save_file(batch, tmp_path / f"pushed_{family}.batch")
        expected[family] = {"logits": model(**batch).logits, "tokens": model.generate(**batch, max_new_tokens=3)}

    uploads = {}
    with serving(hub_handler(uploads)) as url:
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_TOKEN": "hf_stand_in"}
        subprocess.run([sys.executable, "-c", PUSH, tmp_path], env=environment, check=True)
    folders = {family: tmp_path / f"pushed_{family}" for family in backbones}
    for family, folder in folders.items():
        folder.mkdir()
        for name, content in uploads[f"team/{family}"].items():
            (folder / name).write_bytes(content)
        assert 'pipeline("logic2text"' in (folder / "README.md").read_text("utf-8")
        assert load_trained(str(folder))[1].use_structure_mask

    subprocess.run([sys.executable, "-c", LOAD_WITHOUT_THE_PACKAGE, *folders.values()], check=True)
    for family, folder in folders.items():
        torch.testing.assert_close(load_file(f"{folder}.output"), expected[family])
