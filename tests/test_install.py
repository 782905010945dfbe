import subprocess
import sys

import pytest

from logic2text.loading import load_backbone
from support import LEAGUE, ROOT, SCORE_FORM
from support.servers import web_page
from support.visitor import Visitor
from tablelogic import check

USE = f"""
import evaluate, logic2text
from transformers import AutoModel, AutoProcessor
assert "site-packages" in logic2text.__file__
batch = AutoProcessor.from_pretrained("model")({{"logic_str": {SCORE_FORM!r}}}, return_tensors="pt")
assert AutoModel.from_pretrained("model").generate(**batch, min_new_tokens=3, max_new_tokens=3).shape == (1, 4)
metric = evaluate.load("blec_star")
result = metric.compute(predictions=["top"], references=["top score"], logical_forms=[{SCORE_FORM!r}])
assert result["errors"] == [["score"]]
"""


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_works_outside_the_checkout(source, backbones, tmp_path, monkeypatch, request):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    for part in load_backbone(backbones["t5"]):
        part.save_pretrained(tmp_path / "model")
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "venv")
    programs = tmp_path / "venv" / "bin"
    package = f"{next(tmp_path.glob('dist/*.whl'))}[app]" if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", package)
    run(programs / "logic2text", "register")
    run(programs / "python", "-c", USE)
    assert "Harbour Town" in run(programs / "logic2text", "describe", LEAGUE, "--format", "html", "--model", "rules")
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    assert check(SCORE_FORM, run(programs / "logic2text", "generate", "--form", SCORE_FORM, "--no-guard")).ok
    if source == "git":
        assert "[app]" in subprocess.run([programs / "logic2text", "serve"], capture_output=True, text=True).stderr
        return
    with web_page([programs / "logic2text", "serve"], tmp_path) as address:
        visitor = Visitor(request.getfixturevalue("browser"), address, tmp_path)
        visitor.presses("Write from a form")
        visitor.sees("#picture .text", "5032")
        visitor.presses("Audit pairs")
        visitor.find("#audit iframe")
