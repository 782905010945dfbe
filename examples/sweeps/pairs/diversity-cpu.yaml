# Figure 2, on a CPU: the fewest and the most types of edit at a fixed size, scored on MNLI.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1]
# After three epochs, neither model has learned to say "contradiction".
settings: {size: 1400, epochs: 6, bf16: false}
cells:
  one type: {train: "snli:train:insert"}
  six types:
    train:
    - snli:train:insert
    - snli:train:lexical
    - snli:train:resemantic
    - snli:train:delete
    - snli:train:quantifier
    - snli:train:negation
tests: ["mnli:2000"]
against: one type
