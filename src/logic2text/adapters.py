"""Keeps the mask with a PEFT adapter, whose own files name only a stock backbone."""

import copy
import json
import sys
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from transformers import GenerationConfig, PreTrainedConfig
from transformers.utils import CONFIG_NAME, GENERATION_CONFIG_NAME, SAFE_WEIGHTS_NAME, cached_file, is_peft_available

from .saving import quiet_checkpoint_io

ADAPTER_CONFIG_NAME = "adapter_config.json"
_OF_ANY_DOWNLOAD = ("token", "cache_dir", "local_files_only", "force_download", "proxies")
_OF_ONE_REPOSITORY = ("revision", "subfolder")


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: options[name] for name in _OF_ANY_DOWNLOAD + _OF_ONE_REPOSITORY if options.get(name) not in (None, "")
    }


def find_file(name: str, file: str, **options: Any) -> str | None:
    try:
        return cached_file(name, file, **hub_options(options))
    except (OSError, ValueError):
        return None


def base_of(adapter: str, **options: Any) -> tuple[str, dict[str, Any]] | None:
    """If this is an adapter, its backbone's name, and the options as they apply to that."""
    if not (file := find_file(adapter, ADAPTER_CONFIG_NAME, **options)):
        return None
    settings = json.loads(Path(file).read_text(encoding="utf-8"))
    shared = {name: value for name, value in options.items() if name not in _OF_ONE_REPOSITORY}
    return str(settings["base_model_name_or_path"]), shared | {"revision": settings.get("revision")}


def open_adapter(model_class: Any, adapter: str, **options: Any) -> Any:
    """The backbone with the adapter merged in. Learned prompts cannot be merged, so they give a `PeftModel`."""
    if is_peft_available():  # under this guard, remote code does not need peft for a full model
        from peft import PeftModel
    else:
        raise ImportError(f"{adapter} is an adapter, which needs peft.")
    hub, dtype = hub_options(options), options.get("dtype")
    base, options = base_of(adapter, **options) or (adapter, options)
    if find_file(adapter, CONFIG_NAME, **hub):  # merge in the precision of training
        saved = PreTrainedConfig.get_config_dict(adapter, **hub)[0]
        options["dtype"] = saved.get("dtype") or dtype
    _announce_download(base, **hub_options(options))
    loaded = model_class.from_pretrained(base, **options)
    backbone, *loading_info = loaded if options.get("output_loading_info") else [loaded]
    model = PeftModel.from_pretrained(backbone, adapter, **hub)
    if not model.active_peft_config.is_prompt_learning:
        model = merged(model).requires_grad_(True)
        # A further adapter must name this one as its backbone.
        model.name_or_path = model.config.name_or_path = adapter
    if find_file(adapter, GENERATION_CONFIG_NAME, **hub):
        model.generation_config = GenerationConfig.from_pretrained(adapter, **hub)
    dtype = getattr(torch, dtype, None) if isinstance(dtype, str) else dtype
    model = (model.to(dtype) if dtype and dtype != model.dtype else model).eval()
    return (model, *loading_info) if loading_info else model


def merged(model: Any) -> Any:
    """Return a `PeftModel`'s backbone with the adapter merged in."""
    with warnings.catch_warnings():
        # T5's config always claims a tied output layer. PEFT corrects that for Flan-T5, which is no news to a user.
        warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
        return model.merge_and_unload()


def _announce_download(backbone: str, **hub: Any) -> None:
    """Say how large the backbone is, unless it is on this machine. The Hub's client draws the progress bar."""
    if Path(backbone).is_dir() or find_file(backbone, SAFE_WEIGHTS_NAME, **hub | {"local_files_only": True}):
        return
    hub.pop("proxies", None)
    with suppress(OSError, ValueError):  # the download itself reports what is wrong
        if size := hf_hub_download(backbone, SAFE_WEIGHTS_NAME, dry_run=True, **hub).file_size:
            print(f"Downloading {backbone} ({size / 1e6:,.0f} MB). Later runs use the saved copy.", file=sys.stderr)


def _has_full_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors"))


class SavesModelConfig:
    """Goes before a PEFT config class. `AutoModel` keeps the mask only if the model's config is beside the adapter."""

    model_config: PreTrainedConfig | None = None

    def save_pretrained(self, save_directory: str, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, **kwargs)  # type: ignore[misc]
        if getattr(self.model_config, "use_structure_mask", False) and not _has_full_weights(Path(save_directory)):
            config: Any = copy.copy(self.model_config)
            vars(config).pop("quantization_config", None)  # the adapter is merged into full-precision weights
            config.save_pretrained(save_directory)

    def __reduce__(self) -> tuple[Any, ...]:
        # A class that is made on the fly cannot be pickled by its name.
        return _blank_config, (type(self).__bases__[-1],), vars(self)


@cache
def _saving_class(kind: type) -> type:
    return kind if issubclass(kind, SavesModelConfig) else type(kind.__name__, (SavesModelConfig, kind), {})


def _blank_config(kind: type) -> Any:
    return object.__new__(_saving_class(kind))


class KeepsMaskWithAdapters:
    """Goes before the stock model in a class's bases."""

    config: PreTrainedConfig

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """As the stock model's. It also opens a folder that holds our config and an adapter, but no full weights."""
        name = str(pretrained_model_name_or_path)
        folder = Path(name, kwargs.get("subfolder") or "")
        if (
            (folder / ADAPTER_CONFIG_NAME).exists()
            and (folder / CONFIG_NAME).exists()
            and not _has_full_weights(folder)
        ):
            kwargs.pop("adapter_kwargs", None)
            return open_adapter(cls, name, **kwargs)
        with quiet_checkpoint_io():
            return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)  # type: ignore[misc]

    @property
    def peft_config(self) -> dict[str, Any]:
        return self._adapter_configs

    @peft_config.setter
    def peft_config(self, configs: dict[str, Any]) -> None:
        # PEFT sets this as it wraps the model. `AutoPeftModel` picks a stock class by an adapter's task, and goes by
        # the class that the adapter names only if it has no task.
        for name, given in configs.items():
            configs[name] = config = _blank_config(type(given))
            vars(config).update(vars(given), model_config=self.config)
            config.task_type = None
            config.auto_mapping = {"base_model_class": type(self).__name__, "parent_library": type(self).__module__}
        self._adapter_configs = configs

    @peft_config.deleter
    def peft_config(self) -> None:
        del self._adapter_configs
