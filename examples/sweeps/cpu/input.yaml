# The compact input's share of the gain, apart from the diverse edits'.
format_version: 1
recipe: ../../recipes/short.yaml
cells:
  header replacement: {}
  + compact input: {input_format: compact}
  + all edits: {input_format: compact, edits: all}
