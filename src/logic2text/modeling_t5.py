"""T5 with the structure mask on its encoder's self-attention."""

from transformers import T5ForConditionalGeneration

from .configuration import StructureMaskedT5Config
from .masked_encoder import MaskedEncoderDecoder


class StructureMaskedT5ForConditionalGeneration(MaskedEncoderDecoder, T5ForConditionalGeneration):
    """`T5ForConditionalGeneration` whose `forward` and `generate` take `structure_mask`. It adds no weights.

    Example:
        >>> from transformers import AutoTokenizer
        >>> from logic2text import Logic2TextProcessor
        >>> model = StructureMaskedT5ForConditionalGeneration.from_pretrained("google-t5/t5-small")
        >>> processor = Logic2TextProcessor(AutoTokenizer.from_pretrained("google-t5/t5-small"))
        >>> batch = processor({"logic_str": "only { all_rows }", "sent": "there is one row ."}, return_tensors="pt")
        >>> model(**batch).loss.item() > 0
        True
    """

    config: StructureMaskedT5Config
