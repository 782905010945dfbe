"""Make `evaluate.load("blec_star")` work from any folder."""

import hashlib
import logging
import os
import re
import shutil
from pathlib import Path
from uuid import uuid4

# A wheel carries the scripts inside the package; a checkout has them at its top.
_SCRIPT_FOLDERS = (Path(__file__).parents[1] / "metric_scripts", Path(__file__).parents[3] / "metrics")
_CACHE_NOTICE = re.compile(r"Using the latest cached version .* at evaluate-metric--(blec|blec_star|logic_fidelity),")


def hide_cache_notice() -> None:
    """Drop `evaluate`'s warning that it loads from its cache, which is where our modules are meant to be."""
    logging.getLogger("evaluate.loading").addFilter(_is_of_use)


def _is_of_use(record: logging.LogRecord) -> bool:
    return not _CACHE_NOTICE.match(record.getMessage())


def register() -> list[str]:
    """Copy this project's `evaluate` modules into that library's module cache.

    `evaluate` has no plugin hook, but looks in its cache for a bare name that the Hub does not serve. Importing
    `logic2text` runs this.

    Returns:
        The modules' names.

    Example:
        >>> register()
        ['blec', 'blec_star', 'logic_fidelity']
    """
    # Worked out as `evaluate.config` does, since importing that library loads torch.
    from huggingface_hub.constants import HF_HOME

    cache = Path(os.environ.get("HF_MODULES_CACHE", Path(HF_HOME, "modules"))).expanduser()
    files = next(folder for folder in _SCRIPT_FOLDERS if folder.is_dir()).glob("*/*.py")
    scripts = sorted(file for file in files if file.stem == file.parent.name)
    for script in scripts:
        digest = hashlib.sha256(script.read_bytes()).hexdigest()
        target = cache / "evaluate_modules" / "metrics" / f"evaluate-metric--{script.stem}" / digest
        target.mkdir(parents=True, exist_ok=True)
        # Other processes may be reading it. `evaluate` takes the copy that was written last.
        partial = Path(shutil.copyfile(script, target / f"{uuid4().hex}.partial"))
        partial.replace(target / script.name)
        for package in (target, *target.parents[:3]):
            (package / "__init__.py").touch()
    return [script.stem for script in scripts]
