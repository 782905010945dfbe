# Does the mask only need time? The paper's input and header replacement, for four times the ablation's length.
format_version: 1
recipe: ../../recipes/short.yaml
settings: {steps: 1200, checkpoint_steps: 300, keep_checkpoints: true}
seeds: [0, 1, 2]
cells:
  no mask: {mask: false}
  released rule: {}
  strict rule: {mask_rule: strict}
against: no mask
