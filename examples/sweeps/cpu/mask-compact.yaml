# mask.yaml on the compact input, with all edits.
format_version: 1
recipe: ../../recipes/short.yaml
settings: {steps: 1200, checkpoint_steps: 300, keep_checkpoints: true, input_format: compact, edits: all}
seeds: [0, 1, 2]
cells:
  no mask: {mask: false}
  released rule: {}
  strict rule: {mask_rule: strict}
against: no mask
