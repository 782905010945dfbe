# Does the mask need more time, or deeper forms? The paper's input and header replacement, for four times the
# ablation's length, with the deepest forms kept for the test.
format_version: 1
recipe: ../../recipes/short.yaml
settings:
  steps: 1200
  checkpoint_steps: 400
  keep_checkpoints: true
  max_depth: 4
  limit_vocabulary: true
  group_by_sentence: true
seeds: [0, 1, 2]
cells:
  no mask: {mask: false}
  released rule: {}
  strict rule: {mask_rule: strict}
against: no mask
tests: [lcd, "deeper:4"]
