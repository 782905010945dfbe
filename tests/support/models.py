"""Tiny stock models, and tokenizers of each kind, built from the sample records."""

import string

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedTokenizerFast, T5Config

from support import SAMPLE

TEXTS = (SAMPLE / "train.jsonl").read_text().splitlines()


TOKENIZER_KINDS = {"mt5": "t5", "qwen3": "qwen2", "smollm3": "gpt2"} | dict.fromkeys(
    ("gemma3_text", "phi3", "t5gemma", "mixtral"), "llama"
)


def build_tokenizer(kind, marks=";=_.,:-()"):
    if kind == "t5":  # like the real one, it has no braces
        words = sorted({word for text in TEXTS for word in text.split() if word.isalpha()})
        pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *string.digits, *marks]
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces + [f"▁{word}" for word in words]], 2))
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        backend.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
        return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>", unk_token="<unk>")
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    special = ["<|endoftext|>"] if kind in ("gpt2", "qwen2") else ["<pad>", "<s>", "</s>"]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    backend.train_from_iterator(
        TEXTS,
        trainers.BpeTrainer(vocab_size=600, special_tokens=special, initial_alphabet=alphabet, show_progress=False),
    )
    if kind in ("gpt2", "qwen2"):
        backend.post_processor = processors.ByteLevel(trim_offsets=False)
        return PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<|endoftext|>", bos_token="<|endoftext|>")
    if kind in ("llama", "mistral"):
        backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
        return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>")
    backend.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 1), trim_offsets=True, add_prefix_space=False
    )
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", bos_token="<s>", eos_token="</s>")


def tiny_t5_config(vocab_size, **settings):
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2}
    return T5Config(vocab_size=vocab_size, decoder_start_token_id=0, **sizes, **settings)


def tiny_config(family, tokenizer):
    if family == "t5":
        return tiny_t5_config(len(tokenizer))
    if family == "mt5":
        return AutoConfig.for_model(
            family, vocab_size=len(tokenizer), d_model=16, d_kv=8, d_ff=32, num_layers=2, num_heads=2
        )
    tokens = {f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("bos", "eos", "pad")}
    if family == "gpt2":
        sizes = {"n_embd": 16, "n_layer": 2, "n_head": 2, "n_positions": 256, "initializer_range": 0.3}
    elif family == "bart":
        half = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
        sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in half.items()}
        sizes |= {"d_model": 16, "max_position_embeddings": 256, "init_std": 0.3, "forced_eos_token_id": None}
    else:
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3}
        sizes |= {"num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 256}
    if family in ("qwen3", "gemma3_text", "t5gemma"):
        sizes["head_dim"] = 8
    if "gemma" in family:
        sizes |= {"layer_types": ["sliding_attention", "full_attention"], "sliding_window": 200}
    if family == "t5gemma":
        half = {"vocab_size": len(tokenizer), **tokens, **sizes, "pad_token_id": tokenizer.eos_token_id}
        return AutoConfig.for_model(family, vocab_size=len(tokenizer), encoder=half, decoder=dict(half))
    return AutoConfig.for_model(family, vocab_size=len(tokenizer), **tokens, **sizes)


def save_backbone(family, folder):
    torch.manual_seed(0)
    tokenizer = build_tokenizer(TOKENIZER_KINDS.get(family, family))
    config = tiny_config(family, tokenizer)
    model = (AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM).from_config(config)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
