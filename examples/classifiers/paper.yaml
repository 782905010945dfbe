# Joshi and He 2022, appendix B.1: RoBERTa for up to 10 epochs. They give no learning rate or batch size.
format_version: 1
backbone: FacebookAI/roberta-base
epochs: 10
batch_size: 32
learning_rate: 2e-5
