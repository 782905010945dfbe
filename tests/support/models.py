"""Tiny stock models, and tokenizers of each kind, built from the sample records."""

import string

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

from support import SAMPLE

TEXTS = (SAMPLE / "train.jsonl").read_text().splitlines()


def build_tokenizer(kind):
    if kind == "t5":  # like the real one, it has no braces
        words = sorted({word for text in TEXTS for word in text.split() if word.isalpha()})
        pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *string.digits, *";=_.,:-()"]
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces + [f"▁{word}" for word in words]], 2))
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        backend.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
        return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>", unk_token="<unk>")
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    special = ["<|endoftext|>"] if kind == "gpt2" else ["<pad>", "<s>", "</s>"]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    backend.train_from_iterator(
        TEXTS,
        trainers.BpeTrainer(vocab_size=600, special_tokens=special, initial_alphabet=alphabet, show_progress=False),
    )
    if kind == "gpt2":
        backend.post_processor = processors.ByteLevel(trim_offsets=False)
        return PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<|endoftext|>", bos_token="<|endoftext|>")
    backend.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 1), trim_offsets=True, add_prefix_space=False
    )
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", bos_token="<s>", eos_token="</s>")


def tiny_t5_config(vocab_size, **settings):
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2}
    return T5Config(vocab_size=vocab_size, decoder_start_token_id=0, **sizes, **settings)


def save_backbone(family, folder):
    torch.manual_seed(0)
    tokenizer = build_tokenizer(family)
    if family == "t5":
        model = T5ForConditionalGeneration(tiny_t5_config(len(tokenizer)))
    else:
        sizes = {"n_embd": 16, "n_layer": 2, "n_head": 2, "n_positions": 256, "initializer_range": 0.3}
        model = GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **sizes))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
