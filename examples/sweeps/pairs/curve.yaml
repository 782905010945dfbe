# Figure 3: more and more augmented data, against as much plain SNLI.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
cells:
  seeds: {train: snli-original, validation: "snli:dev:seeds"}
  augmented: {train: "snli:train", validation: "snli:dev"}
grid:
  size: [500, 1000, 2000, 4000, 7500]
tests: [mnli]
against: seeds
