"""Choose the fast or the exact path, and batch records for it."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm
from transformers import GenerationConfig, PreTrainedModel

from logic2text.backbones import backbone_of, max_length_of
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.generation.exact import DEFAULT_BEAMS, DEFAULT_MAX_NEW_TOKENS, flatten_generation_config, stock_generate
from logic2text.generation.reranker import Reranker
from logic2text.masked_model import plain_tensor, wants_one_beam
from logic2text.processing import Logic2TextProcessor
from logic2text.runtimes.fast import Decoding, beam_search
from logic2text.runtimes.hypothesis import Hypothesis
from tablelogic import InputError

Features = Mapping[str, Sequence[Any]]

_EXACT_BATCH_SIZE = 16
_FAST_BATCH_TOKENS = 4096
_FAST_BATCH_SIZE = 64
_GPU_BATCH_FACTOR = 8  # there a step costs about the same whatever its size
_MAX_WORKERS = 4
_SAMPLES_OF_A_WEIGHT = 13
_BUILDING = Lock()
# What the fast path does as stock `generate` would. Any other setting sends a call down the exact path.
_FAST_OPTIONS = {"num_beams", "max_new_tokens", "num_return_sequences"}
_HARMLESS_SETTINGS = {"max_length", "use_cache", "transformers_version", "output_attentions", "output_hidden_states"}


class Writer:
    """Generate sentences with one model. T5's fast path copies the weights when first used, and after they change."""

    def __init__(self, model: PreTrainedModel, processor: Logic2TextProcessor, exact: bool = False) -> None:
        self.model, self.processor = model, processor
        self.analytic_operators = processor.analytic_operators
        self.reads_context = processor.reads_context
        self._backbone, self._wants_exact = backbone_of(model.config.model_type), exact
        self._runtime: tuple[tuple[object, ...], Callable[..., Decoding]] | None = None
        self._reranker = processor.reranker_folder and Reranker(processor.reranker_folder, self._device)

    @property
    def exact(self) -> bool:
        """Whether stock `generate` is used for the model as it is now."""
        model = self.model
        # Adapters and quantisers swap in layers whose `weight` is not what they compute with.
        has_plain_layers = not getattr(model, "peft_config", None) and not getattr(model, "hf_quantizer", None)
        # A `device_map` may spread the weights over devices, or offload them until their layer is called.
        is_on_one_device = all(weight.device == self._device for weight in model.parameters())
        can_be_fast = self._backbone.fast_runtime and has_plain_layers and is_on_one_device
        return self._wants_exact or not can_be_fast or _has_other_settings(model.generation_config)

    @property
    def _device(self) -> torch.device:
        return torch.device("cpu") if self.model.device.type == "meta" else self.model.device

    def _current_runtime(self) -> Callable[..., Decoding]:
        assert self._backbone.fast_runtime
        with _BUILDING:
            fingerprint = _fingerprint(self.model)
            if self._runtime is None or self._runtime[0] != fingerprint:
                self._runtime = fingerprint, self._backbone.fast_runtime(self.model)
            return self._runtime[1]

    def propose(
        self, records: Sequence[Mapping[str, Any]], confident_only: bool = False, **options: Any
    ) -> list[list[str] | InputError]:
        """Return each record's finished sentences, best first, or the error that says why it cannot be encoded.

        `confident_only` leaves out those below the processor's `min_confidence`, which may be all of them.
        """
        features: dict[int, Features] = {}
        results: dict[int, list[str] | InputError] = {}
        for index, record in enumerate(records):
            try:
                features[index] = self.processor.encode(record, with_sentence=False)
            except InputError as error:
                results[index] = error
        batches = self._batches(features, options.pop("batch_size", 0))
        floor = self.processor.min_confidence if confident_only else None
        for written in self._run(records, features, batches, floor, **options):
            results |= written
        return [results[index] for index in range(len(records))]

    def sentences(self, records: Sequence[Mapping[str, Any]]) -> list[str]:
        """Return the best beam for each record, with a progress bar.

        Under `accelerate launch` the processes share out whole batches, so their number does not change the result.
        """
        features = {at: self.processor.encode(record, at, with_sentence=False) for at, record in enumerate(records)}
        batches, state = self._batches(features), PartialState()
        mine = batches[state.process_index :: state.num_processes]
        quiet = len(batches) < 2 or not state.is_main_process
        progress = tqdm(self._run(records, features, mine), "Generating", len(mine), unit="batch", disable=quiet)
        return [beams[0] for _, beams in sorted(gather_object([pair for each in progress for pair in each.items()]))]

    def beams(self, features: Sequence[Features], floor: float | None = None, **options: Any) -> list[list[str]]:
        """Return, for each encoded record of one batch, the sentences whose confidence reaches `floor`, best first."""
        pooling, decode = self.processor.confidence_pooling, self.processor.batch_decode
        return [
            decode(one.tokens for one in found if floor is None or one.confidence(pooling) >= floor)
            for found in self.search(features, scored=floor is not None, **options)
        ]

    def search(
        self, features: Sequence[Features], exact: bool = False, scored: bool = False, **options: Any
    ) -> list[list[Hypothesis]]:
        """Return, for each encoded record of one batch, its hypotheses, best first: by default one for each beam."""
        batch = {
            name: plain_tensor(tensor).to(self._device)
            for name, tensor in DataCollatorWithStructureMask(self.processor)(features).items()
        }
        saved, options = self.model.generation_config, flatten_generation_config(options)
        taken = 1 if self.model.config.is_encoder_decoder else batch["input_ids"].shape[1]
        if (max_length := options.pop("max_length", None)) is not None:
            options.setdefault("max_new_tokens", max_length - taken)
        options.setdefault("max_new_tokens", saved.max_new_tokens or DEFAULT_MAX_NEW_TOKENS)
        if limit := max_length_of(self.model.config):
            options["max_new_tokens"] = min(options["max_new_tokens"], limit - taken)
        if options["max_new_tokens"] < 1:
            raise ValueError(f"No room is left for a sentence after {taken} tokens. Give a larger `max_new_tokens`.")
        options.setdefault("num_beams", 1 if wants_one_beam(options) else saved.num_beams or DEFAULT_BEAMS)
        wanted = options.setdefault("num_return_sequences", options["num_beams"])
        end_token = self.processor.tokenizer.eos_token_id
        if exact or self.exact or options.keys() - _FAST_OPTIONS or wanted > options["num_beams"]:
            found = stock_generate(self.model, batch, end_token, scored, **options)
        else:
            with torch.inference_mode():
                decoding = self._current_runtime()(batch, options["num_beams"], options["max_new_tokens"])
                found = beam_search(decoding, end_token)
        if any(end_token not in best.tokens for best, *_ in found):
            warnings.warn(f"A sentence was cut off at the limit of {options['max_new_tokens']} tokens.", stacklevel=2)
        return [hypotheses[:wanted] for hypotheses in found]

    def _run(
        self,
        records: Sequence[Mapping],
        features: Mapping[int, Features],
        batches: list[list[int]],
        floor: float | None = None,
        **options: Any,
    ) -> Iterator[dict[int, list[str]]]:
        """Yield each batch's restored beams, by their records' indices."""

        def run(batch: list[int]) -> dict[int, list[str]]:
            found = zip(batch, self.beams([features[index] for index in batch], floor, **options), strict=True)
            return {index: list(map(self.processor.restorer(records[index]), beams)) for index, beams in found}

        def ranked(found: dict[int, list[str]]) -> dict[int, list[str]]:
            if not self._reranker:
                return found
            return {index: self._reranker.rerank(records[index], beams) for index, beams in found.items()}

        threads = torch.get_num_threads()
        workers = min(threads, len(batches), _MAX_WORKERS)
        if workers < 2 or options or self.exact or self._device.type != "cpu":
            yield from map(ranked, map(run, batches))
            return
        # A step's operations are too small to share out well, so each core gets whole batches.
        pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
        try:
            yield from map(ranked, pool.map(run, batches))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _batches(self, features: Mapping[int, Features], size: int = 0) -> list[list[int]]:
        """Group the records' indices into batches of like length, longest first. Like sizes keep every core busy."""
        batches: list[list[int]] = []
        room, factor = 0, 1 if self._device.type == "cpu" else _GPU_BATCH_FACTOR
        for done, index in enumerate(sorted(features, key=lambda index: -len(features[index]["input_ids"]))):
            if not batches or len(batches[-1]) >= room:
                fitting = min(_FAST_BATCH_SIZE, _FAST_BATCH_TOKENS // len(features[index]["input_ids"]))
                most, left = factor * (_EXACT_BATCH_SIZE if self.exact else max(1, fitting)), len(features) - done
                room = size or math.ceil(left / math.ceil(left / most))
                batches.append([])
            batches[-1].append(index)
        return batches


def _fingerprint(model: PreTrainedModel) -> tuple[object, ...]:
    """Sample each weight. Training and merging change whole matrices, and need not raise a tensor's version."""
    samples = [weight.flatten()[:: weight.numel() // _SAMPLES_OF_A_WEIGHT + 1] for weight in model.parameters()]
    return model.device, model.dtype, torch.cat(samples).tolist()


def _has_other_settings(saved: GenerationConfig) -> bool:
    # `Seq2SeqTrainer` writes the defaults out, so a setting that is present may still be a default.
    defaults = saved._get_default_generation_params()
    return any(
        not name.startswith("_") and not name.endswith("_token_id") and value != defaults.get(name)
        for name, value in saved.to_diff_dict().items()
        if name not in _FAST_OPTIONS | _HARMLESS_SETTINGS
    )
