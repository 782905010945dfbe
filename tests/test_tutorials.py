"""Follow each tutorial as a reader would: in an empty folder, block by block."""

import os
import re
import shlex
import string
import subprocess
import sys

from transformers import T5ForConditionalGeneration, set_seed

from support import ROOT
from support.models import build_tokenizer, tiny_t5_config
from support.servers import hub_handler, serving

# A block, with the file name that the sentence before it gives, as in "Save this as `name`:".
BLOCK = re.compile(r"(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PYTHON = shlex.quote(sys.executable)
PROGRAMS = f'python() {{ {PYTHON} "$@"; }}; logic2text() {{ python -m logic2text_cli "$@"; }}'
LESS_WORK = {"steps=100": "steps=2", "max_new_tokens=80": "max_new_tokens=4", "range(16, 116)": "range(16, 24)"}


def blocks_of(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text("utf-8"))


def run_shell(command, folder):
    result = subprocess.run(["bash", "-ec", f"{PROGRAMS}; {command}"], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def test_the_report_tutorial_prints_what_it_shows(tmp_path):
    for name, language, code in blocks_of("tutorial-report.md"):
        if name:
            (tmp_path / name).write_text(code, "utf-8")
        elif language == "sh":
            run_shell(code, tmp_path)
        else:
            assert language == "console"
            for command, shown in COMMAND_AND_OUTPUT.findall(code):
                result = run_shell(command, tmp_path)
                warnings = [line for line in result.stderr.splitlines() if line.startswith("warning:")]
                assert warnings + result.stdout.splitlines() == shown.splitlines()
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "August 2024" in page and "<svg" in page


def test_the_model_tutorial_trains_scores_and_shares(tmp_path):
    tokenizer = build_tokenizer("t5", marks=string.punctuation)
    set_seed(0)
    for part in tokenizer, T5ForConditionalGeneration(tiny_t5_config(len(tokenizer))):
        part.save_pretrained(tmp_path / "google-t5" / "t5-small")  # a folder is found before a Hub id
    script = "import logic2text_cli\n"
    for _, language, code in blocks_of("tutorial-model.md"):
        # The command runs in the same process, which spares importing torch twice.
        script += code if language == "python" else f"assert not logic2text_cli.main({shlex.split(code)[1:]})\n"
    for written, smaller in LESS_WORK.items():
        assert written in script
        script = script.replace(written, smaller)
    script += "assert len(predictions) == len(score['errors']) == 8 and '98' in shared(form)['text']"

    uploads = {}
    with serving(hub_handler(uploads)) as url:
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_TOKEN": "hf_stand_in"}
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert {"model.safetensors", "processor_config.json", "README.md"} <= uploads["your-name/my-model"].keys()
    assert "BLEC" in (tmp_path / "report.html").read_text("utf-8")
