"""Llama and its kin, with the structure mask on their prompts. They add no weights."""

from transformers import LlamaForCausalLM, MistralForCausalLM, Qwen2ForCausalLM

from .configuration import StructureMaskedLlamaConfig, StructureMaskedMistralConfig, StructureMaskedQwen2Config
from .masked_decoder import MaskedDecoder


class StructureMaskedLlamaForCausalLM(MaskedDecoder, LlamaForCausalLM):
    config: StructureMaskedLlamaConfig


class StructureMaskedMistralForCausalLM(MaskedDecoder, MistralForCausalLM):
    config: StructureMaskedMistralConfig


class StructureMaskedQwen2ForCausalLM(MaskedDecoder, Qwen2ForCausalLM):
    config: StructureMaskedQwen2Config
