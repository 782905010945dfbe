# mask.yaml on forms deeper than any in training, where structure should matter most.
format_version: 1
recipe: ../../recipes/short.yaml
settings: {steps: 1200, checkpoint_steps: 300, keep_checkpoints: true, max_depth: 4}
seeds: [0, 1, 2]
cells:
  no mask: {mask: false}
  released rule: {}
  strict rule: {mask_rule: strict}
against: no mask
tests: ["deeper:4"]
