"""BART with the structure mask on its encoder's self-attention."""

from transformers import BartForConditionalGeneration

from .configuration import StructureMaskedBartConfig
from .masked_encoder import MaskedEncoderDecoder


class StructureMaskedBartForConditionalGeneration(MaskedEncoderDecoder, BartForConditionalGeneration):
    """`BartForConditionalGeneration` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedBartConfig
