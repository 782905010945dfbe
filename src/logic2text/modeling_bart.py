"""BART with the structure mask on its encoder's self-attention."""

from transformers import BartForConditionalGeneration
from transformers.models.bart.modeling_bart import BartEncoder

from .configuration import StructureMaskedBartConfig
from .masked_encoder import MaskedEncoder, MaskedEncoderDecoder


class StructureMaskedBartEncoder(MaskedEncoder, BartEncoder):
    config: StructureMaskedBartConfig


class StructureMaskedBartForConditionalGeneration(MaskedEncoderDecoder, BartForConditionalGeneration):
    """`BartForConditionalGeneration` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedBartConfig

    def __init__(self, config: StructureMaskedBartConfig) -> None:
        super().__init__(config)
        self.model.encoder = StructureMaskedBartEncoder(config)
        self.post_init()
