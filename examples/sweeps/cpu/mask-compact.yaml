# mask.yaml on the compact input, with all edits. These make deep forms of their own, so no depth is kept for the test.
format_version: 1
recipe: ../../recipes/short.yaml
settings:
  steps: 1200
  checkpoint_steps: 400
  keep_checkpoints: true
  input_format: compact
  edits: all
  limit_vocabulary: true
  group_by_sentence: true
seeds: [0, 1, 2]
cells:
  no mask: {mask: false}
  released rule: {}
  strict rule: {mask_rule: strict}
against: no mask
