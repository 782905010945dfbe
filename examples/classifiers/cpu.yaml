# bf16 is up to three times as fast on a processor that has it (avx512_bf16 or amx_bf16). Turn it off on any other.
format_version: 1
backbone: FacebookAI/roberta-base
epochs: 4
batch_size: 16
learning_rate: 2e-5
freeze_embeddings: true
max_length: 128
bf16: true
