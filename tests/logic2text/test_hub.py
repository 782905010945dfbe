import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file

from logic2text.loading import load_backbone, load_trained
from support.servers import hub_handler, serving

PUSH = """
import sys, logic2text, transformers
for family in sys.argv[2:]:
    model = transformers.AutoModel.from_pretrained(f"{sys.argv[1]}/{family}")
    model.push_to_hub(f"team/{family}")
model.push_to_hub("team/branched", revision="v1")
"""
LOAD_WITHOUT_THE_PACKAGE = """
import sys
sys.modules["logic2text"] = sys.modules["tablelogic"] = sys.modules["peft"] = None
from safetensors.torch import load_file, save_file
from transformers import AutoModel
for folder in sys.argv[1:]:
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    batch = load_file(f"{folder}.batch")
    tokens = model.generate(**batch, max_new_tokens=3).contiguous()
    save_file({"logits": model(**batch).logits, "tokens": tokens}, f"{folder}.output")
"""
LOAD_TWICE = """
import sys
from logic2text.loading import load_trained
load_trained(sys.argv[1]), load_trained(sys.argv[1])
"""
OPEN_ADAPTERS = """
import json, sys, logic2text, transformers
for options in json.loads(sys.argv[1]):
    write = transformers.pipeline("logic2text", **{"model": "team/adapter", "token": "hf_stand_in"} | options)
    loss = write.model(**write.processor(json.loads(sys.argv[2]), return_tensors="pt")).loss
    print(json.dumps([loss.item(), write.model.config._attn_implementation]))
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
        subprocess.run([sys.executable, "-c", PUSH, tmp_path, *backbones], env=environment, check=True)
    assert "model.safetensors" in uploads["team/branched@v1"] and not uploads["team/branched"]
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


def test_the_pipeline_passes_the_hubs_options_on_to_an_adapter(backbones, records, tmp_path):
    uploads, losses = {}, []
    uploads["team/base"] = {file.name: file.read_bytes() for file in Path(backbones["t5"]).iterdir()}
    places = [("team/adapter", ""), ("team/adapter@v1", ""), ("team/nested", "inner/"), ("team/adapter@v2", "")]
    for at, (key, subfolder) in enumerate(places):
        model, processor = load_backbone(backbones["t5"], input_format=("paper", "compact")[at % 2])
        model = get_peft_model(model, LoraConfig(r=2, init_lora_weights=False)).eval()
        losses.append(model(**processor(records[0], return_tensors="pt")).loss.item())
        for part in (model, processor):
            part.save_pretrained(tmp_path / str(at))
        uploads.setdefault(key, {}).update({subfolder + f.name: f.read_bytes() for f in (tmp_path / str(at)).iterdir()})
    settings = json.loads(uploads["team/adapter@v2"]["adapter_config.json"]) | {"base_model_name_or_path": "team/base"}
    uploads["team/adapter@v2"]["adapter_config.json"] = json.dumps(settings).encode()
    inner = {"subfolder": "inner", "cache_dir": str(tmp_path / "cache"), "attn_implementation": "eager"}
    options = json.dumps(
        [
            {},
            {"revision": "v1"},
            {"model": "team/nested", "model_kwargs": inner},
            {"revision": "v2", "config": "team/adapter"},
        ]
    )
    with serving(hub_handler(uploads, token="hf_stand_in")) as url:
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-c", OPEN_ADAPTERS, options, json.dumps(records[0])]
        output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    found, attention = zip(*map(json.loads, output.splitlines()), strict=True)
    assert found == pytest.approx(losses, abs=1e-4) and len({round(loss, 3) for loss in losses}) == 4
    assert attention == ("sdpa", "sdpa", "eager", "sdpa")
    assert list(tmp_path.glob("cache/*/snapshots/*/inner/adapter_model.safetensors"))


def test_a_backbones_first_download_says_its_size(backbones, tmp_path):
    model, processor = load_backbone(backbones["t5"])
    adapter = get_peft_model(model, LoraConfig(r=2, target_modules=["q"]))
    adapter.active_peft_config.base_model_name_or_path = "team/backbone"
    adapter.save_pretrained(tmp_path / "adapter", save_embedding_layers=False)
    processor.save_pretrained(tmp_path / "adapter")
    uploads = {"team/backbone": {file.name: file.read_bytes() for file in Path(backbones["t5"]).iterdir()}}
    command = [sys.executable, "-c", LOAD_TWICE, tmp_path / "adapter"]
    with serving(hub_handler(uploads)) as url:
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "home")}
        said = subprocess.run(command, env=environment, check=True, stderr=subprocess.PIPE, text=True).stderr
    assert said.count("Downloading team/backbone (0 MB)") == 1
