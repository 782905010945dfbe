# The compact input's share of the gain, apart from the diverse edits'.
format_version: 1
recipe: ../../recipes/short.yaml
cells:
  header replacement: {}
  all edits: {edits: all}
grid:
  input_format: [paper, compact]
