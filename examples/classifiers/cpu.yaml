# About six minutes on one core for 1,400 SNLI examples.
format_version: 1
backbone: distilbert/distilroberta-base
epochs: 3
batch_size: 16
learning_rate: 6e-5
dropout: false
freeze_embeddings: true
max_length: 128
