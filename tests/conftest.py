import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import FAMILIES

# Set before any Hugging Face import: tests neither download nor touch the user's caches.
USERS_ENVIRONMENT = dict(os.environ)
_HOME = tempfile.TemporaryDirectory()
os.environ |= {"HF_HOME": _HOME.name, "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_XET": "1"}
os.environ.pop("HF_MODULES_CACHE", None)
if not os.environ.get("LOGIC2TEXT_GPU"):  # the other tests expect a CPU's tensors and figures
    os.environ["CUDA_VISIBLE_DEVICES"] = ""

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if not (folder := os.environ.get("LOGIC2TEXT_DATA_DIR")):
        pytest.skip("needs the real data: set LOGIC2TEXT_DATA_DIR to a folder with logic2text/, lcd/ and conformance/")
    return Path(folder)


@pytest.fixture(scope="session")
def corpus(data_dir):
    from tablelogic.io.corpora import read_corpus

    splits = {split: read_corpus("logic2text", split, data_dir) for split in ("train", "validation", "test")}
    return splits | {"lcd": read_corpus("lcd", "test", data_dir)}


@pytest.fixture(scope="session")
def records():
    from support import SAMPLE
    from tablelogic.io.records import read_records

    return read_records(SAMPLE / "train.jsonl")


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    """Folders with tiny stock checkpoints, by family."""
    from support.models import save_backbone

    return {family: save_backbone(family, tmp_path_factory.mktemp(family)) for family in FAMILIES}


@pytest.fixture(params=FAMILIES[:4])
def backbone(request, backbones):
    return backbones[request.param]


@pytest.fixture
def loaded(backbone):
    from logic2text.loading import load_backbone

    model, processor = load_backbone(backbone, dropout=0.0)
    model.generation_config.max_new_tokens = 6
    return model, processor


@pytest.fixture
def saved(loaded, tmp_path):
    for part in loaded:
        part.save_pretrained(tmp_path / "saved")
    return str(tmp_path / "saved")


@pytest.fixture(scope="session")
def browser():
    from selenium import webdriver

    if not shutil.which("chromedriver"):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


@pytest.fixture
def phone(browser):
    """The browser, with a screen of 390 by 700 pixels."""
    from support.visitor import set_screen

    set_screen(browser, 390, 700)
    yield browser
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.fixture(scope="session")
def online():
    """The environment for a subprocess that may download."""
    return USERS_ENVIRONMENT
