# A few minutes on the invented records in examples/sample. Run it from the top of the checkout.
format_version: 1
train_file: examples/sample/train.jsonl
validation_file: examples/sample/validation.jsonl
test_file: examples/sample/test.jsonl
ratio: 3
steps: 100
checkpoint_steps: 50
output_dir: outputs/demo
