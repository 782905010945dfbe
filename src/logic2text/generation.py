"""Records to sentences, by plain beam search."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm
from transformers import GenerationConfig, PreTrainedConfig, PreTrainedModel

from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.processing import Logic2TextProcessor
from tablelogic import InputError
from tablelogic.guard import Sentence, guarded
from tablelogic.records import form_of

DEFAULT_BEAMS = 2
DEFAULT_MAX_NEW_TOKENS = 180
_BATCH_SIZE = 16

Records = Sequence[Mapping[str, Any]]


def beam_search_config(
    config: PreTrainedConfig, num_beams: int = DEFAULT_BEAMS, max_new_tokens: int = DEFAULT_MAX_NEW_TOKENS
) -> GenerationConfig:
    """The paper's decoding, to be saved with a model."""
    tokens = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
    return GenerationConfig(
        num_beams=num_beams,
        max_new_tokens=max_new_tokens,
        use_cache=True,
        **{name: getattr(config, name, None) for name in tokens},
    )


def generate_sentences(model: PreTrainedModel, processor: Logic2TextProcessor, records: Records) -> list[str]:
    """The best beam for each record, in order."""
    return [beams[0] for beams in _generate_all(model, processor, records)]


def write_sentences(
    model: PreTrainedModel, processor: Logic2TextProcessor, records: Records, guard: bool, fallbacks: Sequence[str] = ()
) -> list[Sentence]:
    """A sentence for each record: with the guard, the best beam that the checker passes, else the realiser's."""
    if not guard:
        return [Sentence(text, "model") for text in generate_sentences(model, processor, records)]
    beams = _generate_all(
        model, processor, records, num_return_sequences=model.generation_config.num_beams or DEFAULT_BEAMS
    )
    return [
        guarded(form_of(record), record.get("topic") or "", candidates, fallback)
        for record, candidates, fallback in zip_longest(records, beams, fallbacks)
    ]


def _generate_all(
    model: PreTrainedModel, processor: Logic2TextProcessor, records: Records, **generate_kwargs: Any
) -> list[list[str]]:
    """Under `accelerate launch` the processes share out whole batches, so their number does not change the result."""
    features = [processor.encode(record, index, with_sentence=False) for index, record in enumerate(records)]
    by_length = sorted(range(len(features)), key=lambda index: -len(features[index]["input_ids"]))
    batches = [by_length[start : start + _BATCH_SIZE] for start in range(0, len(by_length), _BATCH_SIZE)]
    state = PartialState()
    quiet = len(batches) < 2 or not state.is_main_process
    numbered: list[tuple[int, list[str]]] = []
    for batch in tqdm(batches[state.process_index :: state.num_processes], "Generating", unit="batch", disable=quiet):
        beams = generate_batch(model, processor, [features[index] for index in batch], **generate_kwargs)
        numbered += zip(batch, beams, strict=True)
    return [beams for _, beams in sorted(gather_object(numbered))]


def generate_batch(
    model: PreTrainedModel,
    processor: Logic2TextProcessor,
    features: Sequence[Mapping[str, Any]],
    **generate_kwargs: Any,
) -> list[list[str]]:
    """For each encoded record, the `num_return_sequences` best sentences."""
    batch = {
        name: tensor.to(model.device) for name, tensor in DataCollatorWithStructureMask(processor)(features).items()
    }
    saved = model.generation_config
    options = {
        "num_beams": saved.num_beams or DEFAULT_BEAMS,
        "max_new_tokens": saved.max_new_tokens or DEFAULT_MAX_NEW_TOKENS,
    }
    options |= generate_kwargs
    prompt_length = 0 if model.config.is_encoder_decoder else batch["input_ids"].shape[1]
    if prompt_length:
        room = model.config.n_positions - prompt_length
        if room < 1:
            raise InputError(
                f"a form takes all {model.config.n_positions} of the model's positions. Shorten or split it."
            )
        options["max_new_tokens"] = min(options["max_new_tokens"], room)
    with torch.inference_mode():
        output = model.generate(**batch, **options)[:, prompt_length:]
    if not (output == processor.tokenizer.eos_token_id).any(dim=-1).all():
        warnings.warn(f"A sentence was cut off at the limit of {options['max_new_tokens']} tokens.", stacklevel=2)
    sentences = processor.batch_decode(output.tolist())
    each = len(sentences) // len(features)
    return [sentences[start : start + each] for start in range(0, len(sentences), each)]
