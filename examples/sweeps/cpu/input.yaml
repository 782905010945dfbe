# The compact input's share of the gain, apart from the diverse edits'.
format_version: 1
recipe: ../../recipes/cpu.yaml
settings: {steps: 300, checkpoint_steps: 150, exact: false}
cells:
  header replacement: {}
  all edits: {edits: all}
grid:
  input_format: [paper, compact]
