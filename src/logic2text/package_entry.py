"""Hand a saved folder's processor and pipeline over to the logic2text package, or say that it must be installed.

This file is copied into saved folders, where `trust_remote_code=True` finds it. Unlike the models, the processor and
the pipeline need the package's parser and checker.
"""

from importlib import import_module
from typing import Any

TASK = "logic2text"
CUSTOM_PIPELINE = {"impl": "package_entry.Logic2TextPipeline", "pt": ["AutoModel"]}
_CLASSES = {
    "Logic2TextPipeline": "logic2text.pipelines.RemoteCodePipeline",
    "Logic2TextProcessor": "logic2text.processing.Logic2TextProcessor",
    "PointerProcessor": "logic2text.processing_pointer.PointerProcessor",
}


def __getattr__(name: str) -> Any:
    if name not in _CLASSES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, class_name = _CLASSES[name].rpartition(".")
    try:
        return getattr(import_module(module), class_name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{name} needs the logic2text package. Install it with `pip install .` in a checkout of its repository. "
            "Without it, only the model itself loads, through `AutoModel`."
        ) from error
