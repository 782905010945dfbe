"""Chooses the fast or the exact path, and batches records for it."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm
from transformers import GenerationConfig, PreTrainedModel

from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.generation import int8
from logic2text.generation.decoding import Decoding
from logic2text.generation.exact import DEFAULT_BEAMS, DEFAULT_MAX_NEW_TOKENS, stock_generate
from logic2text.generation.fast import beam_search
from logic2text.generation.gpt2_runtime import GPT2Decoding
from logic2text.generation.t5_runtime import T5Decoding, T5Runtime
from logic2text.processing import Logic2TextProcessor
from logic2text.saving import SavesWithCard

Features = Mapping[str, Sequence[Any]]

_EXACT_BATCH_SIZE = 16
_FAST_BATCH_TOKENS = 4096
_FAST_BATCH_SIZE = 64
_MAX_WORKERS = 4
# What the fast path does as stock `generate` would. Any other setting sends a call down the exact path.
_FAST_OPTIONS = {"num_beams", "max_new_tokens", "num_return_sequences"}
_HARMLESS_SETTINGS = {"max_length", "use_cache", "transformers_version", "output_attentions", "output_hidden_states"}


class Writer:
    """Generates with one model. T5's fast path copies the weights when it is first used."""

    def __init__(self, model: PreTrainedModel, processor: Logic2TextProcessor, exact: bool = False) -> None:
        self.model, self.processor = model, processor
        # Adapters and quantisers swap in layers whose `weight` is not what they compute with.
        has_plain_layers = not getattr(model, "peft_config", None) and not getattr(model, "hf_quantizer", None)
        can_be_fast = isinstance(model, SavesWithCard) and has_plain_layers
        self.exact = exact or not can_be_fast or _has_other_settings(model.generation_config)

    @cached_property
    def _runtime(self) -> T5Runtime:
        return T5Runtime(self.model, self.processor.output_vocabulary, int8.is_supported(self.model.device))

    def beams(self, features: Sequence[Features], exact: bool = False, **options: Any) -> list[list[str]]:
        """For each encoded record of one batch, its sentences, best first: by default one for each beam."""
        saved = self.model.generation_config
        options.setdefault("num_beams", saved.num_beams or DEFAULT_BEAMS)
        options.setdefault("max_new_tokens", saved.max_new_tokens or DEFAULT_MAX_NEW_TOKENS)
        wanted = options.setdefault("num_return_sequences", options["num_beams"])
        batch = DataCollatorWithStructureMask(self.processor)(features)
        batch = {name: tensor.to(self.model.device) for name, tensor in batch.items()}
        if not self.model.config.is_encoder_decoder:
            room = self.model.config.n_positions - batch["input_ids"].shape[1]
            options["max_new_tokens"] = min(options["max_new_tokens"], room)
        if exact or self.exact or options.keys() - _FAST_OPTIONS or wanted > options["num_beams"]:
            sequences = stock_generate(self.model, batch, **options)
        else:
            sequences = self._search(batch, options["num_beams"], options["max_new_tokens"])
        if any(self.processor.tokenizer.eos_token_id not in best for best, *_ in sequences):
            warnings.warn(f"A sentence was cut off at the limit of {options['max_new_tokens']} tokens.", stacklevel=2)
        return [self.processor.batch_decode(candidates[:wanted]) for candidates in sequences]

    def beams_in_order(self, features: Sequence[Features]) -> list[list[str]]:
        """As `beams`, for any number of records."""
        results = self._run(features, list(self._batches(features)))
        return [beams for _, beams in sorted(pair for result in results for pair in result)]

    def sentences(self, records: Sequence[Mapping[str, Any]]) -> list[str]:
        """The best beam for each record, with a progress bar.

        Under `accelerate launch` the processes share out whole batches, so their number does not change the result.
        """
        features = [self.processor.encode(record, index, with_sentence=False) for index, record in enumerate(records)]
        batches, state = list(self._batches(features)), PartialState()
        mine = batches[state.process_index :: state.num_processes]
        quiet = len(batches) < 2 or not state.is_main_process
        progress = tqdm(self._run(features, mine), "Generating", len(mine), unit="batch", disable=quiet)
        numbered = [pair for result in progress for pair in result]
        return [self.processor.restore(beams[0], records[index]) for index, beams in sorted(gather_object(numbered))]

    @torch.inference_mode()
    def _search(self, batch: Mapping[str, torch.Tensor], beams: int, max_steps: int) -> list[list[list[int]]]:
        if self.model.config.is_encoder_decoder:
            decoding: Decoding = T5Decoding(self._runtime, batch, beams, max_steps)
        else:
            decoding = GPT2Decoding(self.model, batch, beams, max_steps)
        return beam_search(decoding, self.processor.tokenizer.eos_token_id)

    def _run(self, features: Sequence[Features], batches: Sequence[list[int]]) -> Iterator[list[tuple[int, list[str]]]]:
        """Each batch's beams, with their records' indices."""

        def run(batch: list[int]) -> list[tuple[int, list[str]]]:
            return list(zip(batch, self.beams([features[index] for index in batch]), strict=True))

        threads = torch.get_num_threads()
        workers = 1 if self.exact or self.model.device.type != "cpu" else min(threads, len(batches), _MAX_WORKERS)
        if workers < 2:
            yield from map(run, batches)
            return
        # A step's operations are too small to share out well, so each core gets whole batches.
        pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
        try:
            yield from pool.map(run, batches)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _batches(self, features: Sequence[Features]) -> Iterator[list[int]]:
        """Indices of records of like length, longest first."""
        order = sorted(range(len(features)), key=lambda index: -len(features[index]["input_ids"]))
        start = 0
        while start < len(order):
            fitting = max(1, _FAST_BATCH_TOKENS // len(features[order[start]]["input_ids"]))
            size = _EXACT_BATCH_SIZE if self.exact else min(_FAST_BATCH_SIZE, fitting)
            yield order[start : start + size]
            start += size


def _has_other_settings(saved: GenerationConfig) -> bool:
    # `Seq2SeqTrainer` writes the defaults out, so a setting that is present may still be a default.
    defaults = saved._get_default_generation_params()
    return any(
        not name.startswith("_") and not name.endswith("_token_id") and value != defaults.get(name)
        for name, value in saved.to_diff_dict().items()
        if name not in _FAST_OPTIONS | _HARMLESS_SETTINGS
    )
