"""What the models of all families share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from .adapters import is_adapter_folder, load_merged_adapter
from .saving import SavingMixin, quiet_checkpoint_io


class MaskedModel(SavingMixin):
    """Base of the mixins that go before a stock model in a class's bases."""

    # These kernels take no mask of pairs, so asking for one must fail.
    _supports_flash_attn = _supports_flex_attn = _supports_attention_backend = False

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load a checkpoint as the stock model does, or an adapter's folder that has our config."""
        name = str(pretrained_model_name_or_path)
        if is_adapter_folder(Path(name, kwargs.get("subfolder") or "")):
            kwargs.pop("adapter_kwargs", None)
            return load_merged_adapter(cls, name, **kwargs)
        with quiet_checkpoint_io():
            return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)  # type: ignore[misc]

    def generate(self: Any, *args: Any, **kwargs: Any) -> Any:
        """Generate as the stock model does, but sample and stream with one beam unless the call asks for more."""
        defaults: dict[str, Any] = {}
        if len(args) < 2 and kwargs.get("generation_config") is None:  # it does not go with further keywords
            if self.generation_config.max_new_tokens is not None:
                defaults["max_length"] = None  # `Seq2SeqTrainer` fills this in, to no effect but a warning
            if wants_one_beam(kwargs):
                defaults["num_beams"] = 1
        kwargs = {name: plain_tensor(value) for name, value in kwargs.items()}
        return super().generate(*map(plain_tensor, args), **defaults | kwargs)  # type: ignore[misc]

    def _prepare_for_mask(self: Any, masked_part: Any) -> None:
        """Refuse layers that the mask cannot reach, and accept the collator's `MaskedInputIds`."""
        if layer_type := unmaskable_layer_type(masked_part.config):
            raise ValueError(f"This model cannot take the structure mask, since it has {layer_type!r} layers.")
        for module in self.modules():
            if isinstance(module, torch.nn.Embedding):  # PEFT's learned prompts call it before `forward` does
                module.register_forward_pre_hook(_plain_inputs)


def unmaskable_layer_type(config: Any) -> str | None:
    """Return a kind of layer in this config that is not plain attention, such as a recurrent or convolutional one."""
    return min(set(getattr(config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}, default=None)


def plain_tensor(value: Any) -> Any:
    """Turn the collator's `MaskedInputIds` into an ordinary tensor, and return any other value as it is."""
    return value.as_subclass(torch.Tensor) if getattr(value, "needs_structure_mask", False) else value


def _plain_inputs(module: torch.nn.Module, args: tuple) -> tuple:
    return tuple(map(plain_tensor, args))


def wants_one_beam(options: Mapping[str, Any]) -> bool:
    """Return whether these keywords for `generate` ask for sampling or streaming."""
    return bool(options.get("do_sample")) or options.get("streamer") is not None
