# cpu.yaml with less work for each example: about half the input tokens, little padding, a
# smaller output layer, and fewer weights to update.
format_version: 1
input_format: compact
group_by_sentence: true
freeze_feed_forward: true
limit_vocabulary: true
exact: false
output_dir: outputs/fast
