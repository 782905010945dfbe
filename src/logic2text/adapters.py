"""Load a PEFT adapter onto a structure-masked backbone."""

import json
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from transformers import GenerationConfig, PreTrainedConfig
from transformers.utils import (
    CONFIG_NAME,
    GENERATION_CONFIG_NAME,
    SAFE_WEIGHTS_NAME,
    cached_file,
    is_accelerate_available,
    is_peft_available,
)

ADAPTER_CONFIG_NAME = "adapter_config.json"
_DOWNLOAD_OPTIONS = ("token", "cache_dir", "local_files_only", "force_download", "proxies")
_REPOSITORY_OPTIONS = ("revision", "subfolder")


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: options[name] for name in _DOWNLOAD_OPTIONS + _REPOSITORY_OPTIONS if options.get(name) not in (None, "")
    }


def find_file(name: str, file: str, **options: Any) -> str | None:
    try:
        return cached_file(name, file, **hub_options(options))
    except (OSError, ValueError):
        return None


def adapter_backbone(adapter: str, **options: Any) -> tuple[str, dict[str, Any]] | None:
    """Return an adapter's backbone and the options that apply to it, or None if this is no adapter."""
    if not (file := find_file(adapter, ADAPTER_CONFIG_NAME, **options)):
        return None
    settings = json.loads(Path(file).read_text(encoding="utf-8"))
    shared = {name: value for name, value in options.items() if name not in _REPOSITORY_OPTIONS}
    return str(settings["base_model_name_or_path"]), shared | {"revision": settings.get("revision")}


def load_merged_adapter(model_class: Any, adapter: str, **options: Any) -> Any:
    """Load the backbone and merge the adapter in. Learned prompts cannot be merged, so they give a `PeftModel`."""
    if is_peft_available():  # under this guard, remote code does not need peft for a full model
        from peft import PeftModel
    else:
        raise ImportError(f"{adapter} is an adapter, which needs peft.")
    hub, dtype = hub_options(options), options.get("dtype")
    base, options = adapter_backbone(adapter, **options) or (adapter, options)
    if find_file(adapter, CONFIG_NAME, **hub):  # merge in the precision of training
        saved = PreTrainedConfig.get_config_dict(adapter, **hub)[0]
        options["dtype"] = saved.get("dtype") or dtype
    _announce_download(base, **hub_options(options))
    loaded = model_class.from_pretrained(base, **options)
    backbone, *loading_info = loaded if options.get("output_loading_info") else [loaded]
    offloading = backbone.hf_device_map if any(weight.is_meta for weight in backbone.parameters()) else None
    if offloading:  # an adapter cannot be merged into offloaded weights, so they are offloaded afterwards
        backbone = model_class.from_pretrained(base, **options | {"device_map": None, "output_loading_info": False})
    model = PeftModel.from_pretrained(backbone, adapter, **hub)
    if not model.active_peft_config.is_prompt_learning:
        model = merge_adapter(model).requires_grad_(True)
        # A further adapter must name this one as its backbone.
        model.name_or_path = model.config.name_or_path = adapter
    if find_file(adapter, GENERATION_CONFIG_NAME, **hub):
        model.generation_config = GenerationConfig.from_pretrained(adapter, **hub)
    dtype = getattr(torch, dtype, None) if isinstance(dtype, str) else dtype
    model = (model.to(dtype) if dtype and dtype != model.dtype else model).eval()
    if offloading:
        _offload(backbone, offloading, options.get("offload_folder"))
    return (model, *loading_info) if loading_info else model


def merge_adapter(model: Any) -> Any:
    """Return a `PeftModel`'s backbone with the adapter merged in."""
    with warnings.catch_warnings():
        # T5's config always claims a tied output layer. PEFT corrects that for Flan-T5, which is no news to a user.
        warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
        return model.merge_and_unload()


def _offload(model: Any, device_map: dict[str, Any], folder: str | None) -> None:
    if is_accelerate_available():
        from accelerate import dispatch_model
    if "disk" in device_map.values() and not folder:
        raise ValueError("An adapter's merged weights need a folder to be offloaded to. Pass `offload_folder`.")
    if device_map == {"": "disk"}:  # accelerate finds no weights under the empty name
        device_map = dict.fromkeys({name.partition(".")[0] for name in model.state_dict()}, "disk")
    main_device = next((device for device in device_map.values() if device not in ("cpu", "disk")), "cpu")
    dispatch_model(model, device_map, main_device, offload_dir=folder, force_hooks=True)


def _announce_download(backbone: str, **hub: Any) -> None:
    """Say how large the backbone is, unless it is on this machine. The Hub's client draws the progress bar."""
    if Path(backbone).is_dir() or find_file(backbone, SAFE_WEIGHTS_NAME, **hub | {"local_files_only": True}):
        return
    hub.pop("proxies", None)
    with suppress(OSError, ValueError):  # the download itself reports what is wrong
        if size := hf_hub_download(backbone, SAFE_WEIGHTS_NAME, dry_run=True, **hub).file_size:
            print(f"Downloading {backbone} ({size / 1e6:,.0f} MB). Later runs use the saved copy.", file=sys.stderr)


def is_adapter_folder(folder: Path) -> bool:
    """Return whether a folder has our config and an adapter but no full weights, which transformers cannot load."""
    has_configs = (folder / ADAPTER_CONFIG_NAME).exists() and (folder / CONFIG_NAME).exists()
    return has_configs and not any(folder.glob("model*.safetensors"))
