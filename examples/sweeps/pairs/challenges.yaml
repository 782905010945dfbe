# Table 5, and HANS: examples on which negation or word overlap points to the wrong label.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {size: 7500}
cells:
  seeds: {train: snli-original, validation: "snli:dev:seeds"}
  augmented: {train: "snli:train", validation: "snli:dev"}
tests: [stress-negation, "mnli:negated", "hans:non-entailment"]
against: seeds
