import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import pipeline

from logic2text.loading import load_backbone, load_trained
from support import SCORE_FORM
from support.servers import hub_handler, serving

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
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
from transformers import AutoModel, AutoProcessor, pipeline
for load in AutoProcessor.from_pretrained, lambda name, **options: pipeline("logic2text", name, **options):
    try:
        sys.exit(f"{load(sys.argv[1], trust_remote_code=True)} was loaded")
    except ImportError as error:
        assert "Install it with" in str(error)
for folder in sys.argv[1:]:
    model = AutoModel.from_pretrained(folder, trust_remote_code=True)
    batch = load_file(f"{folder}.batch")
    tokens = model.generate(**batch, max_new_tokens=3).contiguous()
    save_file({"logits": model(**batch).logits, "tokens": tokens}, f"{folder}.output")
"""
LOAD_BEFORE_THE_IMPORT = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline
route, name, form, folder = sys.argv[1:]
if route == "pipeline":
    write = pipeline("logic2text", name, trust_remote_code=True, revision="v1")
else:
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    assert "logic2text" not in sys.modules
    write = pipeline("logic2text", model, processor=AutoProcessor.from_pretrained(name, trust_remote_code=True))
write.save_pretrained(folder)
print(json.dumps(write(form, guard=False, max_new_tokens=4)))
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


@pytest.mark.parametrize("route", ["pipeline", "adapter"])
def test_remote_code_gives_the_processor_and_the_pipeline_of_an_installed_package(backbones, tmp_path, route):
    model, processor = load_backbone(backbones["qwen3"], input_format="compact")
    if route == "adapter":
        model = get_peft_model(model, LoraConfig(init_lora_weights=False))
    for part in model, processor:
        part.save_pretrained(saved := tmp_path / "saved")
    uploads = {"team/model@v1": {file.name: file.read_bytes() for file in saved.iterdir()}}
    name = "team/model" if route == "pipeline" else saved
    with serving(hub_handler(uploads)) as url:
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-c", LOAD_BEFORE_THE_IMPORT, route, name, SCORE_FORM, tmp_path / "again"]
        written = json.loads(subprocess.check_output(command, env=environment))
    for folder in saved, tmp_path / "again":
        assert pipeline("logic2text", str(folder))(SCORE_FORM, guard=False, max_new_tokens=4) == written
        assert (folder / "modeling_auto.py").exists() and not (folder / "processing.py").exists()


@pytest.mark.parametrize(
    "order", [("model", "tokenizer"), ("model", "processor"), ("processor", "model")], ids="-".join
)
def test_the_call_in_a_saved_card_works(loaded, tmp_path, order):
    parts = {"model": loaded[0], "processor": loaded[1], "tokenizer": loaded[1].tokenizer}
    for name in order:
        parts[name].save_pretrained(tmp_path)
    (call,) = re.findall("```python(.*?)```", (tmp_path / "README.md").read_text("utf-8"), re.DOTALL)
    assert ("pipeline(" in call) == ("processor" in order)
    exec(call.replace("this folder or its Hub id", tmp_path.as_posix()), {})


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
