# Figure 3, on a CPU: a little augmented data, against as much plain SNLI. challenges-cpu has four times as much.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1]
settings: {size: 700, epochs: 6, bf16: false}
cells:
  seeds: {train: ["snli:train:seeds", "snli-typed:train:seeds"]}
  augmented: {train: "snli:train"}
tests: ["mnli:2000"]
against: seeds
