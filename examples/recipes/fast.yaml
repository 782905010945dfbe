# The default recipe with less work for each example: about half the input tokens, and little padding.
format_version: 1
input_format: compact
group_by_sentence: true
exact: false
output_dir: outputs/fast
