# Figure 4: the same for BoolQ, scored on MultiRC. The development pairs stand in for the authors' training pairs,
# so the curve ends early.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {epochs: 5, max_length: 512, validation: "boolq-original-dev:500"}
cells:
  seeds: {train: boolq-original}
  augmented: {train: "boolq:dev"}
grid:
  size: [250, 500, 750]
tests: [multirc]
metrics: [f1]
