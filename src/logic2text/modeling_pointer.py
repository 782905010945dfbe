"""The pointer-generator of See et al. 2017: a recurrent model over words, which can copy a word that it lacks."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import Seq2SeqLMOutput
from transformers.utils import ModelOutput

from .configuration import PointerGeneratorConfig
from .masked_model import MaskedModel
from .structure_mask import IGNORED_LABEL

_SMALLEST_PROBABILITY = 1e-12


@dataclass
class PointerEncoderOutput(ModelOutput):
    last_hidden_state: Tensor
    source_ids: Tensor | None = None
    """Kept here because `generate` hands the decoder no input ids, and repeats this output for each beam."""
    first_state: Tensor | None = None


class PointerEncoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: PointerGeneratorConfig) -> None:
        super().__init__()
        self.config, size = config, config.hidden_size
        self.words = nn.Embedding(config.word_count, size // 2)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = nn.LSTM(size // 2, size // 2, batch_first=True, bidirectional=True)
        self.bridge = nn.Linear(2 * size, 2 * size)

    def embed(self, ids: Tensor) -> Tensor:
        """Embed ids. A temporary id means another word in each example, so it is embedded as unknown."""
        return self.dropout(self.words(ids.masked_fill(ids >= self.config.word_count, self.config.unk_token_id)))

    def forward(self, input_ids: Tensor, **kwargs: Any) -> PointerEncoderOutput:
        lengths = (input_ids != self.config.pad_token_id).sum(dim=1).cpu()
        packed, ends = self.lstm(pack_padded_sequence(self.embed(input_ids), lengths, True, enforce_sorted=False))
        states, _ = pad_packed_sequence(packed, batch_first=True, total_length=input_ids.shape[1])
        first = self.bridge(torch.cat(ends).transpose(0, 1).flatten(1)).tanh()
        no_context = torch.zeros_like(states[:, 0])
        return PointerEncoderOutput(states, input_ids, torch.cat([first, no_context], dim=-1))


class PointerGeneratorForConditionalGeneration(MaskedModel, PreTrainedModel, GenerationMixin):
    """P(w) = p · P_vocabulary(w) + (1 - p) · the attention on the input positions that hold w.

    Ids from `config.word_count` on are temporary: the processor gives them to one input's unknown words, and they can
    only be copied. `logits` are log-probabilities.
    """

    config: PointerGeneratorConfig
    _auto_class = "AutoModelForSeq2SeqLM"
    auto_classes = ("AutoModel", _auto_class)
    accepts_loss_kwargs = False  # the loss is a mean, which the Trainer must scale when accumulating

    def __init__(self, config: PointerGeneratorConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.encoder = PointerEncoder(config)
        self.cell = nn.LSTMCell(size // 2 + size, size)
        self.query = nn.Linear(size, size, bias=False)
        self.gate = nn.Linear(size // 2 + 2 * size, 1)
        self.head = nn.Sequential(
            nn.Dropout(config.dropout), nn.Linear(2 * size, size), nn.Linear(size, config.word_count)
        )
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """Initialise as torch does. transformers' scheme suits residual networks, and starves a recurrent one."""
        if isinstance(module, nn.Linear | nn.Embedding | nn.LSTM | nn.LSTMCell):
            module.reset_parameters()

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.words

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: PointerEncoderOutput | None = None,
        cache: Tensor | None = None,
        labels: Tensor | None = None,
        use_cache: bool | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        """Decode from right-padded ids. `cache` is the decoder's state and its last context vector."""
        source: Any = self.encoder(input_ids) if encoder_outputs is None else encoder_outputs
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("The decoder has no input: pass `labels` or `decoder_input_ids`.")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        words, is_padding = self.encoder.embed(decoder_input_ids), source.source_ids == self.config.pad_token_id
        hidden, memory, context = (source.first_state if cache is None else cache).chunk(3, dim=-1)
        steps = []
        for word in words.unbind(1):
            hidden, memory = self.cell(torch.cat([word, context], dim=-1), (hidden, memory))
            scores = (source.last_hidden_state @ self.query(hidden)[:, :, None])[:, :, 0]
            attention = scores.masked_fill(is_padding, -torch.inf).softmax(dim=-1)
            context = (attention[:, None] @ source.last_hidden_state)[:, 0]
            steps.append((torch.cat([hidden, context], dim=-1), attention))
        features, attentions = (torch.stack(part, dim=1) for part in zip(*steps, strict=True))
        logits = self._mixed(features, words, attentions, source.source_ids)
        loss = None
        if labels is not None:
            # A word that is in neither the vocabulary nor the input cannot be written, so it is not learned.
            targets = labels.masked_fill(labels == self.config.unk_token_id, IGNORED_LABEL)
            loss = nn.functional.nll_loss(logits.flatten(0, 1), targets.flatten(), ignore_index=IGNORED_LABEL)
        state: Any = torch.cat([hidden, memory, context], dim=-1) if use_cache else None
        return Seq2SeqLMOutput(loss=loss, logits=logits, cache=state)

    def _mixed(self, features: Tensor, words: Tensor, attentions: Tensor, source_ids: Tensor) -> Any:
        share = self.gate(torch.cat([features, words], dim=-1)).float().sigmoid()
        generated = share * self.head(features).float().softmax(dim=-1)
        generated = nn.functional.pad(generated, (0, self.config.vocab_size - self.config.word_count))
        mixed = generated.scatter_add(-1, source_ids[:, None].expand_as(attentions), (1 - share) * attentions.float())
        return (mixed + _SMALLEST_PROBABILITY).log()

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = nn.functional.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted == IGNORED_LABEL, self.config.pad_token_id)

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def _reorder_cache(self, cache: Tensor, beams: Tensor) -> Tensor:
        return cache[beams]
