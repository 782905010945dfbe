# Table 5, on a CPU: examples on which a negation points to the wrong label. MNLI gives figure 3 its second point.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0]
# After two epochs the models are undertrained, and the bias does not show.
settings: {size: 2800, epochs: 4, bf16: false}
cells:
  seeds: {train: ["snli:train:seeds", "snli-typed:train:seeds"]}
  augmented: {train: "snli:train"}
tests: ["mnli:2000", "mnli:negated"]
against: seeds
