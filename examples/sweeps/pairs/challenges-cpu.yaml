# Table 5, on a CPU: examples on which a negation points to the wrong label. Its runs are among those of curve-cpu.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
settings: {size: 2800}
cells:
  seeds: {train: ["snli:train:seeds", "snli-typed:train:seeds"], validation: "snli:dev:seeds"}
  augmented: {train: "snli:train", validation: "snli:dev"}
tests: ["stress-negation:2000", "mnli:negated"]
against: seeds
