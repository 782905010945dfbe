"""Llama and its kin, with the structure mask on their prompts."""

from transformers import LlamaForCausalLM, MistralForCausalLM, Qwen2ForCausalLM

from .configuration import StructureMaskedLlamaConfig, StructureMaskedMistralConfig, StructureMaskedQwen2Config
from .masked_decoder import MaskedDecoder


class StructureMaskedLlamaForCausalLM(MaskedDecoder, LlamaForCausalLM):
    """`LlamaForCausalLM` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedLlamaConfig


class StructureMaskedMistralForCausalLM(MaskedDecoder, MistralForCausalLM):
    """`MistralForCausalLM` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedMistralConfig


class StructureMaskedQwen2ForCausalLM(MaskedDecoder, Qwen2ForCausalLM):
    """`Qwen2ForCausalLM` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedQwen2Config
