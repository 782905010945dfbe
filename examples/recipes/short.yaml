# One cell of a CPU-size sweep: cpu.yaml with the released mask rule, at 2,400 examples, scored on the fast path.
format_version: 1
backbone: google-t5/t5-small
steps: 300
batch_size: 8
checkpoint_steps: 150
# Ending on the last checkpoint gives every cell the same number of examples.
keep_best: false
validation_examples: 8
exact: false
