"""Stock `generate`, and the decoding settings that are saved with a model."""

from collections.abc import Mapping
from typing import Any

import torch
from transformers import GenerationConfig, PreTrainedConfig, PreTrainedModel

DEFAULT_BEAMS = 2
DEFAULT_MAX_NEW_TOKENS = 180


def beam_search_config(
    config: PreTrainedConfig, num_beams: int = DEFAULT_BEAMS, max_new_tokens: int = DEFAULT_MAX_NEW_TOKENS
) -> GenerationConfig:
    """The paper's decoding."""
    names = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
    tokens = {name: getattr(config, name, None) for name in names}
    return GenerationConfig(num_beams=num_beams, max_new_tokens=max_new_tokens, use_cache=True, **tokens)


def spelt_out(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords for `generate`, with what a `generation_config` sets among them."""
    given = vars(options.get("generation_config") or GenerationConfig())
    merged = {name: value for name, value in given.items() if not name.startswith(("_", "transformers_"))} | {**options}
    return {name: value for name, value in merged.items() if value is not None and name != "generation_config"}


@torch.inference_mode()
def stock_generate(model: PreTrainedModel, batch: Mapping[str, torch.Tensor], **options: Any) -> list[list[list[int]]]:
    """For each input, its `num_return_sequences` best token sequences, without the prompt."""
    size, length = batch["input_ids"].shape
    output = model.generate(**batch, **options)
    output = getattr(output, "sequences", output)[:, 1 if model.config.is_encoder_decoder else length :]
    return output.reshape(size, -1, output.shape[-1]).tolist()
