# GPT-2 with masks and Mix, in about half an hour on one core.
format_version: 1
backbone: openai-community/gpt2
learning_rate: 2e-4
steps: 240
checkpoint_steps: 120
validation_examples: 64
exact: false
output_dir: outputs/gpt2
