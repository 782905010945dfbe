"""Stock `generate`, and the decoding settings that are saved with a model."""

from collections.abc import Mapping
from typing import Any

import torch
from transformers import GenerationConfig, PreTrainedConfig, PreTrainedModel

from logic2text.runtimes.hypothesis import Hypothesis

DEFAULT_BEAMS = 2
DEFAULT_MAX_NEW_TOKENS = 180


def beam_search_config(
    config: PreTrainedConfig, num_beams: int = DEFAULT_BEAMS, max_new_tokens: int = DEFAULT_MAX_NEW_TOKENS
) -> GenerationConfig:
    """Return a generation config for beam search, by default with the paper's settings."""
    names = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
    tokens = {name: getattr(config, name, None) for name in names}
    return GenerationConfig(num_beams=num_beams, max_new_tokens=max_new_tokens, use_cache=True, **tokens)


def flatten_generation_config(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keywords for `generate`, with the settings of any `generation_config` among them."""
    given = vars(options.get("generation_config") or GenerationConfig())
    merged = {name: value for name, value in given.items() if not name.startswith(("_", "transformers_"))} | {**options}
    return {name: value for name, value in merged.items() if value is not None and name != "generation_config"}


@torch.inference_mode()
def stock_generate(
    model: PreTrainedModel, batch: Mapping[str, torch.Tensor], end_token: int, scored: bool = False, **options: Any
) -> list[list[Hypothesis]]:
    """Return each input's best hypotheses. `scored` adds log-probabilities, for which every step's logits are kept."""
    size, length = batch["input_ids"].shape
    wanted = {"return_dict_in_generate": True} | ({"output_logits": True} if scored else {})
    output = model.generate(**batch, **options | wanted)
    sequences = output.sequences[:, 1 if model.config.is_encoder_decoder else length :].tolist()
    scores: list[list[float]] = [[] for _ in sequences]
    if scored:
        steps = tuple(logits.log_softmax(dim=-1) for logits in output.logits)
        scores = model.compute_transition_scores(output.sequences, steps, output.get("beam_indices")).tolist()
    ends = [tokens.index(end_token) + 1 if end_token in tokens else None for tokens in sequences]
    found = [Hypothesis(tokens[:end], each[:end]) for tokens, each, end in zip(sequences, scores, ends, strict=True)]
    count = len(found) // size
    return [found[start : start + count] for start in range(0, len(found), count)]
