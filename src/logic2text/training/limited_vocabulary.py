"""A cheaper training loss for T5, over a part of the vocabulary."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments
from transformers.modeling_outputs import Seq2SeqLMOutput

from logic2text.structure_mask import IGNORED_LABEL

_FULL_VOCABULARY_EVERY = 8


class LimitedVocabularyCallback(TrainerCallback):
    """Compute the training loss over `token_ids` and each batch's own tokens, which spares most of the output layer.

    One batch in eight still meets the whole vocabulary, so that the model also learns to avoid the rest. The hooks act
    only in training mode, and are removed when training ends.
    """

    def __init__(self, token_ids: Sequence[int]) -> None:
        self._token_ids = torch.tensor(token_ids, dtype=torch.long)

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        model, self._bf16 = kwargs["model"], args.bf16
        self._hooks = [
            model.register_forward_pre_hook(_withhold_labels, with_kwargs=True),
            model.get_output_embeddings().register_forward_pre_hook(_skip_output_layer),
            model.register_forward_hook(self._compute_loss, with_kwargs=True),
        ]

    def on_train_end(self, *args: Any, **kwargs: Any) -> None:
        for hook in self._hooks:
            hook.remove()

    def _compute_loss(self, model: Any, args: tuple, batch: dict[str, Any], output: Any) -> Seq2SeqLMOutput | None:
        if not model.training:
            return None
        input_ids, is_target = batch["input_ids"], batch["target_ids"] != IGNORED_LABEL
        hidden, targets = output.decoder_hidden_states[-1][is_target], batch["target_ids"][is_target]
        if model.config.scale_decoder_outputs:
            hidden = hidden * model.config.d_model**-0.5
        weight = model.get_output_embeddings().weight
        if input_ids.sum() % _FULL_VOCABULARY_EVERY:  # the content decides, so a resumed run picks the same batches
            candidates = torch.cat([targets, self._token_ids.to(targets.device), input_ids.flatten()])
            tokens, positions = candidates.unique(return_inverse=True)
            weight, targets = weight[tokens], positions[: len(targets)]
        with torch.autocast(hidden.device.type, torch.bfloat16, enabled=self._bf16):
            return Seq2SeqLMOutput(loss=torch.nn.functional.cross_entropy(hidden @ weight.T, targets))


def _withhold_labels(model: Any, args: tuple, batch: dict[str, Any]) -> tuple[tuple, dict[str, Any]] | None:
    if not model.training:
        return None
    return args, batch | {"labels": None, "target_ids": batch["labels"], "output_hidden_states": True}


def _skip_output_layer(layer: torch.nn.Module, args: tuple[Tensor]) -> Tensor | None:
    return args[0][:, :0].detach() if layer.training else None
