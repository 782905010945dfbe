# Figure 3, on a CPU: more and more augmented data, against as much plain SNLI.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
cells:
  seeds: {train: ["snli:train:seeds", "snli-typed:train:seeds"], validation: "snli:dev:seeds"}
  augmented: {train: "snli:train", validation: "snli:dev"}
grid:
  size: [700, 1400, 2800]
tests: ["mnli:2000"]
against: seeds
